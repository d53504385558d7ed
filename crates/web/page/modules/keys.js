// What the keys do in Play.

/** @import { GameInPlay } from "#game" */
import { ARROWS } from "#grid";

/** The id of the button that each letter presses. @type {Record<string, string>} */
const BUTTONS = { p: "pencil", j: "join", h: "hint", n: "next", b: "previous", f: "follow", c: "check" };

/** The id of the button that a key stands for, if any. @param {KeyboardEvent} event */
function buttonOf({ key, shiftKey, ctrlKey, metaKey }) {
  const letter = key.toLowerCase();
  if (!ctrlKey && !metaKey) return BUTTONS[letter];
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" ? "redo" : undefined;
}

/** Does what a key does to the selected cell, and tells whether it is such a key.
 * @type {(game: GameInPlay, event: KeyboardEvent) => boolean} */
function actOnCell(game, { key, code, shiftKey }) {
  const { grid } = game;
  const step = ARROWS[key];
  if (step) {
    game.move(grid.selected, grid.beside(grid.selected, step), shiftKey);
  } else if (["Backspace", "Delete", "0"].includes(key)) {
    game.erase();
  } else if (/^[1-9]$/.test(key)) {
    // On some keyboards a digit itself needs Shift, so Shift alone does not make a pencil mark.
    game.type(Number(key), false);
  } else if (/^Digit[1-9]$/.test(code)) {
    game.type(Number(code.at(-1)), true);
  } else {
    return false;
  }
  return true;
}

/** Does what a key does, and tells whether it is one of the game's.
 * @type {(game: GameInPlay, event: KeyboardEvent) => boolean} */
export function obeyKey(game, event) {
  if (event.altKey) return false;

  if (!event.ctrlKey && !event.metaKey) {
    if (event.key === "Escape") {
      game.leaveMode();
      return true;
    }
    const hasActed = actOnCell(game, event);
    if (hasActed) {
      game.grid.reveal();
      return true;
    }
  }

  const button = buttonOf(event);
  if (!button) return false;
  document.getElementById(button)?.click();
  return true;
}
