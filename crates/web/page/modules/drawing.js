// Pieces on a ruled board, as SVG. A cell is one unit wide.

/** @import { BoardScene, Half, Piece } from "../protocol.js" */
import { holding } from "#dom";

/** How far the outline of a piece is from the edge of its cells, before its stroke rounds it. */
const INSET = 0.22;
/** How far under the top of its cell a digit stands. */
const BASELINE = 0.7;
/** The width of the cross on a domino that is ruled out. */
const CROSS = 0.22;
/** The degrees of hue between one kind of piece and the next. */
const HUE_STEP = 150;
/** On a board with more columns than these, only every other column or row is named. */
const MOST_NAMED = { columns: 15, rows: 20 };

/** The top left corner of a cell. @type {(cell: number, columns: number) => { x: number, y: number }} */
const corner = (cell, columns) => ({ x: cell % columns, y: Math.floor(cell / columns) });

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** WebKit draws no text whose size is a small part of a unit, so the sizes are in hundredths.
 * @type {(x: number, y: number, text: string, scale?: number) => SVGElement} */
const label = (x, y, text, scale = 1) =>
  shape("text", { transform: `translate(${x} ${y}) scale(${scale / 100})` }, text);

/** The names of the columns and the rows. They are as large on any board as on a 9x9, so a large board has room for only some.
 * @type {(scene: BoardScene) => SVGElement} */
function drawNames({ rows, columns, box }) {
  const scale = columns / 9;
  /** @type {(count: number, isCrowded: boolean) => number[]} */
  const named = (count, isCrowded) => [...Array(count).keys()].filter((at) => !isCrowded || at % 2 === 0);
  // As in the names of cells: the rows of a Sudoku have letters.
  /** @type {(row: number) => string} */
  const rowName = (row) => (box ? String.fromCharCode("A".charCodeAt(0) + row) : String(row + 1));
  return shape(
    "g",
    { class: "names" },
    ...named(columns, columns > MOST_NAMED.columns).map((at) => label(at + 0.5, -0.12 * scale, String(at + 1), scale)),
    ...named(rows, columns > MOST_NAMED.rows).map((at) =>
      label(-0.23 * scale, at + 0.5 + 0.13 * scale, rowName(at), scale),
    ),
  );
}

/** The path that is stroked to draw a piece. It is a dot for one cell, and else all the blocks of two or four cells.
 * @type {(cells: number[], columns: number) => string} */
function piecePath(cells, columns) {
  /** The block that reaches from a cell so far right and down, if the piece has all of it.
   * @type {(cell: number, right: number, down: number) => string} */
  const block = (cell, right, down) => {
    const { x, y } = corner(cell, columns);
    const others = [cell + right, cell + down * columns, cell + right + down * columns];
    if (x + right >= columns || !others.every((other) => cells.includes(other))) return "";
    const width = right + 1 - 2 * INSET;
    const height = down + 1 - 2 * INSET;
    return `M${x + INSET} ${y + INSET}h${width}v${height}h${-width}z`;
  };

  if (cells.length === 1) {
    const { x, y } = corner(cells[0] ?? 0, columns);
    return `M${x + 0.5} ${y + 0.5}h0`;
  }
  return cells.map((cell) => block(cell, 1, 0) + block(cell, 0, 1) + block(cell, 1, 1)).join("");
}

/** @type {(piece: Piece, columns: number, kind: "given" | "laid" | "latest") => SVGElement} */
function drawPiece({ cells, marks, tint }, columns, kind) {
  const d = piecePath(cells, columns);
  const texts = marks.map((mark, at) => {
    const { x, y } = corner(cells[at] ?? 0, columns);
    return label(x + 0.5, y + BASELINE, mark);
  });
  const classes = ["piece", kind, ...holding({ single: cells.length === 1, tinted: tint !== null })];
  const group = { class: classes.join(" "), style: tint === null ? "" : `--hue: ${tint * HUE_STEP}` };
  return shape("g", group, shape("path", { class: "edge", d }), shape("path", { class: "face", d }), ...texts);
}

/** Draws the givens and the pieces that are laid, of which `latest` stands out.
 * @type {(svg: SVGElement, scene: BoardScene, laid: Piece[], latest?: Piece) => void} */
export function drawBoard(svg, { rows, columns, box, givens }, laid, latest) {
  /** @type {(down: number, across: number) => string} */
  const lines = (down, across) =>
    [
      ...Array.from({ length: rows / down + 1 }, (_, at) => `M0 ${at * down}h${columns}`),
      ...Array.from({ length: columns / across + 1 }, (_, at) => `M${at * across} 0v${rows}`),
    ].join("");
  svg.setAttribute("viewBox", `0 0 ${columns} ${rows}`);
  svg.replaceChildren(
    drawNames({ rows, columns, box, givens }),
    shape("path", { class: "thin", d: lines(1, 1) }),
    shape("path", { class: "thick", d: lines(box ?? rows, box ?? columns) }),
    ...givens.map((piece) => drawPiece(piece, columns, "given")),
    ...laid.map((piece) => drawPiece(piece, columns, piece === latest ? "latest" : "laid")),
  );
}

/** Tints some cells, under the pieces.
 * @type {(svg: SVGElement, columns: number, cells: number[], kind: "marked" | "blocked") => void} */
export function drawMarks(svg, columns, cells, kind) {
  if (cells.length === 0) return;
  const corners = [...new Set(cells)].map((cell) => corner(cell, columns));
  const d = corners.map(({ x, y }) => `M${x} ${y}h1v1h-1z`).join("");
  svg.querySelector(".thin")?.before(shape("path", { class: kind, d }));
}

/** Draws a line round the area that some cells make up.
 * @type {(svg: SVGElement, columns: number, cells: number[]) => void} */
export function drawOutline(svg, columns, cells) {
  if (cells.length === 0) return;
  /** @type {(x: number, y: number) => boolean} */
  const isInside = (x, y) => x >= 0 && x < columns && cells.includes(y * columns + x);
  let d = "";
  for (const cell of cells) {
    const { x, y } = corner(cell, columns);
    if (!isInside(x, y - 1)) d += `M${x} ${y}h1`;
    if (!isInside(x, y + 1)) d += `M${x} ${y + 1}h1`;
    if (!isInside(x - 1, y)) d += `M${x} ${y}v1`;
    if (!isInside(x + 1, y)) d += `M${x + 1} ${y}v1`;
  }
  svg.append(shape("path", { class: "outline", d }));
}

/** Adds a cross on the edge between the halves of each domino that is ruled out.
 * @type {(svg: SVGElement, columns: number, dominoes: [Half, Half][]) => void} */
export function drawCrossings(svg, columns, dominoes) {
  if (dominoes.length === 0) return;
  const crosses = dominoes.map(([[one], [other]]) => {
    const a = corner(one, columns);
    const b = corner(other, columns);
    const left = (a.x + b.x + 1 - CROSS) / 2;
    const top = (a.y + b.y + 1 - CROSS) / 2;
    return `M${left} ${top}l${CROSS} ${CROSS}m0 ${-CROSS}l${-CROSS} ${CROSS}`;
  });
  svg.append(shape("path", { class: "crosses", d: [...new Set(crosses)].join("") }));
}
