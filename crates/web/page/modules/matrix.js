// A small problem as a matrix, in a box that follows the step.

/** @import { MatrixScene, MatrixView } from "../protocol.js" */
import { holding, make } from "#dom";

/** @type {(conditions: Record<string, unknown>) => { className: string }} */
const classed = (conditions) => ({ className: holding(conditions).join(" ") });

/** @type {(box: HTMLElement, scene: MatrixScene, view: MatrixView) => void} */
export function drawMatrix(box, { items, options }, { covered, coloured, hidden, chosen, item, options: touched }) {
  /** @type {(at: number) => string | undefined} */
  const colour = (at) => options[coloured[at] ?? -1]?.cells[at] ?? undefined;
  /** @type {(at: number) => { className: string }} */
  const column = (at) =>
    classed({ covered: covered[at], coloured: colour(at), focus: at === item, secondary: !items[at]?.times });
  /** @type {(at: number) => number} */
  const left = (at) => options.filter(({ cells }, row) => cells[at] !== null && !hidden[row] && !chosen[row]).length;
  /** @type {(title: string, text: (at: number) => string) => HTMLElement} */
  const foot = (title, text) =>
    make("tr", {}, make("th", { scope: "row" }, title), ...items.map((_, at) => make("td", column(at), text(at))));

  const heads = items.map(({ name }, at) => {
    const state = covered[at] ? ", covered" : colour(at) ? `, coloured ${colour(at)}` : "";
    return make("th", { ...column(at), scope: "col", ariaLabel: name + state }, make("span", {}, name));
  });
  const rows = options.map(({ label, cells }, row) => {
    const [name, state] = [`${row} ${label}`.trim(), chosen[row] ? ", chosen" : hidden[row] ? ", hidden" : ""];
    return make(
      "tr",
      classed({ gone: hidden[row] && !chosen[row], chosen: chosen[row], focus: touched.includes(row) }),
      make("th", { scope: "row", ariaLabel: `option ${name}${state}`, title: label }, name),
      ...cells.map((text, at) => make("td", column(at), text === null ? "" : make("span", {}, text))),
    );
  });
  const hasTimes = items.some(({ times }) => times && times !== "1");
  const [head, tail] = [
    make("thead", {}, make("tr", {}, make("td"), ...heads)),
    make(
      "tfoot",
      {},
      ...(hasTimes ? [foot("times", (at) => items[at]?.times ?? "")] : []),
      foot("left", (at) => (covered[at] ? "" : (colour(at) ?? String(left(at))))),
    ),
  ];
  const { scrollLeft, scrollTop } = box;
  box.replaceChildren(make("table", { className: "matrix" }, head, make("tbody", {}, ...rows), tail));
  box.scrollTo(scrollLeft, scrollTop);

  const pinned = rows.filter((_, row) => touched.includes(row));
  const height = pinned[0]?.offsetHeight ?? 0;
  const room = box.clientHeight - head.offsetHeight - tail.offsetHeight;
  // The rows of the step stack up under the names and over the totals, as many as there is room for.
  pinned.splice(Math.round(room / height - 0.45));
  pinned.forEach((row, at) => {
    const [top, bottom] = [head.offsetHeight + at * height, tail.offsetHeight + (pinned.length - 1 - at) * height];
    row.style.cssText = `--top: ${top}px; --bottom: ${bottom}px`;
    row.classList.add("pinned");
  });
  follow(box, heads[item ?? options[touched[0] ?? -1]?.cells.findIndex((text) => text !== null) ?? -1]);
}

/** Scrolls sideways to a column, if it is out of sight or under the labels of the rows.
 * @type {(box: HTMLElement, head: HTMLElement | undefined) => void} */
function follow(box, head) {
  const labels = box.querySelector("td")?.offsetWidth ?? 0;
  if (!head) return;
  const [start, room] = [head.offsetLeft - labels, box.clientWidth - labels - head.offsetWidth];
  if (start < box.scrollLeft || start > box.scrollLeft + room) box.scrollLeft = start - room / 2;
}
