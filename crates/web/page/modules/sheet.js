// What a player has written on one puzzle, with its history. It is kept in the browser's storage.

/** @import { Entries, Game } from "../protocol.js" */
/** @import { Writing } from "#games" */
import { saveGame, savedGames } from "#games";

const STEPS_KEPT = 100;

/** @type {(entries: Entries) => Writing} */
const withoutMarks = (entries) => ({ ...entries, marks: entries.digits.map(() => []) });

/** A text that is the same for two writings just if they look the same. @type {(writing: Writing) => string} */
const appearance = ({ digits, joins, marks }) => JSON.stringify([digits, joins, marks]);

export class Sheet {
  /** @type {Writing[]} */
  past = [];
  /** @type {Writing[]} */
  future = [];

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.now = withoutMarks(game.givens);
    this.load();
  }

  /** Takes up what is stored for this puzzle. `now` stays the same object if it says the same. */
  load() {
    const saved = savedGames().find(({ puzzle }) => puzzle === this.game.puzzle);
    if (!saved) return;
    this.past = saved.past;
    this.future = saved.future;
    if (JSON.stringify(saved.now) !== JSON.stringify(this.now)) this.now = saved.now;
  }

  /** Tells whether the browser has let it. */
  save() {
    return saveGame({
      puzzle: this.game.puzzle,
      past: this.past.slice(-STEPS_KEPT),
      now: this.now,
      future: this.future.slice(-STEPS_KEPT),
    });
  }

  /** @param {number} cell */
  isGiven(cell) {
    return this.game.givens.digits[cell] !== 0;
  }

  /** The cell that this one is joined to, if any. @param {number} cell */
  partner(cell) {
    return this.now.joins.find((join) => join.includes(cell))?.find((other) => other !== cell);
  }

  /** Makes a change that can be undone. @param {Partial<Writing>} change */
  write(change) {
    const next = { ...this.now, isRevealed: false, ...change };
    if (appearance(next) === appearance(this.now)) return;
    this.past.push(this.now);
    this.now = next;
    this.future = [];
  }

  restart() {
    this.write(withoutMarks(this.game.givens));
  }

  reveal() {
    this.write({ ...this.game.solution, isRevealed: true });
  }

  /** The same digit again takes it out. @type {(cell: number, digit: number) => void} */
  enter(cell, digit) {
    if (this.isGiven(cell)) return;
    const { digits } = this.now;
    this.write({ digits: digits.with(cell, digits[cell] === digit ? 0 : digit) });
  }

  /** The same mark again takes it out. @type {(cell: number, digit: number) => void} */
  pencil(cell, digit) {
    const { digits, marks } = this.now;
    if (digits[cell]) return;
    const old = marks[cell] ?? [];
    const toggled = old.includes(digit) ? old.filter((mark) => mark !== digit) : [...old, digit].sort();
    this.write({ marks: marks.with(cell, toggled) });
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
