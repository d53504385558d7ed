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

/** The menu that leaves a row out, or makes it one of bounds.
 * @type {(row: Row, outline: Outline, settings: Settings, pick: Pick) => HTMLElement} */
function rowMenu({ reference }, { syntax }, { at_least, at_most, skip_rows }, pick) {
  /** @type {(asked: string) => boolean} */
  const isOwn = (asked) => asked.toLowerCase() === reference.toLowerCase();
  const skipped = listed(skip_rows);
  const hasColumns = syntax === "matrix" || syntax === "assignment";
  const choices = {
    "": syntax === "matrix" ? "option" : "row",
    ...(hasColumns && { least: "at least", most: "at most", "least most": "exactly" }),
    skip: "left out",
  };
  const value = holding({ least: isOwn(at_least), most: isOwn(at_most), skip: skipped.some(isOwn) }).join(" ");
  return menu(`What the row ${reference} is`, choices, value, (value) =>
    pick({
      at_least: value.includes("least") ? reference : isOwn(at_least) ? "" : at_least,
      at_most: value.includes("most") ? reference : isOwn(at_most) ? "" : at_most,
      skip_rows: [...skipped.filter((row) => !isOwn(row)), ...(value === "skip" ? [reference] : [])].join(),
      ...(value.includes("most") && { places: "" }),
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
  const menus = cells("td", (column, at) =>
    menu(`What ${title(column, at)} holds`, ROLES[outline.syntax], column.role, (role) =>
      pick(recast(outline, at, role)),
    ),
  );
  const [top = [], bottom = []] = ends.map((rows) =>
    rows.map((row) =>
      make(
        "tr",
        {},
        make("td", {}, rowMenu(row, outline, settings, pick)),
        ...cells("td", (_, at) => row.cells[at] ?? ""),
      ),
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
