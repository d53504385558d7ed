// Play: a game of Su-domino-ku. The engine says what clashes, what is wrong and what comes next.

/** @import { Game, Remark, Review } from "../protocol.js" */
import { generate, offerPuzzles } from "#chooser";
import { counted, find, holding, make, onClick, sentence } from "#dom";
import { Engine } from "#engine";
import { ARROWS, Grid } from "#grid";
import { offerHint } from "#hint";
import { Message } from "#message";
import { Sheet, latestPuzzle } from "#sheet";

/** One engine for what may take long and be stopped, and one that is always free to look at an entry. */
const [thinker, referee] = [new Engine(), new Engine()];
const message = new Message("play-message");
const section = find("play", HTMLElement);

/** @type {Table | undefined} */
let table;
/** The latest address that is being opened. @type {object | undefined} */
let entering;

/** A game in play. */
class Table {
  /** @type {import("#grid").Highlights} */
  #highlights = { clash: [], wrong: [], hint: [], ruledOut: [] };
  /** @type {"pencil" | "join" | undefined} */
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

  /** Follows another tab. Saving that again could overwrite what has been typed there since. */
  follow() {
    const before = this.sheet.now;
    if (this.#isSaved) this.sheet.load();
    if (this.sheet.now !== before) this.#changed();
  }

  #save() {
    find("unsaved", HTMLElement).hidden = this.#isSaved = this.sheet.save();
  }

