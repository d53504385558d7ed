// The games that the browser keeps.

/** @import { Entries } from "../protocol.js" */
/** All that stands on a board. `marks` has the pencil marks of each cell.
 * @typedef {Entries & { marks: number[][], isRevealed?: boolean }} Writing */
/** @typedef {{ puzzle: string, past: Writing[], now: Writing, future: Writing[] }} SavedGame */

/** Holds a list of `SavedGame`, latest first. Another format must take another version, and read this one. */
const KEY = "dlx-games, version 1";
const GAMES_KEPT = 20;

/** @returns {SavedGame[]} */
export function savedGames() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return [...stored].filter((saved) => saved.puzzle && saved.now.marks);
  } catch {
    return [];
  }
}

/** @type {(saved: SavedGame) => boolean} */
export const isBegun = ({ past, future }) => past.length + future.length > 0;

/** Stores a game as the latest, and tells whether the browser has let it. @param {SavedGame} game */
export function saveGame(game) {
  const others = savedGames().filter((saved) => saved.puzzle !== game.puzzle && isBegun(saved));
  // A puzzle that was only looked at is kept while it is the latest, and takes no game's place.
  const room = isBegun(game) ? GAMES_KEPT : GAMES_KEPT + 1;
  try {
    localStorage.setItem(KEY, JSON.stringify([game, ...others].slice(0, room)));
    return true;
  } catch {
    return false;
  }
}
