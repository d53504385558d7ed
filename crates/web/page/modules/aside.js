// The typed problems that others have taken the place of. They wait in the menu of examples.

/** @import { Draft } from "#draft" */
import { find, make } from "#dom";
import { keep, recall } from "#kept";

const KEY = "dlx-drafts, version 1";
const DRAFTS_KEPT = 20;
/** The menu shows so many characters of each. */
const TITLE_LENGTH = 30;

const typed = find("typed", HTMLOptGroupElement);
/** The latest first. @type {Draft[]} */
let aside = JSON.parse(recall(KEY) ?? "[]");

/** Has the browser keep as many as it will, by leaving out the longest. Gives those that it has kept. */
function save() {
  let kept = aside;
  for (;;) {
    const isStored = keep(KEY, JSON.stringify(kept));
    if (isStored || kept.length === 0) return kept;
    const longest = kept.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    kept = kept.filter((draft) => draft !== longest);
  }
}

/** Fills the menu. @param {Draft[]} kept those that will outlast a reload */
function list(kept) {
  /** @type {(draft: Draft, at: number) => HTMLElement} */
  const entry = (draft, at) => {
    const start = draft.text.trim().slice(0, TITLE_LENGTH).split("\n")[0] ?? "";
    return make("option", { value: `typed ${at}` }, kept.includes(draft) ? start : `${start} (lost on a reload)`);
  };
  typed.replaceChildren(...aside.map(entry));
  typed.hidden = aside.length === 0;
}

/** Puts some problems aside, and takes out the one that is now shown. @type {(leaving: Draft[], shown: Draft) => void} */
export function putAside(leaving, shown) {
  aside = [...leaving, ...aside.filter((draft) => draft !== shown)].slice(0, DRAFTS_KEPT);
  const kept = save();
  list(kept);
}

/** The typed problem that an entry of the menu stands for. @type {(value: string) => Draft | undefined} */
export const typedEarlier = (value) => aside.find((_, at) => value === `typed ${at}`);

list(aside);
