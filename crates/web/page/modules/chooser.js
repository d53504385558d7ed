// The dialogue that makes a puzzle, opens one, or goes back to a game that the browser has kept.

/** @import { Game } from "../protocol.js" */
/** @import { Writing } from "#games" */
/** @typedef {(game: Game, remark: string) => void} Play takes a puzzle that is chosen, and what there is to say of it */
import { find, isReplaced, make, onChoice, onClick, onFile } from "#dom";
import { drawBoard, shape } from "#drawing";
import { Engine } from "#engine";
import { isBegun, savedGames } from "#games";
import { linkedPuzzle } from "#link";
import { Message } from "#message";

const SEEDS = 2 ** 50;

const engine = new Engine();
const message = new Message("chooser-message");
const dialog = find("chooser", HTMLDialogElement);
const text = find("puzzle-text", HTMLTextAreaElement);
const number = find("puzzle-number", HTMLInputElement);

/** @type {(engine: Engine, grade: string) => Promise<Game>} */
export const generate = (engine, grade) => engine.ask("generate", { grade, seed: Math.floor(Math.random() * SEEDS) });

/** @type {(engine: Engine, puzzle: string) => Promise<Game>} */
export const openLinked = (engine, puzzle) => engine.ask("open", { text: puzzle, number: 1, is_link: true });

/** Opens what stands in the box: a link, or the text of some puzzles. */
function openText() {
  const linked = linkedPuzzle(text.value);
  return engine.ask("open", { text: linked ?? text.value, number: number.valueAsNumber, is_link: Boolean(linked) });
}

/** A small picture of a board, by which a player can tell one game from another. @param {Writing} writing */
function thumbnail({ digits, joins }) {
  const size = Math.sqrt(digits.length);
  const joined = joins.flat();
  const singles = [...digits.keys()].filter((cell) => digits[cell] && !joined.includes(cell));
  const pieces = [...joins, ...singles.map((cell) => [cell])].map((cells) => ({
    cells,
    marks: cells.map((cell) => String(digits[cell] || "")),
    tint: null,
  }));
  const svg = shape("svg", { class: "board", "aria-hidden": "true" });
  drawBoard(svg, { rows: size, columns: size, box: Math.sqrt(size), givens: [] }, pieces);
  return svg;
}

/** Lists the games that have been begun, with a button for each. @param {(puzzle: string) => unknown} resume */
function listGames(resume) {
  const games = savedGames().filter(isBegun);
  const buttons = games.map(({ puzzle, now }) => {
    const filled = now.digits.filter((digit) => digit !== 0).length;
    const words = `${filled} of ${now.digits.length}`;
    return make("button", { ariaLabel: `${words} digits`, onclick: () => resume(puzzle) }, thumbnail(now), words);
  });
  find("games", HTMLElement).replaceChildren(...buttons);
  find("earlier", HTMLElement).hidden = games.length === 0;
}

/** Sets the dialogue up. @param {Play} play */
export function offerPuzzles(play) {
  /** @type {(doing: string, work: () => Promise<Game>) => Promise<void>} */
  async function choose(doing, work) {
    const game = await message.during(doing, engine, work);
    if (!game) return;
    dialog.close();
    const which = `This is puzzle ${number.value} of the ${game.among} in the file. “New…” has the others.`;
    play(game, game.among > 1 ? which : "");
  }

  onClick("new", () => {
    listGames((puzzle) => choose("Opening the game…", () => openLinked(engine, puzzle)));
    dialog.showModal();
  });
  onClick("close", () => dialog.close());
  addEventListener("hashchange", () => dialog.close());
  dialog.onclose = () => {
    engine.stop();
    message.clear();
  };

  // The number outlasts a correction, but not another file.
  let textBefore = "";
  text.oninput = () => {
    if (isReplaced(textBefore, text.value)) number.value = "1";
    textBefore = text.value;
  };

  onChoice("grades", (grade) => choose("Making a puzzle…", () => generate(engine, grade)));
  onClick("load", () => {
    if (number.reportValidity()) void choose("Solving it first…", openText);
  });
  onFile("puzzle-file", (file) =>
    choose("Solving it first…", async () => {
      text.value = await engine.read(file);
      number.value = "1";
      textBefore = text.value;
      return openText();
    }),
  );
}
