// Play: which game is on the screen, and the buttons that act on it.

import { generate, offerPuzzles, openLinked } from "#chooser";
import { find, make, onClick } from "#dom";
import { begin, inPlay, message, thinker } from "#game";
import { savedGames } from "#games";
import { obeyKey } from "#keys";
import { hashOf } from "#link";

const section = find("play", HTMLElement);

/** Counts the calls of `enter`, so that each can tell whether a later one has overtaken it. */
let visits = 0;

/** The puzzle in play, or else the latest that was. @type {() => string | undefined} */
export const currentPuzzle = () => inPlay?.sheet.game.puzzle ?? savedGames()[0]?.puzzle;

/** Shows the puzzle of a link. Without one it shows the latest game, or else a new one.
 * @param {string | undefined} linked */
export async function enter(linked) {
  visits += 1;
  const visit = visits;
  const puzzle = linked || currentPuzzle();
  thinker.stop();

  if (!inPlay || puzzle !== inPlay.sheet.game.puzzle) {
    const game = puzzle
      ? await message.during("Opening the puzzle…", thinker, () => openLinked(thinker, puzzle))
      : await message.during("Making a puzzle…", thinker, () => generate(thinker, "easy"));
    if (visit !== visits) return;
    if (game) begin(game);
  }
  if (inPlay && !section.hidden) history.replaceState(null, "", hashOf(inPlay.sheet.game.puzzle));
}

/** Copies a text, and tells whether the browser has let it. @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function share() {
  const address = new URL(hashOf(currentPuzzle() ?? ""), location.href).href;
  const isCopied = await copy(address);
  const link = make("input", { value: address, readOnly: true, ariaLabel: "Link" });
  message.say("plain", `${isCopied ? "Copied. " : ""}This link opens the puzzle, without your entries:`, link);
  link.select();
  message.bringIntoView();
}

offerPuzzles((game, remark) => {
  const { grid } = begin(game);
  const hash = hashOf(game.puzzle);
  if (hash !== location.hash) history.pushState(null, "", hash);
  if (remark) message.say("plain", remark);
  grid.focus();
});

// Another tab may be playing the same puzzle. For a page from disk, WebKit does not say when that saves.
for (const event of ["storage", "focus"]) addEventListener(event, () => inPlay?.followOtherTab());

for (const way of /** @type {const} */ (["undo", "redo"])) {
  const button = onClick(way, () => {
    inPlay?.edit((sheet) => sheet[way]());
    if (button.disabled) inPlay?.grid.focus();
  });
}
onClick("pencil", () => inPlay?.toggle("pencil"));
onClick("join", () => inPlay?.toggle("join"));
onClick("hint", () => inPlay?.advise("hint"));
onClick("check", () => inPlay?.advise("check"));
onClick("reveal", () => inPlay?.edit((sheet) => sheet.reveal()));
onClick("restart", () => inPlay?.edit((sheet) => sheet.restart()));
onClick("print", () => print());
onClick("share", share);

document.addEventListener("keydown", (event) => {
  if (!inPlay || section.hidden || find("chooser", HTMLDialogElement).open) return;
  const isObeyed = obeyKey(inPlay, event);
  if (isObeyed) event.preventDefault();
});
