// A spreadsheet as it is read, with menus that say what its columns and rows hold.

/** @import { Column, Outline } from "../protocol.js" */
/** @import { Settings } from "#draft" */
/** @typedef {(change: Partial<Settings>) => void} Pick */
import { counted, holding, make } from "#dom";

const MOST_COLUMNS = 200;
const ROLES = { item: "item", labels: "label", costs: "cost" };

/** @type {(ariaLabel: string, choices: Record<string, string>, value: string, pick: (value: string) => void) => HTMLElement} */
function menu(ariaLabel, choices, value, pick) {
  const options = Object.entries(choices).map(([value, words]) => make("option", { value }, words));
  const select = make("select", { ariaLabel, onchange: () => pick(select.value) }, ...options);
  select.value = value;
  return select;
}

/** What to call a column in a sentence. @type {(column: Column, at: number) => string} */
const title = ({ heading }, at) => heading || `column ${at + 1}`;

/** The settings under which one column has another role, and the rest keep theirs.
 * @type {(outline: Outline, picked: number, role: string) => Partial<Settings>} */
function recast({ columns, has_header }, picked, role) {
  // A heading still fits after a column is put in before it, so the position is the last resort.
  const names = columns.map(({ heading }, at) => {
    const isShared = columns.some((other, its) => its !== at && other.heading === heading);
    return isShared || /^\+?\d*$|^none$|,|^\s|\s$/.test(heading) ? String(at + 1) : heading;
  });
  /** @type {(wanted: string) => string[]} */
  const having = (wanted) => names.filter((_, at) => (at === picked ? role : columns[at]?.role) === wanted);
  return {
    header: has_header ? "yes" : "no",
    labels: having("labels").join() || "none",
    costs: (role === "costs" ? names[picked] : having("costs")[0]) ?? "",
  };
}

/** The menu that makes a row one of bounds, if it has a label to be asked for by.
 * @type {(cells: string[], settings: Settings, pick: Pick) => HTMLElement | string} */
function rowMenu(cells, { at_least, at_most, syntax }, pick) {
  const label = cells.find((cell) => /\p{L}/u.test(cell) && !/^(x|true|false)$/i.test(cell));
  if (!label) return "";
  /** @type {(side: string) => boolean} */
  const isOwn = (side) => side.toLowerCase() === label.toLowerCase();
  const sides = { least: "at least", most: "at most", "least most": "exactly" };
  const value = holding({ least: isOwn(at_least), most: isOwn(at_most) }).join(" ");
  return menu(
    `What the row ${label} is`,
    { "": syntax === "assignment" ? "row" : "option", ...sides },
    value,
    (value) =>
      pick({
        at_least: value.includes("least") ? label : isOwn(at_least) ? "" : at_least,
        at_most: value.includes("most") ? label : isOwn(at_most) ? "" : at_most,
      }),
  );
}

/** @type {(table: HTMLElement, outline: Outline, settings: Settings, pick: Pick) => void} */
export function drawTable(table, outline, settings, pick) {
  const { columns, ends, left_out, has_header } = outline;
  const shown = columns.flatMap((column, at) =>
    column.role !== "spacer" && (at < MOST_COLUMNS || at === columns.length - 1) ? [{ column, at }] : [],
  );
  /** @type {(tag: "th" | "td", content: (column: Column, at: number) => Node | string) => HTMLElement[]} */
  const cells = (tag, content) =>
    shown.map(({ column, at }) =>
      make(tag, { className: column.is_misread ? "misread" : column.role }, content(column, at)),
    );
  const roles = settings.syntax === "assignment" ? { item: ROLES.item, labels: ROLES.labels } : ROLES;
  const menus = cells("td", (column, at) =>
    menu(`What ${title(column, at)} holds`, roles, column.role, (role) => pick(recast(outline, at, role))),
  );
  const [top = [], bottom = []] = ends.map((rows) =>
    rows.map((row) =>
      make("tr", {}, make("td", {}, rowMenu(row, settings, pick)), ...cells("td", (_, at) => row[at] ?? "")),
    ),
  );
  const unseen = [
    ...(left_out ? [counted(left_out, "more row")] : []),
    ...(columns.length > MOST_COLUMNS + 1 ? [counted(columns.length - MOST_COLUMNS - 1, "more column")] : []),
  ];
  const gap = unseen.length
    ? [make("tr", {}, make("td", { colSpan: shown.length + 1 }, `… ${unseen.join(" and ")}`))]
    : [];
  const headings = has_header ? [make("tr", {}, make("td"), ...cells("th", (column) => column.heading))] : [];
  const focused = table.querySelector(":focus")?.ariaLabel;
  table.replaceChildren(
    make("thead", {}, make("tr", {}, make("td"), ...menus), ...headings),
    make("tbody", {}, ...top, ...gap, ...bottom),
  );
  [...table.querySelectorAll("select")].find((select) => select.ariaLabel === focused)?.focus();
}

/** If a column cannot be an item: that in words, and a button for each likely way out.
 * @type {(outline: Outline, settings: Settings, pick: Pick) => HTMLElement[]} */
export function remedies(outline, { syntax }, pick) {
  const { columns } = outline;
  const at = columns.findIndex((column) => column.is_misread);
  const column = columns[at];
  if (!column) return [];
  /** @type {(words: string, change: Partial<Settings>) => HTMLElement} */
  const button = (words, change) => make("button", { onclick: () => pick(change) }, words);
  const [name, hasCosts] = [title(column, at), columns.some(({ role }) => role === "costs")];
  const areBits = syntax !== "amounts" && syntax !== "assignment";
  const ways = [
    column.is_numeric &&
      !hasCosts &&
      syntax !== "assignment" &&
      button(`“${name}” is the cost`, recast(outline, at, "costs")),
    button(`“${name}” is a label`, recast(outline, at, "labels")),
    column.is_numeric && areBits && button("The numbers are amounts", { syntax: "amounts" }),
    column.is_numeric &&
      syntax !== "assignment" &&
      !hasCosts &&
      button("Each cell scores its row with its column", { syntax: "assignment" }),
  ];
  return [
    make("p", {}, `“${name}” has more in it than ${areBits ? "0, 1 or x" : "an item can hold"}. What is it?`),
    make("div", { className: "bar" }, ...ways.filter((way) => way !== false)),
  ];
}
