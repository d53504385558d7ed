// A small problem as a matrix, in a box that follows the step.

/** @import { MatrixScene, MatrixView } from "../protocol.js" */
import { holding, make } from "#dom";

/** @type {(conditions: Record<string, unknown>) => { className: string }} */
const classed = (conditions) => ({ className: holding(conditions).join(" ") });

/** A row is pinned if at least this part of it has room. */
const LEAST_SHOWN = 0.95;

/** The colour that an item has been given, if any. @type {(scene: MatrixScene, view: MatrixView, item: number) => string} */
function colourOf({ options }, { coloured }, item) {
  const giver = coloured[item] ?? null;
  return giver === null ? "" : (options[giver]?.cells[item] ?? "");
}

/** The classes of each cell in an item's column.
 * @type {(scene: MatrixScene, view: MatrixView, item: number) => { className: string }} */
const columnClasses = (scene, view, item) =>
  classed({
    covered: view.covered[item],
    coloured: colourOf(scene, view, item),
    focus: item === view.item,
    secondary: !scene.items[item]?.times,
  });

/** @type {(scene: MatrixScene, view: MatrixView) => HTMLElement[]} */
function itemHeadings(scene, view) {
  return scene.items.map(({ name }, item) => {
    const colour = colourOf(scene, view, item);
    let ariaLabel = name;
    if (view.covered[item]) ariaLabel += ", covered";
    else if (colour) ariaLabel += `, coloured ${colour}`;
    return make("th", { ...columnClasses(scene, view, item), scope: "col", ariaLabel }, make("span", {}, name));
  });
}

/** @type {(scene: MatrixScene, view: MatrixView) => HTMLElement[]} */
function optionRows(scene, view) {
  return scene.options.map(({ label, cells }, option) => {
    const chosen = view.chosen[option];
    const gone = view.hidden[option] && !chosen;
    const name = `${option} ${label}`.trim();
    let ariaLabel = `option ${name}`;
    if (chosen) ariaLabel += ", chosen";
    if (gone) ariaLabel += ", hidden";

    const heading = make("th", { scope: "row", ariaLabel, title: label }, name);
    const entries = cells.map((text, item) =>
      make("td", columnClasses(scene, view, item), text === null ? "" : make("span", {}, text)),
    );
    return make("tr", classed({ gone, chosen, focus: view.options.includes(option) }), heading, ...entries);
  });
}

/** The rows under the matrix: how often each item is wanted, and how many options it has left.
 * @type {(scene: MatrixScene, view: MatrixView) => HTMLElement} */
function totals(scene, view) {
  const { items, options } = scene;
  /** @type {(title: string, textOf: (item: number) => string) => HTMLElement} */
  const row = (title, textOf) => {
    const cells = items.map((_, item) => make("td", columnClasses(scene, view, item), textOf(item)));
    return make("tr", {}, make("th", { scope: "row" }, title), ...cells);
  };
  /** @param {number} item */
  const times = (item) => items[item]?.times ?? "";
  /** @param {number} item */
  const left = (item) => {
    if (view.covered[item]) return "";
    const live = options.filter(({ cells }, at) => cells[item] !== null && !view.hidden[at] && !view.chosen[at]);
    return colourOf(scene, view, item) || String(live.length);
  };

  const foot = make("tfoot");
  if (items.some((item) => item.times && item.times !== "1")) foot.append(row("times", times));
  foot.append(row("left", left));
  return foot;
}

/** Stacks up some rows under the head of the table and over its foot, as many as there is room for.
 * @type {(box: HTMLElement, rows: HTMLElement[], head: HTMLElement, foot: HTMLElement) => void} */
function pin(box, rows, head, foot) {
  const height = rows[0]?.offsetHeight ?? 0;
  const room = box.clientHeight - head.offsetHeight - foot.offsetHeight;
  const pinned = rows.slice(0, Math.floor(room / height + 1 - LEAST_SHOWN));
  for (const [at, row] of pinned.entries()) {
    const top = head.offsetHeight + at * height;
    const bottom = foot.offsetHeight + (pinned.length - 1 - at) * height;
    row.style.cssText = `--top: ${top}px; --bottom: ${bottom}px`;
    row.classList.add("pinned");
  }
}

/** The item that a step is about, or else the first item of its first option.
 * @type {(scene: MatrixScene, view: MatrixView) => number | undefined} */
function itemOfStep(scene, view) {
  if (view.item !== null) return view.item;
  const [option] = view.options;
  if (option === undefined) return undefined;
  return scene.options[option]?.cells.findIndex((text) => text !== null);
}

/** Scrolls sideways to a column, if it is out of sight or under the labels of the rows.
 * @type {(box: HTMLElement, heading: HTMLElement) => void} */
function scrollToColumn(box, heading) {
  const labelWidth = box.querySelector("td")?.offsetWidth ?? 0;
  const start = heading.offsetLeft - labelWidth;
  const room = box.clientWidth - labelWidth - heading.offsetWidth;
  if (start < box.scrollLeft || start > box.scrollLeft + room) box.scrollLeft = start - room / 2;
}

/** @type {(box: HTMLElement, scene: MatrixScene, view: MatrixView) => void} */
export function drawMatrix(box, scene, view) {
  const headings = itemHeadings(scene, view);
  const rows = optionRows(scene, view);
  const head = make("thead", {}, make("tr", {}, make("td"), ...headings));
  const foot = totals(scene, view);

  const { scrollLeft, scrollTop } = box;
  box.replaceChildren(make("table", { className: "matrix" }, head, make("tbody", {}, ...rows), foot));
  box.scrollTo(scrollLeft, scrollTop);

  const rowsOfStep = rows.filter((_, option) => view.options.includes(option));
  pin(box, rowsOfStep, head, foot);
  const heading = headings[itemOfStep(scene, view) ?? -1];
  if (heading) scrollToColumn(box, heading);
}
