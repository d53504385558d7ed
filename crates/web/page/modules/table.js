// A spreadsheet as it is read, with menus that say what its columns and rows hold.

/** @import { Column, Outline, Row } from "../protocol.js" */
/** @import { Settings } from "#draft" */
/** @import { Pick } from "#questions" */
import { counted, holding, make } from "#dom";
import { listed } from "#draft";

const MOST_COLUMNS = 200;
/** For each kind of table, what a column can hold. */
const ROLES = {
  matrix: { item: "item", labels: "label", costs: "cost" },
  assignment: { item: "scores", labels: "label" },
  choices: { item: "choice", labels: "label" },
  pairs: { item: "one of the pair", labels: "label", costs: "cost" },
};
/** The kinds of bound that a row can hold. */
const BOUNDS = { least: "at least", most: "at most", "least most": "exactly" };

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
function recast({ columns, has_header, syntax }, picked, role) {
  /** @type {(wanted: string) => string[]} */
  const having = (wanted) =>
    columns.filter((column, at) => (at === picked ? role : column.role) === wanted).map(({ reference }) => reference);
  const header = has_header ? "yes" : "no";
  if (syntax === "choices") return { header, choices: having("item").join() };
  const costs = (role === "costs" ? columns[picked]?.reference : having("costs")[0]) ?? "";
  return { header, labels: having("labels").join() || "none", costs };
}

/** The menu that leaves a row out, or makes it one of bounds. Its value is a list of `least`, `most` and `skip`.
 * @type {(row: Row, outline: Outline, settings: Settings, pick: Pick) => HTMLElement} */
function rowMenu({ reference }, { syntax }, { at_least, at_most, skip_rows }, pick) {
  /** @type {(asked: string) => boolean} */
  const isOwn = (asked) => asked.toLowerCase() === reference.toLowerCase();
  const skipped = listed(skip_rows);

  /** The new setting of a bound, once this row is picked for it or not. @type {(old: string, isPicked: boolean) => string} */
  const bound = (old, isPicked) => {
    if (isPicked) return reference;
    return isOwn(old) ? "" : old;
  };
  /** @param {string} value */
  const onPick = (value) => {
    const nowSkipped = skipped.filter((row) => !isOwn(row));
    if (value === "skip") nowSkipped.push(reference);
    /** @type {Partial<Settings>} */
    const change = {
      at_least: bound(at_least, value.includes("least")),
      at_most: bound(at_most, value.includes("most")),
      skip_rows: nowSkipped.join(),
    };
    if (value.includes("most")) change.places = "";
    pick(change);
  };

  const canBeBounds = syntax === "matrix" || syntax === "assignment";
  const bounds = canBeBounds ? BOUNDS : {};
  const choices = { "": syntax === "matrix" ? "option" : "row", ...bounds, skip: "left out" };
  const value = holding({ least: isOwn(at_least), most: isOwn(at_most), skip: skipped.some(isOwn) }).join(" ");
  return menu(`What the row ${reference} is`, choices, value, onPick);
}

/** A cell for each column that is shown. Those are the first ones and the last, without the spacers.
 * @type {(outline: Outline, tag: "th" | "td", content: (column: Column, at: number) => Node | string) => HTMLElement[]} */
function cellsOf({ columns }, tag, content) {
  const cells = [];
  for (const [at, column] of columns.entries()) {
    const hasRoom = at < MOST_COLUMNS || at === columns.length - 1;
    if (!hasRoom || column.role === "spacer") continue;
    cells.push(make(tag, { className: column.is_misread ? "misread" : column.role }, content(column, at)));
  }
  return cells;
}

/** Says how many rows and columns are not shown, if there are any. @param {Outline} outline */
function unseenInWords({ columns, left_out }) {
  const unseenColumns = columns.length - MOST_COLUMNS - 1;
  const parts = [];
  if (left_out > 0) parts.push(counted(left_out, "more row"));
  if (unseenColumns > 0) parts.push(counted(unseenColumns, "more column"));
  return parts.join(" and ");
}

/** @type {(table: HTMLElement, outline: Outline, settings: Settings, pick: Pick) => void} */
export function drawTable(table, outline, settings, pick) {
  const menus = cellsOf(outline, "td", (column, at) => {
    /** @param {string} role */
    const onPick = (role) => pick(recast(outline, at, role));
    return menu(`What ${title(column, at)} holds`, ROLES[outline.syntax], column.role, onPick);
  });
  const head = make("thead", {}, make("tr", {}, make("td"), ...menus));
  if (outline.has_header) {
    const headings = cellsOf(outline, "th", (column) => column.heading);
    head.append(make("tr", {}, make("td"), ...headings));
  }

  /** @param {Row} row */
  const line = (row) => {
    const cells = cellsOf(outline, "td", (_, at) => row.cells[at] ?? "");
    return make("tr", {}, make("td", {}, rowMenu(row, outline, settings, pick)), ...cells);
  };
  const [firstRows, lastRows] = outline.ends;
  const unseen = unseenInWords(outline);
  const body = make("tbody", {}, ...firstRows.map(line));
  if (unseen) body.append(make("tr", {}, make("td", { colSpan: menus.length + 1 }, `… ${unseen}`)));
  body.append(...lastRows.map(line));

  // The menu that had the focus gets it back.
  const focused = table.querySelector(":focus")?.ariaLabel;
  table.replaceChildren(head, body);
  const selects = [...table.querySelectorAll("select")];
  selects.find((select) => select.ariaLabel === focused)?.focus();
}
