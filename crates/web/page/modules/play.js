// Play: a game of Su-domino-ku. The engine says what clashes, what is wrong and what comes next.

/** @import { Advice, Game, Review } from "../protocol.js" */
import { generate, offerPuzzles } from "#chooser";
import { counted, find, holding, make, onClick, sentence } from "#dom";
import { Engine } from "#engine";
import { ARROWS, Grid } from "#grid";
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
  #highlights = { clash: [], wrong: [], hint: [] };
  /** @type {"pencil" | "join" | undefined} */
  #mode;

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
    this.sheet.load();
    if (this.sheet.now !== before) this.#changed();
  }

  #save() {
    find("unsaved", HTMLElement).hidden = this.sheet.save();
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
    this.edit((sheet) => sheet[isMark || this.#mode === "pencil" ? "pencil" : "enter"](this.grid.selected, digit));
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
    const { lines, cells, entries } = advice;
    Object.assign(this.#highlights, entries ? { hint: cells, wrong: [] } : { hint: [], wrong: cells });
    if (entries) this.#offer(advice, entries);
    else if (lines.length)
      message.say("bad", make("strong", {}, counted(lines.length, "mistake")), ...lines.map(sentence));
    else message.say("good", this.sheet.now.digits.includes(0) ? "No mistakes so far." : "Every digit is right.");
    this.#draw();
    message.bringIntoView();
  }

  /** @type {(hint: Advice, entries: import("../protocol.js").Entries) => void} */
  #offer({ lines }, entries) {
    const earlier = lines.slice(0, -1).map((line) => make("li", {}, sentence(line)));
    const summary = make("summary", {}, `After ${counted(earlier.length, "step")} of ruling out`);
    const follow = () => {
      this.edit((sheet) => sheet.write(entries));
      this.grid.focus();
    };
    message.say(
      "plain",
      ...(earlier.length ? [make("details", {}, summary, make("ol", {}, ...earlier))] : []),
      sentence(lines.at(-1) ?? ""),
      make("button", { id: "follow", title: "F", onclick: follow }, "Fill it in"),
    );
  }

  #position() {
    const { game, now } = this.sheet;
    return { puzzle: game.puzzle, solution: game.solution, entries: now };
  }

  /** Takes back what was said, and the cells that it showed. */
  #hush() {
    message.clear();
    Object.assign(this.#highlights, { wrong: [], hint: [] });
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
      text ? thinker.ask("open", { text, number: 1 }) : generate(thinker, "easy"),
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

// Another tab may be playing the same puzzle.
addEventListener("storage", () => table?.follow());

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
  if (step) return () => table.move(grid.selected, grid.beside(grid.selected, step), shiftKey);
  if (key === "Escape") return () => table.leaveMode();
  if (["Backspace", "Delete", "0"].includes(key)) return () => table.erase();
  // On some keyboards a digit itself needs Shift.
  if (/^[1-9]$/.test(key)) return () => table.type(Number(key), false);
  if (/^Digit[1-9]$/.test(code)) return () => table.type(Number(code.at(-1)), true);
  return press({ p: "pencil", j: "join", h: "hint", f: "follow", c: "check" }[letter]);
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || find("chooser", HTMLDialogElement).open;
  const action = table && !section.hidden && !isTyping ? command(table, event) : undefined;
  if (!action) return;
  event.preventDefault();
  action();
});
