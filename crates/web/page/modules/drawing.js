// Pieces on a ruled board, as SVG. A cell is one unit wide.

/** @import { BoardScene, Half, Piece } from "../protocol.js" */

/** How far the outline of a piece is from the edge of its cells, before its stroke rounds it. */
const INSET = 0.22;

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
  const rowName = (row) => (box ? String.fromCharCode(65 + row) : String(row + 1));
  return shape(
    "g",
    { class: "names" },
    ...named(columns, columns > 15).map((at) => label(at + 0.5, -0.12 * scale, String(at + 1), scale)),
    ...named(rows, columns > 20).map((at) => label(-0.23 * scale, at + 0.5 + 0.13 * scale, rowName(at), scale)),
  );
}

/** @type {(piece: Piece, columns: number, kind: string) => SVGElement} */
function drawPiece({ cells, marks, tint }, columns, kind) {
  /** @type {(cell: number) => [number, number]} */
  const corner = (cell) => [cell % columns, Math.floor(cell / columns)];
  /** A block of cells, if the piece has them all. @type {(cell: number, wide: number, high: number) => string} */
  const block = (cell, wide, high) => {
    const [x, y] = corner(cell);
    const isWhole =
      x + wide < columns && [wide, high * columns, wide + high * columns].every((by) => cells.includes(cell + by));
    const [width, height] = [wide + 1 - 2 * INSET, high + 1 - 2 * INSET];
    return isWhole ? `M${x + INSET} ${y + INSET}h${width}v${height}h${-width}z` : "";
  };
  const isSingle = cells.length === 1;
  /** @type {(cell: number) => string} */
  const outline = (cell) => {
    const [x, y] = corner(cell);
    return isSingle ? `M${x + 0.5} ${y + 0.5}h0` : block(cell, 1, 0) + block(cell, 0, 1) + block(cell, 1, 1);
  };
  const d = cells.map(outline).join("");
  const texts = marks.map((mark, at) => {
    const [x, y] = corner(cells[at] ?? 0);
    return label(x + 0.5, y + 0.7, mark);
  });
  const style = tint === null ? "" : `--hue: ${tint * 150}`;
  const group = { class: `piece ${kind} ${isSingle ? "single" : ""} ${tint === null ? "" : "tinted"}`, style };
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
  const squares = [...new Set(cells)].map((cell) => `M${cell % columns} ${Math.floor(cell / columns)}h1v1h-1z`);
  if (squares.length) svg.querySelector(".thin")?.before(shape("path", { class: kind, d: squares.join("") }));
}

/** Adds a cross on the edge between the halves of each domino that is ruled out.
 * @type {(svg: SVGElement, columns: number, dominoes: [Half, Half][]) => void} */
export function drawCrossings(svg, columns, dominoes) {
  const crosses = dominoes.map(([[a], [b]]) => {
    const [x, y] = [
      ((a % columns) + (b % columns) + 1) / 2,
      (Math.floor(a / columns) + Math.floor(b / columns) + 1) / 2,
    ];
    return `M${x - 0.11} ${y - 0.11}l0.22 0.22m0 -0.22l-0.22 0.22`;
  });
  if (crosses.length) svg.append(shape("path", { class: "crosses", d: [...new Set(crosses)].join("") }));
}
