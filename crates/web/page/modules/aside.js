// The typed problems that others have taken the place of. They wait in the menu of examples.

/** @import { Draft } from "#draft" */
import { find, make } from "#dom";
import { keep, recall } from "#kept";

const KEY = "dlx-drafts, version 1";
const MOST = 20;

const typed = find("typed", HTMLOptGroupElement);
/** The latest first. @type {Draft[]} */
let aside = JSON.parse(recall(KEY) ?? "[]");

/** Has the browser keep as many as it will, by leaving out the longest. Gives those that it has kept. */
function save() {
  let kept = aside;
  while (!keep(KEY, JSON.stringify(kept)) && kept.length > 0) {
    const longest = kept.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    kept = kept.filter((draft) => draft !== longest);
  }
  return kept;
}

/** @param {Draft[]} kept */
function list(kept) {
  /** @type {(draft: Draft, at: number) => HTMLElement} */
  const entry = (draft, at) => {
    const start = draft.text.trim().slice(0, 30).split("\n")[0] ?? "";
    return make("option", { value: `typed ${at}` }, kept.includes(draft) ? start : `${start} (lost on a reload)`);
  };
  typed.replaceChildren(...aside.map(entry));
  typed.hidden = aside.length === 0;
}

/** Puts some problems aside, and takes out the one that is now shown. @type {(leaving: Draft[], shown: Draft) => void} */
export function putAside(leaving, shown) {
  aside = [...leaving, ...aside.filter((draft) => draft !== shown)].slice(0, MOST);
  list(save());
}

/** The typed problem that an entry of the menu stands for. @type {(value: string) => Draft | undefined} */
export const typedEarlier = (value) => aside.find((_, at) => value === `typed ${at}`);

list(aside);
