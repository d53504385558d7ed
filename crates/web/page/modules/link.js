// The link to a puzzle: `#play=`, then the contest's tokens with commas between them.

/** @type {(puzzle: string) => string} */
export const hashOf = (puzzle) => `#play=${puzzle}`;

/** The puzzle of the first link in a text, if there is one. A mail program may have escaped the link's commas, and
 * taken a full stop or a bracket after it for a part of it.
 * @type {(text: string) => string | undefined} */
export function linkedPuzzle(text) {
  const escaped = /#play(?:=|%3D)(\S+)/i.exec(text)?.[1];
  if (!escaped) return undefined;
  // Unlike `decodeURIComponent`, this takes a stray `%` as it is.
  const puzzle = new URLSearchParams(`play=${escaped}`).get("play") ?? "";
  return puzzle.replace(/(,[a-z\d]+)[^a-z\d]+$/i, "$1");
}
