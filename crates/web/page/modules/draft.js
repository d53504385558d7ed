// The problem that stands in Solve: its text, and how to read it. A reload keeps it.

/** @import { Source } from "../protocol.js" */
/** @typedef {typeof UNSET} Settings */
/** A problem has the `name` of its file until it is edited.
 * @typedef {{ name?: string, text: string } & Partial<Settings>} Draft */
import { find, isReplaced, make, setField } from "#dom";
import { keep, recall } from "#kept";

/** A longer text would make the page slow, so only its start is shown. */
const MOST_SHOWN = 200_000;
/** The keys of the problem's text, of the rest of its `Draft`, and of the typed problems that have been put aside. */
const [TEXT, DRAFT, ASIDE] = ["dlx-problem", "dlx-draft, version 1", "dlx-drafts, version 1"];
const MOST_ASIDE = 20;
/** The settings that belong to one table, and then all of them. A field for one has its name as its id. */
const OF_TABLE = { header: "", labels: "", costs: "", at_least: "", at_most: "", syntax: "" };
const UNSET = { ...OF_TABLE, sense: "", hard: "", change_cost: "" };

const editor = find("problem", HTMLTextAreaElement);
const typed = find("typed", HTMLOptGroupElement);
/** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */
const fields = find("solve", HTMLElement).querySelectorAll(".settings :is(input, select)");

/** @type {Draft & Settings} */
export let draft = { ...UNSET, text: "" };
/** The latest text that was not blank, which is what the settings describe. */
let described = "";
/** @type {Draft[]} */
let aside = JSON.parse(recall(ASIDE) ?? "[]");

/** @type {(text: string, rest: string) => string} */
export const abridged = (text, rest) =>
  text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN / 10)}\n… ${rest}` : text;

/** Of a problem that is too long for the browser to keep, it keeps all but the text. @param {Partial<Draft>} change */
export function amend(change) {
  draft = { ...draft, ...change };
  const { text, ...rest } = draft;
  if ("text" in change) keep(TEXT, text);
  keep(DRAFT, JSON.stringify(rest));
  if (text.trim()) described = text;
  for (const field of fields) {
    const value = draft[/** @type {keyof Settings} */ (field.id)];
    setField(field, value);
    if (value) field.closest("details")?.setAttribute("open", "");
  }
  find("opened", HTMLElement).textContent = draft.name ?? "";
}

function listAside() {
  const start = (/** @type {Draft} */ { text }) => text.trim().slice(0, 30).split("\n")[0] ?? "";
  typed.replaceChildren(...aside.map((draft, at) => make("option", { value: `typed ${at}` }, start(draft))));
  typed.hidden = aside.length === 0;
}

/** The typed problem that an entry of the menu stands for. @type {(value: string) => Draft | undefined} */
export const typedEarlier = (value) => aside.find((_, at) => value === `typed ${at}`);

/** Shows a problem in place of the last. If that one was typed, it goes into the menu. @param {Draft} next */
export function display(next) {
  const leaving = draft.name !== undefined || !draft.text.trim() ? [] : [draft];
  aside = [...leaving, ...aside.filter((draft) => draft !== next)].slice(0, MOST_ASIDE);
  keep(ASIDE, JSON.stringify(aside));
  listAside();
  amend({ ...UNSET, name: undefined, ...next });
  const { name, text } = draft;
  editor.readOnly = name !== undefined && text.length > MOST_SHOWN;
  editor.value = editor.readOnly ? abridged(text, "the rest is too long to show or to edit here, but is read") : text;
  editor.scrollTo(0, 0);
}

/** Takes up the problem from before a reload. If that was too long to keep, it gives its name.
 * @returns {{ isFound: boolean, lost?: string }} */
export function restore() {
  /** @type {Omit<Draft, "text">} */
  const before = JSON.parse(recall(DRAFT) ?? "{}");
  const text = recall(TEXT);
  if (text === undefined && recall(DRAFT)) {
    display({ name: "", text: "" });
    return { isFound: true, lost: before.name ?? "The problem" };
  }
  const isFound = Boolean(text) || before.name !== undefined;
  if (isFound) display({ ...before, text: text ?? "" });
  else listAside();
  return { isFound };
}

/** @param {(isText: boolean) => void} changed */
export function onEdit(changed) {
  editor.oninput = () => {
    const text = editor.value;
    // Another problem has other columns, unless it begins with the same line.
    const isAnother =
      text.trim() && isReplaced(described, text) && text.split("\n", 1)[0] !== described.split(/\r?\n/, 1)[0];
    amend({ ...(isAnother && { ...OF_TABLE, sense: "" }), name: undefined, text });
    changed(true);
  };
  for (const field of fields) {
    field.addEventListener(field instanceof HTMLSelectElement ? "change" : "input", () => {
      amend({ [field.id]: field.value.trim() });
      changed(false);
    });
  }
}

/** @returns {Source} */
export function source() {
  const { text, name = "", header, labels, costs, syntax, at_least, at_most } = draft;
  return {
    text,
    name,
    header: header ? header === "yes" : null,
    labels: labels === "none" ? [] : labels ? labels.split(",").map((label) => label.trim()) : null,
    costs: costs || null,
    syntax: (syntax !== "amounts" && syntax) || null,
    at_least: at_least || null,
    at_most: at_most || null,
    amounts: syntax === "amounts",
  };
}
