// The dialogue that makes or opens a puzzle.

/** @import { Game } from "../protocol.js" */
import { find, isReplaced, onChoice, onClick, onFile } from "#dom";
import { Engine } from "#engine";
import { Message } from "#message";

const engine = new Engine();
const message = new Message("chooser-message");
const dialog = find("chooser", HTMLDialogElement);
const text = find("puzzle-text", HTMLTextAreaElement);
const number = find("puzzle-number", HTMLInputElement);

/** @type {(engine: Engine, grade: string) => Promise<Game>} */
export const generate = (engine, grade) => engine.ask("generate", { grade, seed: Math.floor(Math.random() * 2 ** 50) });

/** Sets the dialogue up. `play` gets each puzzle that is chosen, and what there is to say of it.
 * @param {(game: Game, remark: string) => void} play */
export function offerPuzzles(play) {
  /** @type {(doing: string, work: () => Promise<Game>) => Promise<void>} */
  async function choose(doing, work) {
    const game = await message.during(doing, engine, work);
    if (!game) return;
    dialog.close();
    play(
      game,
      game.among > 1 ? `This is puzzle ${number.value} of the ${game.among} in the file. “New…” has the others.` : "",
    );
  }
  const linked = () => /#play=(\S+)/.exec(text.value)?.[1];
  const open = () =>
    engine.ask("open", { text: linked() ?? text.value, number: number.valueAsNumber, is_link: Boolean(linked()) });

  onClick("new", () => dialog.showModal());
  onClick("close", () => dialog.close());
  addEventListener("hashchange", () => dialog.close());
  dialog.onclose = () => {
    engine.stop();
    message.clear();
  };
  // The number outlasts a correction, but not another file.
  let before = "";
  text.oninput = () => {
    if (isReplaced(before, text.value)) number.value = "1";
    before = text.value;
  };
  onChoice("grades", (grade) => choose("Making a puzzle…", () => generate(engine, grade)));
  onClick("load", () => number.reportValidity() && choose("Solving it first…", open));
  onFile("puzzle-file", (file) =>
    choose("Solving it first…", async () => {
      [text.value, number.value] = [await engine.read(file), "1"];
      before = text.value;
      return open();
    }),
  );
}
