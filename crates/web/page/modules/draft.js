// The problem that stands in Solve: its text, how to read it, and its last solution. A reload keeps them.

/** @import { Source } from "../protocol.js" */
/** @typedef {typeof UNSET} Settings */
/** A problem has the `name` of its file until it is edited.
 * @typedef {{ name?: string, text: string } & Partial<Settings>} Draft */
import { putAside } from "#aside";
import { find, isReplaced, setField } from "#dom";
import { keep, recall } from "#kept";

/** A longer text would make the page slow, so only its start is shown. */
const MOST_SHOWN = 200_000;
/** How long that start is. */
const START_SHOWN = 20_000;
/** The keys of the problem's text, of the rest of its `Draft`, and of its last solution. */
const TEXT = "dlx-problem";
const DRAFT = "dlx-draft, version 1";
const PLAN = "dlx-plan";
/** The settings that belong to one problem. A field for one has its name as its id. `places` is JSON for the pairs of
 * a thing and how many it takes, and `is_sense_known` says whether the user has been asked what is good. */
const OF_PROBLEM = {
  syntax: "",
  header: "",
  labels: "",
  costs: "",
  choices: "",
  skip_rows: "",
  at_least: "",
  at_most: "",
  places: "",
  sense: "",
  is_sense_known: "",
  change_cost: "",
};
const UNSET = { ...OF_PROBLEM, hard: "" };

let editor = find("problem", HTMLTextAreaElement);
/** @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */
const fields = find("solve", HTMLElement).querySelectorAll(".settings :is(input, select)");

/** @type {Draft & Settings} */
export let draft = { ...UNSET, text: "" };
/** The last solution that was shown, of this problem or an earlier form of it. */
export let plan = "";
/** The latest text that was not blank, which is what the settings and the plan belong to. */
let described = "";

/** A text, or if it is long its start and a remark on the `rest`. @type {(text: string, rest: string) => string} */
export const abridged = (text, rest) => (text.length > MOST_SHOWN ? `${text.slice(0, START_SHOWN)}\n… ${rest}` : text);

/** Another problem has other items or columns, so it begins with another line. @type {(text: string) => boolean} */
const beginsAnew = (text) => text.split(/\r?\n/, 1)[0] !== described.split(/\r?\n/, 1)[0];

/** @param {string} solution */
export function keepPlan(solution) {
  plan = solution;
  keep(PLAN, plan);
}

/** Changes the draft, stores it and shows its settings. If the text is too long to store, the rest is still stored.
 * @param {Partial<Draft>} change */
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

/** Puts the draft into a new box. In the old one, undo would bring back pieces of the text before. */
function renewEditor() {
  const { name, text } = draft;
  const fresh = /** @type {HTMLTextAreaElement} */ (editor.cloneNode());
  fresh.readOnly = name !== undefined && text.length > MOST_SHOWN;
  fresh.value = fresh.readOnly ? abridged(text, "the rest is too long to show or to edit here, but is read") : text;
  fresh.oninput = editor.oninput;
  editor.replaceWith(fresh);
  editor = fresh;
}

/** Shows a problem in place of the last. If that one was typed, it goes into the menu. @param {Draft} next */
export function display(next) {
  const wasTyped = draft.name === undefined && draft.text.trim() !== "";
  if (beginsAnew(next.text)) keepPlan("");
  // Both the text and the menu need room in the browser's storage, so each first gives up what it no longer holds.
  keep(TEXT, "");
  putAside(wasTyped ? [draft] : [], next);
  amend({ ...UNSET, name: undefined, ...next, change_cost: "" });
  renewEditor();
}

/** Takes up the problem from before a reload. If that was too long to keep, it gives its name.
 * @returns {{ isFound: boolean, lost?: string }} */
export function restore() {
  /** @type {Omit<Draft, "text">} */
  const before = JSON.parse(recall(DRAFT) ?? "{}");
  const text = recall(TEXT);
  const solution = recall(PLAN) ?? "";
  if (text === undefined && recall(DRAFT)) {
    display({ name: "", text: "" });
    return { isFound: true, lost: before.name ?? "The problem" };
  }
  if (!text && before.name === undefined) return { isFound: false };
  display({ ...before, text: text ?? "" });
  keepPlan(solution);
  if (solution) amend({ change_cost: before.change_cost ?? "" });
  return { isFound: true };
}

/** Keeps the draft up with what the user edits. @param {(isText: boolean) => void} changed is told after each edit */
export function onEdit(changed) {
  editor.oninput = () => {
    const text = editor.value;
    const isAnother = text.trim() && isReplaced(described, text) && beginsAnew(text);
    if (isAnother) {
      keepPlan("");
      amend({ ...OF_PROBLEM, name: undefined, text });
    } else {
      amend({ name: undefined, text });
    }
    changed(true);
  };
  for (const field of fields) {
    field.addEventListener(field instanceof HTMLSelectElement ? "change" : "input", () => {
      const change = { [field.id]: field.value.trim() };
      if (field.id === "sense") change.is_sense_known = "yes";
      amend(change);
      changed(false);
    });
  }
}

/** The names in a setting, which has commas between them. @type {(setting: string) => string[]} */
export const listed = (setting) => (setting ? setting.split(",").map((name) => name.trim()) : []);

/** How many each thing takes, where that has been said of it. @type {(settings: Settings) => Map<string, number | null>} */
export const placesIn = ({ places }) => new Map(JSON.parse(places || "[]"));

/** A list as the engine takes it, where `null` leaves the choice to the engine. @param {string} setting */
const listOrAuto = (setting) => (setting ? listed(setting) : null);

/** The draft as the engine takes it. @returns {Source} */
export function source() {
  const { text, name = "", syntax, header, labels, costs, choices, skip_rows, at_least, at_most, places } = draft;
  return {
    text,
    name,
    syntax: syntax === "amounts" ? null : syntax || null,
    header: header ? header === "yes" : null,
    labels: labels === "none" ? [] : listOrAuto(labels),
    costs: costs || null,
    choices: listOrAuto(choices),
    skip_rows: listOrAuto(skip_rows),
    at_least: at_least || null,
    at_most: at_most || null,
    bounds: places ? [...placesIn(draft)].map(([name, most]) => ({ name, least: null, most })) : null,
    amounts: syntax === "amounts",
  };
}
