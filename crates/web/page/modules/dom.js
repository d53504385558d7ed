// Making and finding elements. Strings only ever become text nodes, so nothing from a file or a link is markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new TypeError(`the page has no ${kind.name} called ${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Has a button call `action`, and gives that button. @type {(id: string, action: () => unknown) => HTMLButtonElement} */
export function onClick(id, action) {
  const button = find(id, HTMLButtonElement);
  button.onclick = () => void action();
  return button;
}

/** Calls `action` with the value of whichever button of a group is pressed.
 * @type {(id: string, action: (value: string) => unknown) => void} */
export function onChoice(id, action) {
  for (const button of find(id, HTMLElement).querySelectorAll("button")) button.onclick = () => action(button.value);
}

/** @type {(id: string, action: (file: File) => unknown) => void} */
export function onFile(id, action) {
  const input = find(id, HTMLInputElement);
  input.onchange = () => {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (file) action(file);
  };
}

/** After its Back button, Safari resets an input to its default, so that is set too.
 * @type {(field: HTMLInputElement | HTMLSelectElement, value: string) => void} */
export function setField(field, value) {
  if (field.value.trim() !== value) field.value = value;
  if (field instanceof HTMLInputElement) field.defaultValue = value;
}

/** Whether an edit has left less than half of a text, counting from its two ends.
 * @type {(before: string, after: string) => boolean} */
export function isReplaced(before, after) {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before[start] === after[start]) start += 1;
  let end = 0;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end += 1;
  return 2 * (start + end) < before.length;
}

/** The names whose conditions hold. @type {(conditions: Record<string, unknown>) => string[]} */
export const holding = (conditions) => Object.keys(conditions).filter((name) => conditions[name]);

/** A number and its noun, such as `1 node` or `2,000 nodes`. @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A text with a capital and a full stop. @param {string} text */
export function sentence(text) {
  const stop = /[.?]$/.test(text) ? "" : ".";
  return text.charAt(0).toUpperCase() + text.slice(1) + stop;
}
