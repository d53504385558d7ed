// What a player has written on one puzzle, with its history. It is kept in the browser's storage.

/** @import { Entries, Game } from "../protocol.js" */
/** @typedef {Entries & { marks: number[][], isRevealed?: boolean }} Writing */
/** @typedef {{ puzzle: string, past: Writing[], now: Writing, future: Writing[] }} Saved */

/** Holds a list of `Saved`, latest first. Another format must take another version, and read this one. */
const KEY = "dlx-games, version 1";
const GAMES_KEPT = 20;
const STEPS_KEPT = 100;

/** @returns {Saved[]} */
function savedGames() {
  try {
    return [...JSON.parse(localStorage.getItem(KEY) ?? "[]")].filter((saved) => saved.puzzle && saved.now.marks);
  } catch {
    return [];
  }
}

/** @type {(saved: Saved) => boolean} */
const isBegun = ({ past, future }) => past.length + future.length > 0;

/** @type {() => string | undefined} */
export const latestPuzzle = () => savedGames()[0]?.puzzle;

export class Sheet {
  /** @type {Writing[]} */
  past = [];
  /** @type {Writing[]} */
  future = [];

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.now = this.clean(game.givens);
    this.load();
  }

  /** Takes up what is stored for this puzzle. `now` stays the same object if it says the same. */
  load() {
    const saved = savedGames().find(({ puzzle }) => puzzle === this.game.puzzle);
    if (!saved) return;
    [this.past, this.future] = [saved.past, saved.future];
    if (JSON.stringify(saved.now) !== JSON.stringify(this.now)) this.now = saved.now;
  }

  /** Tells whether the browser has let it. */
  save() {
    const { puzzle } = this.game;
    const own = { puzzle, past: this.past.slice(-STEPS_KEPT), now: this.now, future: this.future.slice(-STEPS_KEPT) };
    // A puzzle that was only looked at is kept while it is the latest, and takes no game's place.
    const others = savedGames().filter((saved) => saved.puzzle !== puzzle && isBegun(saved));
    try {
      localStorage.setItem(KEY, JSON.stringify([own, ...others].slice(0, GAMES_KEPT + (isBegun(own) ? 0 : 1))));
      return true;
    } catch {
      return false;
    }
  }

  /** @type {(entries: Entries) => Writing} */
  clean(entries) {
    return { ...entries, marks: entries.digits.map(() => []) };
  }

  /** @param {number} cell */
  isGiven(cell) {
    return this.game.givens.digits[cell] !== 0;
  }

  /** @param {number} cell */
  partner(cell) {
    return this.now.joins.find((join) => join.includes(cell))?.find((other) => other !== cell);
  }

  /** @param {Partial<Writing>} change */
  write(change) {
    const next = { ...this.now, isRevealed: false, ...change };
    const [before, after] = [this.now, next].map(({ digits, joins, marks }) => JSON.stringify([digits, joins, marks]));
    if (before === after) return;
    this.past.push(this.now);
    [this.now, this.future] = [next, []];
  }

  /** The same digit again takes it out. @type {(cell: number, digit: number) => void} */
  enter(cell, digit) {
    if (!this.isGiven(cell))
      this.write({ digits: this.now.digits.with(cell, this.now.digits[cell] === digit ? 0 : digit) });
  }

  /** @type {(cell: number, digit: number) => void} */
  pencil(cell, digit) {
    const { digits, marks } = this.now;
    const old = marks[cell] ?? [];
    const toggled = old.includes(digit) ? old.filter((mark) => mark !== digit) : [...old, digit].sort();
    if (!digits[cell]) this.write({ marks: marks.with(cell, toggled) });
  }

  /** Takes out the digit, or else the pencil marks, or else the join. @param {number} cell */
  erase(cell) {
    const { digits, marks, joins } = this.now;
    if (this.isGiven(cell)) return;
    if (digits[cell]) this.write({ digits: digits.with(cell, 0) });
    else if (marks[cell]?.length) this.write({ marks: marks.with(cell, []) });
    else this.write({ joins: joins.filter((join) => !join.includes(cell)) });
  }

  /** Joins two cells in place of any joins that they had, or parts them. @type {(a: number, b: number) => void} */
  join(a, b) {
    const joins = this.now.joins.filter((join) => !join.includes(a) && !join.includes(b));
    if (this.partner(a) !== b) joins.push([Math.min(a, b), Math.max(a, b)]);
    this.write({ joins });
  }

  undo() {
    this.#move(this.past, this.future);
  }

  redo() {
    this.#move(this.future, this.past);
  }

  /** @type {(from: Writing[], to: Writing[]) => void} */
  #move(from, to) {
    const writing = from.pop();
    if (!writing) return;
    to.push(this.now);
    this.now = writing;
  }
}
