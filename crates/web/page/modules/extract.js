// The part of the matrix that a node of Dancing Links is about.

/** @import { Extract } from "../protocol.js" */
import { counted, make } from "#dom";

/** @type {(box: HTMLElement, extract: Extract | null) => void} */
export function drawExtract(box, extract) {
  if (!extract) {
    box.replaceChildren(make("p", { className: "aside" }, "Each step shows the column that is chosen, and its rows."));
    return;
  }
  const { column, goal, rows, tried, covers, emptied } = extract;
  /** @type {(name: string, className: string) => HTMLElement} */
  const chip = (name, className) => make("code", { className }, name);
  const lines = rows.map((words, at) =>
    make("li", { className: at < tried ? "failed" : "", ariaCurrent: at === tried ? "true" : null }, words),
  );
  const list = make("ol", { tabIndex: 0, ariaLabel: "Its rows" }, ...lines);
  const chips = covers.flatMap((name) => [chip(name, name === column ? "marked" : ""), " "]);
  box.replaceChildren(
    make("p", {}, "Column ", chip(column, "marked"), `, to ${goal}, has ${counted(rows.length, "row")}:`),
    list,
    make("p", { className: "covers" }, "That row covers ", ...chips),
  );
  if (emptied !== null) box.append(make("p", {}, "Now ", chip(emptied, "blocked"), " has no row."));

  // The row that is being tried goes to the middle of the list.
  list.scrollTop = (lines[tried]?.offsetTop ?? 0) - list.clientHeight / 2;
}
