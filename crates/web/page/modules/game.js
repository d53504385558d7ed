// One game of Su-domino-ku on the screen. The engine says what clashes, what is wrong and what comes next.

/** @import { Entries, Game, Remark, Review } from "../protocol.js" */
/** @import { Highlights } from "#grid" */
/** @typedef {"pencil" | "join"} Mode */
import { counted, find, make, sentence } from "#dom";
import { Engine } from "#engine";
import { Grid } from "#grid";
import { offerHint } from "#hint";
import { SteadyMessage } from "#message";
import { Sheet } from "#sheet";
import { drawTray, reserveTray } from "#tray";

/** The engine for what may take long, and be stopped. */
export const thinker = new Engine();
/** The engine that is always free to look at an entry. */
const referee = new Engine();
export const message = new SteadyMessage("play-message");
const section = find("play", HTMLElement);

/** The game that is on the screen. @type {GameInPlay | undefined} */
export let inPlay;

/** Puts a game on the screen, in place of any other. @param {Game} game */
export function begin(game) {
  inPlay = new GameInPlay(game);
  return inPlay;
}

export class GameInPlay {
  /** @type {Highlights} */
  #highlights = { clash: [], wrong: [], hint: [], reason: [], ruledOut: [] };
  /** @type {Mode | undefined} */
  #mode;
  #isSaved = false;

  /** @param {Game} game */
  constructor(game) {
    this.sheet = new Sheet(game);
    this.grid = new Grid(this.sheet, (from, to, isDrag) => this.move(from, to, isDrag));

    const digits = Array.from({ length: game.size }, (_, at) => at + 1);
    find("pad", HTMLElement).replaceChildren(
      ...digits.map((digit) => make("button", { onclick: () => this.type(digit, false) }, String(digit))),
      make("button", { className: "word", title: "Backspace", onclick: () => this.erase() }, "Erase"),
    );
    find("grade", HTMLElement).textContent = game.grade ?? "several solutions";
    reserveTray(game);
    section.classList.add("ready");

    this.#save();
    this.#changed();
  }

  /** @param {(sheet: Sheet) => void} change */
  edit(change) {
    const before = this.sheet.now;
    change(this.sheet);
    if (this.sheet.now === before) return;
    this.#save();
    this.#changed();
  }

  /** Takes up what another tab has saved. It saves nothing, as that could overwrite what has been typed there since. */
  followOtherTab() {
    const before = this.sheet.now;
    if (this.#isSaved) this.sheet.load();
    if (this.sheet.now !== before) this.#changed();
  }

  #save() {
    this.#isSaved = this.sheet.save();
    find("unsaved", HTMLElement).hidden = this.#isSaved;
  }

