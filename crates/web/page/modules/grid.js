// The board of a game: what it shows, and how a pointer or the arrow keys move over it.

/** @import { Half, Piece } from "../protocol.js" */
/** @import { Sheet } from "#sheet" */
import { find, holding, make } from "#dom";
import { drawBoard, drawCrossings, drawOutline } from "#drawing";

/**
 * @typedef {object} Highlights
 * @property {number[]} clash the cells that break a rule in plain sight
 * @property {number[]} wrong the cells that disagree with the solution
 * @property {number[]} hint the cells about which a step of a hint concludes something
 * @property {number[]} reason the cell, row, column or box that the reason for that step names
 * @property {[Half, Half][]} ruledOut the dominoes that the step rules out
 */
/** @typedef {(from: number, to: number, isDrag: boolean) => void} OnMove is told of a press, and of a drag to a neighbour */

/** The step of each arrow key, down and to the right. @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** How far a drag must go from the middle of its cell, in cells. A thumb that only rolls over the edge joins nothing. */
const LEAST_DRAG = 0.7;

/** @type {(cells: number[]) => Piece} */
const blankPiece = (cells) => ({ cells, marks: [], tint: null });

export class Grid {
  #sheet;
  #cells;

  /**
   * @param {Sheet} sheet
   * @param {OnMove} onMove
   */
  constructor(sheet, onMove) {
    const { size, names, givens } = sheet.game;
    this.#sheet = sheet;
    this.selected = Math.max(0, givens.digits.indexOf(0));
    this.#cells = names.map(() => make("div", { role: "gridcell" }));
    const rows = Array.from({ length: size }, (_, row) => this.#cells.slice(row * size, (row + 1) * size));
    const grid = find("cells", HTMLElement);
    grid.replaceChildren(...rows.map((cells) => make("div", { role: "row" }, ...cells)));

    this.#followPointer(grid, onMove);
    // A screen reader moves the focus without a pointer.
    for (const [cell, element] of this.#cells.entries()) {
      element.onfocus = () => {
        if (cell !== this.selected) onMove(this.selected, cell, false);
      };
    }
  }

  /** @type {(grid: HTMLElement, onMove: OnMove) => void} */
  #followPointer(grid, onMove) {
    /** The cell on which the pointer went down, until it has made a join. @type {number | undefined} */
    let start;
    const endDrag = () => {
      start = undefined;
    };
    grid.onpointerdown = (event) => {
      start = event.button === 0 ? this.#cellUnder(event) : undefined;
      if (start !== undefined) onMove(this.selected, start, false);
    };
    grid.onpointermove = (event) => {
      const from = start;
      if (from === undefined || event.buttons !== 1) return;
      const to = this.#cellUnder(event);
      if (to === undefined || !this.areNeighbours(from, to) || !this.#isDraggedFrom(from, event)) return;
      endDrag();
      onMove(from, to, true);
    };
    grid.onpointerup = endDrag;
    grid.onpointerleave = endDrag;
  }

  /** @param {PointerEvent} event */
  #cellUnder({ clientX, clientY }) {
    const target = document.elementFromPoint(clientX, clientY);
    const cell = this.#cells.findIndex((element) => element.contains(target));
    return cell < 0 ? undefined : cell;
  }

  /** @type {(cell: number, event: PointerEvent) => boolean} */
  #isDraggedFrom(cell, { clientX, clientY }) {
    const { x = 0, y = 0, width = 0 } = this.#cells[cell]?.getBoundingClientRect() ?? {};
    const distance = Math.hypot(clientX - x - width / 2, clientY - y - width / 2);
    return distance >= LEAST_DRAG * width;
  }

  /** The cell a step away, or the same one at the edge. @type {(cell: number, step: [number, number]) => number} */
  beside(cell, [down, right]) {
    const { size } = this.#sheet.game;
    const row = Math.floor(cell / size) + down;
    const column = (cell % size) + right;
    const isOnBoard = row >= 0 && row < size && column >= 0 && column < size;
    return isOnBoard ? row * size + column : cell;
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
  draw(highlights) {
    this.#drawPieces(highlights);
    for (const [cell, element] of this.#cells.entries()) this.#drawCell(element, cell, highlights);
  }

  /** @param {number} cell */
  #isSingle(cell) {
    return this.#sheet.isGiven(cell) && this.#sheet.partner(cell) === undefined;
  }

  /** Draws the picture that lies under the digits. @param {Highlights} highlights */
  #drawPieces({ reason, ruledOut }) {
    const sheet = this.#sheet;
    const { size, box, givens } = sheet.game;
    const singles = [...this.#cells.keys()].filter((cell) => this.#isSingle(cell));
    const givenPieces = [...singles.map((cell) => [cell]), ...givens.joins].map(blankPiece);
    const ownPieces = sheet.now.joins.filter(([cell]) => !sheet.isGiven(cell)).map(blankPiece);

    const svg = find("pieces", SVGSVGElement);
    drawBoard(svg, { rows: size, columns: size, box, givens: givenPieces }, ownPieces);
    drawOutline(svg, size, reason);
    drawCrossings(svg, size, ruledOut);
  }

  /** @type {(element: HTMLElement, cell: number, highlights: Highlights) => void} */
  #drawCell(element, cell, { clash, wrong, hint, reason, ruledOut }) {
    const sheet = this.#sheet;
    const { digits, marks } = sheet.now;
    const digit = digits[cell];
    const pencilled = digit ? [] : (marks[cell] ?? []);
    const struckHalves = ruledOut.flat().filter(([its]) => its === cell);
    const struck = [...new Set(struckHalves.map(([, struckDigit]) => struckDigit))];

    const states = holding({
      given: sheet.isGiven(cell),
      single: this.#isSingle(cell),
      clash: clash.includes(cell),
      wrong: wrong.includes(cell),
      hint: hint.includes(cell),
      reason: reason.includes(cell),
      excluded: struck.length > 0,
    });
    element.className = states.join(" ");
    element.classList.toggle("alike", Boolean(digit) && digit === digits[this.selected]);
    element.ariaLabel = this.#describe(cell, pencilled, states);
    element.ariaSelected = String(cell === this.selected);
    element.tabIndex = cell === this.selected ? 0 : -1;

    if (digit) {
      element.replaceChildren(String(digit));
    } else {
      const small = struck.length > 0 ? struck : pencilled;
      element.replaceChildren(...small.map((mark) => make("small", { className: `at${mark}` }, String(mark))));
    }
  }

  /** What a screen reader says of a cell. @type {(cell: number, pencilled: number[], states: string[]) => string} */
  #describe(cell, pencilled, states) {
    const { game, now } = this.#sheet;
    const partner = this.#sheet.partner(cell);
    const parts = [game.names[cell], now.digits[cell] || "empty"];
    if (pencilled.length > 0) parts.push(`pencilled ${pencilled.join(" ")}`);
    parts.push(...states);
    if (partner !== undefined) parts.push(`joined to ${game.names[partner]}`);
    return parts.join(", ");
  }
}