  /** @type {(from: number, to: number, joins: boolean) => void} */
  move(from, to, joins) {
    this.grid.selected = to;
    if ((joins || this.#mode === "join") && this.grid.areNeighbours(from, to)) {
      if (this.#mode === "join") this.toggle("join");
      if (this.sheet.isGiven(from) || this.sheet.isGiven(to)) message.say("plain", "A given cell cannot be joined.");
      else this.edit((sheet) => sheet.join(from, to));
    }
    this.#draw();
    this.grid.focus();
  }

  /** @type {(digit: number, isMark: boolean) => void} */
  type(digit, isMark) {
    const cell = this.grid.selected;
    const way = isMark || this.#mode === "pencil" ? "pencil" : "enter";
    if (way === "enter" || !this.sheet.now.digits[cell]) this.edit((sheet) => sheet[way](cell, digit));
    else if (!this.sheet.isGiven(cell)) message.say("plain", "This cell has a digit: erase it to make pencil marks.");
  }

  erase() {
    this.edit((sheet) => sheet.erase(this.grid.selected));
  }

  /** @param {"pencil" | "join"} mode */
  toggle(mode) {
    if (mode === "join" || this.#mode === "join") this.#hush();
    this.#mode = this.#mode === mode ? undefined : mode;
    if (this.#mode === "join") message.say("plain", "Now choose the neighbour to join this cell to.");
    this.#draw();
  }

  leaveMode() {
    if (this.#mode) this.toggle(this.#mode);
  }

  /** @param {"hint" | "check"} ask */
  async advise(ask) {
    if (!this.sheet.game.grade) {
      return message.say(
        "plain",
        "This puzzle has several solutions, so no entry is sure to be right or wrong. Clashes show in red.",
      );
    }
    const advice = await message.during("Thinking…", thinker, () => thinker.ask(ask, this.#position()));
    if (!advice) return;
    const { remarks, entries } = advice;
    this.#hush();
    if (entries) {
      const follow = () => {
        this.edit((sheet) => sheet.write(entries));
        this.grid.focus();
      };
      return offerHint(message, remarks, (remark) => this.#mark(remark), follow);
    }
    this.#highlights.wrong = remarks.flatMap(({ cells }) => cells);
    const [title, lines] = [counted(remarks.length, "mistake"), remarks.map(({ text }) => sentence(text))];
    if (remarks.length) message.say("bad", make("strong", {}, title), ...lines);
    else message.say("good", this.sheet.now.digits.includes(0) ? "No mistakes so far." : "Every digit is right.");
    this.#draw();
    message.bringIntoView();
  }

  /** @param {Remark} remark */
  #mark({ cells, ruled_out }) {
    Object.assign(this.#highlights, { hint: cells, ruledOut: ruled_out });
    this.#draw();
    message.bringIntoView();
  }

  #position() {
    const { game, now } = this.sheet;
    return { puzzle: game.puzzle, solution: game.solution, entries: now };
  }

  /** Takes back what was said, and the cells that it showed. */
  #hush() {
    message.clear();
    Object.assign(this.#highlights, { wrong: [], hint: [], ruledOut: [] });
  }

  #changed() {
    const { now } = this.sheet;
    thinker.stop();
    this.#hush();
    if (this.#mode === "join") this.#mode = undefined;
    this.#draw();
    referee.ask("review", this.#position()).then(
      (review) => table === this && this.sheet.now === now && this.#reviewed(review),
      (error) => message.fail(error),
    );
  }

  /** @param {Review} review */
  #reviewed({ clashes, laid, full, solved }) {
    this.#highlights.clash = clashes;
    this.#draw();
    const tiles = this.sheet.game.pairs.map((pair, at) => {
      const states = holding({ laid: laid[at], twice: (laid[at] ?? 0) > 1 });
      const halves = pair.map((digit) => make("span", { ariaHidden: "true" }, String(digit)));
      return make(
        "li",
        { className: states.join(" "), ariaLabel: `${pair.join("-")}, ${states.join(" ") || "left"}` },
        ...halves,
      );
    });
    find("pairs", HTMLElement).replaceChildren(...tiles);
    const left = laid.filter((times) => !times).length;
    find("left", HTMLElement).textContent = `Dominoes ${solved && left ? "not joined" : "left"}: ${left}`;
    section.classList.toggle("solved", solved);
    if (solved) {
      const another = make(
        "button",
        { className: "main", onclick: () => find("new", HTMLElement).click() },
        "Play another",
      );
      const words = this.sheet.now.isRevealed ? "Solution" : "Solved!";
      message.say("good", make("strong", { className: "finish" }, words), another);
      message.bringIntoView();
    } else if (full) {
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

/** The puzzle in play, or else the latest that was. @type {() => string | undefined} */
export const currentPuzzle = () => table?.sheet.game.puzzle ?? latestPuzzle();

/** Shows the puzzle of a link; without one, the latest game or a new one. @param {string} linked */
export async function enter(linked) {
  const [text, own] = [linked || currentPuzzle(), (entering = {})];
  thinker.stop();
  if (!table || text !== table.sheet.game.puzzle) {
    const game = await message.during(text ? "Opening the puzzle…" : "Making a puzzle…", thinker, () =>
      text ? thinker.ask("open", { text, number: 1, is_link: true }) : generate(thinker, "easy"),
    );
    if (entering !== own) return;
    if (game) table = new Table(game);
  }
  if (table && !section.hidden) history.replaceState(null, "", `#play=${currentPuzzle()}`);
}

offerPuzzles((game, remark) => {
  table = new Table(game);
  history.pushState(null, "", `#play=${game.puzzle}`);
  if (remark) message.say("plain", remark);
  table.grid.focus();
});

// Another tab may be playing the same puzzle. For a page from disk, WebKit does not say when that saves.
for (const event of ["storage", "focus"]) addEventListener(event, () => table?.follow());

for (const way of /** @type {const} */ (["undo", "redo"])) {
  const button = onClick(way, () => {
    table?.edit((sheet) => sheet[way]());
    if (button.disabled) table?.grid.focus();
  });
}
onClick("pencil", () => table?.toggle("pencil"));
onClick("join", () => table?.toggle("join"));
onClick("hint", () => table?.advise("hint"));
onClick("check", () => table?.advise("check"));
onClick("reveal", () => table?.edit((sheet) => sheet.write({ ...sheet.game.solution, isRevealed: true })));
onClick("restart", () => table?.edit((sheet) => sheet.write(sheet.clean(sheet.game.givens))));
onClick("print", () => print());
onClick("share", async () => {
  const link = make("input", {
    value: new URL(`#play=${currentPuzzle()}`, location.href).href,
    readOnly: true,
    ariaLabel: "Link",
  });
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  message.say("plain", `${isCopied ? "Copied. " : ""}This link opens the puzzle, without your entries:`, link);
  link.select();
  message.bringIntoView();
});

/** What a key does, if anything. @type {(table: Table, event: KeyboardEvent) => (() => void) | undefined} */
function command(table, { key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  /** @type {(id: string | undefined) => (() => void) | undefined} */
  const press = (id) => (id ? () => document.getElementById(id)?.click() : undefined);
  const [letter, step, { grid }] = [key.toLowerCase(), ARROWS[key], table];
  if (altKey) return undefined;
  if (ctrlKey || metaKey) return press({ z: shiftKey ? "redo" : "undo", y: "redo" }[letter]);
  /** What is done to the selected cell is seen. @type {(action: () => void) => () => void} */
  const atCell = (action) => () => {
    action();
    grid.reveal();
  };
  if (step) return atCell(() => table.move(grid.selected, grid.beside(grid.selected, step), shiftKey));
  if (key === "Escape") return () => table.leaveMode();
  if (["Backspace", "Delete", "0"].includes(key)) return atCell(() => table.erase());
  // On some keyboards a digit itself needs Shift.
  if (/^[1-9]$/.test(key)) return atCell(() => table.type(Number(key), false));
  if (/^Digit[1-9]$/.test(code)) return atCell(() => table.type(Number(code.at(-1)), true));
  return press({ p: "pencil", j: "join", h: "hint", n: "next", b: "previous", f: "follow", c: "check" }[letter]);
}

document.addEventListener("keydown", (event) => {
  const action =
    table && !section.hidden && !find("chooser", HTMLDialogElement).open ? command(table, event) : undefined;
  if (!action) return;
  event.preventDefault();
  action();
});