  /** Selects a cell. It joins that to the cell before if `joins` is set, or "Join" is on.
   * @type {(from: number, to: number, joins: boolean) => void} */
  move(from, to, joins) {
    this.grid.selected = to;
    if ((joins || this.#mode === "join") && this.grid.areNeighbours(from, to)) {
      this.#leaveJoin();
      if (this.sheet.isGiven(from) || this.sheet.isGiven(to)) message.say("plain", "A given cell cannot be joined.");
      else this.edit((sheet) => sheet.join(from, to));
    }
    this.#draw();
    this.grid.focus();
  }

  /** @type {(digit: number, isMark: boolean) => void} */
  type(digit, isMark) {
    const cell = this.grid.selected;
    if (!isMark && this.#mode !== "pencil") {
      this.edit((sheet) => sheet.enter(cell, digit));
    } else if (!this.sheet.now.digits[cell]) {
      this.edit((sheet) => sheet.pencil(cell, digit));
    } else if (!this.sheet.isGiven(cell)) {
      message.say("plain", "This cell has a digit: erase it to make pencil marks.");
    }
  }

  erase() {
    this.edit((sheet) => sheet.erase(this.grid.selected));
  }

  /** @param {Mode} mode */
  toggle(mode) {
    if (mode === "join" || this.#mode === "join") this.#hush();
    this.#mode = this.#mode === mode ? undefined : mode;
    if (this.#mode === "join") message.say("plain", "Now choose the neighbour to join this cell to.");
    this.#draw();
  }

  leaveMode() {
    if (this.#mode) this.toggle(this.#mode);
  }

  #leaveJoin() {
    if (this.#mode === "join") this.leaveMode();
  }

  /** @param {"hint" | "check"} ask */
  async advise(ask) {
    // The advice takes the place of the message that asks for a neighbour.
    this.#leaveJoin();
    if (!this.sheet.game.grade) {
      const why = "This puzzle has several solutions, so no entry is sure to be right or wrong. Clashes show in red.";
      message.say("plain", why);
      return;
    }

    const advice = await message.during("Thinking…", thinker, () => thinker.ask(ask, this.#position()));
    if (!advice) return;
    this.#hush();
    if (advice.entries) this.#showHint(advice.remarks, advice.entries);
    else this.#showMistakes(advice.remarks);
    message.bringIntoView();
  }

  /** @type {(steps: Remark[], entries: Entries) => void} */
  #showHint(steps, entries) {
    /** @param {Remark} step */
    const mark = (step) => {
      this.#highlights.hint = step.cells;
      this.#highlights.reason = step.grounds;
      this.#highlights.ruledOut = step.ruled_out;
      this.#draw();
    };
    const follow = () => {
      this.edit((sheet) => sheet.write(entries));
      this.grid.focus();
    };
    offerHint(message, steps, mark, follow);
  }

  /** @param {Remark[]} mistakes */
  #showMistakes(mistakes) {
    this.#highlights.wrong = mistakes.flatMap(({ cells }) => cells);
    this.#draw();
    if (mistakes.length > 0) {
      const title = make("strong", {}, counted(mistakes.length, "mistake"));
      message.say("bad", title, ...mistakes.map(({ text }) => sentence(text)));
    } else {
      const hasBlanks = this.sheet.now.digits.includes(0);
      message.say("good", hasBlanks ? "No mistakes so far." : "Every digit is right.");
    }
  }

  #position() {
    const { game, now } = this.sheet;
    return { puzzle: game.puzzle, solution: game.solution, entries: now };
  }

  /** Takes back what was said, and the marks that went with it. */
  #hush() {
    message.clear();
    this.#highlights = { clash: this.#highlights.clash, wrong: [], hint: [], reason: [], ruledOut: [] };
  }

  #changed() {
    thinker.stop();
    this.#hush();
    if (this.#mode === "join") this.#mode = undefined;
    this.#draw();

    const reviewed = this.sheet.now;
    referee.ask("review", this.#position()).then(
      (review) => {
        if (inPlay === this && this.sheet.now === reviewed) this.#showReview(review);
      },
      (error) => message.fail(error),
    );
  }

  /** @param {Review} review */
  #showReview(review) {
    this.#highlights.clash = review.clashes;
    this.#draw();
    drawTray(this.sheet.game, review);
    section.classList.toggle("solved", review.solved);

    if (review.solved) {
      const title = make("strong", { className: "finish" }, this.sheet.now.isRevealed ? "Solution" : "Solved!");
      const chooseAnother = () => find("new", HTMLElement).click();
      message.say("good", title, make("button", { className: "main", onclick: chooseAnother }, "Play another"));
      message.bringIntoView();
    } else if (review.full) {
      message.say("bad", "Every cell has a digit, but something is wrong.");
    }
  }

  #draw() {
    this.grid.draw(this.#highlights);
    for (const mode of ["pencil", "join"]) find(mode, HTMLElement).ariaPressed = String(this.#mode === mode);
    section.classList.toggle("pencilling", this.#mode === "pencil");
    find("undo", HTMLButtonElement).disabled = this.sheet.past.length === 0;
    find("redo", HTMLButtonElement).disabled = this.sheet.future.length === 0;
  }
}
