// The board of a game: what it shows, and how a pointer or the arrow keys move over it.

/** @import { Half } from "../protocol.js" */
/** @import { Sheet } from "#sheet" */
import { find, holding, make } from "#dom";
import { drawBoard, drawCrossings } from "#drawing";

/** @typedef {{ clash: number[], wrong: number[], hint: number[], ruledOut: [Half, Half][] }} Highlights */

/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Grid {
  #sheet;
  #cells;

  /**
   * @param {Sheet} sheet
   * @param {(from: number, to: number, isDrag: boolean) => void} onMove is told of a press, and of a drag to a neighbour
   */
  constructor(sheet, onMove) {
    const { size, names, givens } = sheet.game;
    this.#sheet = sheet;
    this.selected = Math.max(0, givens.digits.indexOf(0));
    this.#cells = names.map(() => make("div", { role: "gridcell" }));
    const rows = Array.from({ length: size }, (_, row) => this.#cells.slice(row * size, (row + 1) * size));
    const grid = find("cells", HTMLElement);
    grid.replaceChildren(...rows.map((cells) => make("div", { role: "row" }, ...cells)));

    /** @type {(event: PointerEvent) => number} */
    const under = ({ clientX, clientY }) =>
      this.#cells.findIndex((cell) => cell.contains(document.elementFromPoint(clientX, clientY)));
    /** Where the pointer went down, until it has made a join. */
    let start = -1;
    grid.onpointerdown = (event) => {
      start = event.button === 0 ? under(event) : -1;
      if (start >= 0) onMove(this.selected, start, false);
    };
    grid.onpointermove = (event) => {
      const [from, to] = [start, under(event)];
      // A thumb that only rolls over the edge of its cell joins nothing.
      const { x = 0, y = 0, width = 0 } = this.#cells[from]?.getBoundingClientRect() ?? {};
      const distance = Math.hypot(event.clientX - x - width / 2, event.clientY - y - width / 2);
      if (from < 0 || event.buttons !== 1 || !this.areNeighbours(from, to) || distance < 0.7 * width) return;
      start = -1;
      onMove(from, to, true);
    };
    grid.onpointerup = grid.onpointerleave = () => (start = -1);
    // A screen reader moves the focus without a pointer.
    this.#cells.forEach((cell, at) => (cell.onfocus = () => at !== this.selected && onMove(this.selected, at, false)));
  }

  /** The cell a step away, or the same one at the edge. @type {(cell: number, step: [number, number]) => number} */
  beside(cell, [down, right]) {
    const { size } = this.#sheet.game;
    const [row, column] = [Math.floor(cell / size) + down, (cell % size) + right];
    return Math.min(row, column) >= 0 && Math.max(row, column) < size ? row * size + column : cell;
  }

  /** @type {(a: number, b: number) => boolean} */
  areNeighbours(a, b) {
    return a !== b && Object.values(ARROWS).some((step) => this.beside(a, step) === b);
  }

  focus() {
    this.#cells[this.selected]?.focus({ preventScroll: true });
  }

  /** Scrolls as little as will show the selected cell. */
  reveal() {
    this.#cells[this.selected]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Highlights} highlights */
  draw({ clash, wrong, hint, ruledOut }) {
    const sheet = this.#sheet;
    const { size, box, names, givens } = sheet.game;
    const { digits, marks, joins } = sheet.now;
    /** @type {(cells: number[]) => import("../protocol.js").Piece} */
    const piece = (cells) => ({ cells, marks: [], tint: null });
    const singles = names.flatMap((_, cell) =>
      sheet.isGiven(cell) && sheet.partner(cell) === undefined ? [[cell]] : [],
    );
    const scene = { rows: size, columns: size, box, givens: [...singles, ...givens.joins].map(piece) };
    const svg = find("pieces", SVGSVGElement);
    drawBoard(svg, scene, joins.filter(([cell]) => !sheet.isGiven(cell)).map(piece));
    drawCrossings(svg, size, ruledOut);

    this.#cells.forEach((element, cell) => {
      const [digit, partner] = [digits[cell], sheet.partner(cell)];
      const pencilled = digit ? [] : (marks[cell] ?? []);
      const struck = new Set(ruledOut.flat().flatMap(([its, digit]) => (its === cell ? [digit] : [])));
      const states = holding({
        given: sheet.isGiven(cell),
        single: sheet.isGiven(cell) && partner === undefined,
        clash: clash.includes(cell),
        wrong: wrong.includes(cell),
        hint: hint.includes(cell),
        excluded: struck.size,
      });
      element.className = [...states, ...holding({ alike: digit && digit === digits[this.selected] })].join(" ");
      element.ariaLabel = [
        names[cell],
        digit || "empty",
        ...(pencilled.length ? [`pencilled ${pencilled.join(" ")}`] : []),
        ...states,
        ...(partner === undefined ? [] : [`joined to ${names[partner]}`]),
      ].join(", ");
      element.ariaSelected = String(cell === this.selected);
      element.tabIndex = cell === this.selected ? 0 : -1;
      element.replaceChildren(
        digit ? String(digit) : "",
        ...[...(struck.size && !digit ? struck : pencilled)].map((mark) =>
          make("small", { className: `at${mark}` }, String(mark)),
        ),
      );
    });
  }
}
