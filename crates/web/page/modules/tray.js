// The tray beside the board, which shows the dominoes that are left.

/** @import { Game, Review } from "../protocol.js" */
import { find, holding, make } from "#dom";

/** @type {(pair: number[], timesLaid: number) => HTMLElement} */
function tile(pair, timesLaid) {
  const states = holding({ laid: timesLaid > 0, twice: timesLaid > 1 }).join(" ");
  const halves = pair.map((digit) => make("span", { ariaHidden: "true" }, String(digit)));
  return make("li", { className: states, ariaLabel: `${pair.join("-")}, ${states || "left"}` }, ...halves);
}

/** Gives the tray its full size before the first review comes, so that nothing below it moves then.
 * @param {Game} game */
export function reserveTray({ pairs }) {
  find("pairs", HTMLElement).replaceChildren(...pairs.map((pair) => tile(pair, 0)));
  find("left", HTMLElement).textContent = "Dominoes";
}

/** @type {(game: Game, review: Review) => void} */
export function drawTray({ pairs }, { laid, solved }) {
  const tiles = pairs.map((pair, at) => tile(pair, laid[at] ?? 0));
  find("pairs", HTMLElement).replaceChildren(...tiles);

  const left = laid.filter((times) => times === 0).length;
  const state = solved && left > 0 ? "not joined" : "left";
  find("left", HTMLElement).textContent = `Dominoes ${state}: ${left}`;
}
