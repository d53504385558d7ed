// A lane shows one search at any step, from frames that its engine films ahead.

/** @import { Film, Frame, Reel, Subject } from "../protocol.js" */
/** @import { Engine } from "#engine" */
import { counted, holding, make, sentence } from "#dom";
import { drawBoard, shape } from "#drawing";

/** @typedef {{ element: HTMLElement, show(step: number, stride: number): Promise<Frame<object>> }} Lane */

/** Every request searches from the start, so it films as far again as it has come, within these bounds. */
const LEAST_STEPS = 1e6;
const MOST_FRAMES = 200;

/**
 * @template Scene, View
 * @param {string} title
 * @param {Element} picture
 * @param {(reel: Reel) => Promise<Film<Scene, View>>} shoot
 * @param {(scene: Scene, frame: Frame<View>) => string} draw gives the tally
 * @returns {Lane}
 */
function lane(title, picture, shoot, draw) {
  const [tally, note] = [make("span", { className: "tally" }), make("p", { className: "note" })];
  const element = make("article", { ariaLabel: title }, make("h3", {}, title, tally), picture, note);
  /** @type {Film<Scene, View> | undefined} */
  let film;
  return {
    element,
    async show(step, stride) {
      const filmed = () => film?.frames.find((frame) => (frame.last ? frame.step <= step : frame.step === step));
      const count = Math.min(MOST_FRAMES, Math.ceil(Math.max(step, LEAST_STEPS) / stride));
      if (!film || !filmed()) {
        element.ariaBusy = "true";
        film = await shoot({ from: step, stride, count }).finally(() => (element.ariaBusy = null));
      }
      const frame = filmed();
      if (!frame) throw new Error(`the film has no step ${step}`);
      [tally.textContent, note.textContent] = [draw(film.scene, frame), frame.note && sentence(frame.note)];
      element.classList.toggle("ended", frame.last);
      return frame;
    },
  };
}

/** @type {(engine: Engine, subject: Subject, textbook: boolean) => Lane} */
export function boardLane(engine, subject, textbook) {
  const svg = shape("svg", { class: "board", role: "img" });
  return lane(
    textbook ? "Backtracking" : "Dancing Links",
    svg,
    (reel) => engine.ask("race", { subject, textbook, reel }),
    (scene, { pieces, step, last }) => {
      drawBoard(svg, scene, pieces, last ? undefined : pieces.at(-1));
      svg.ariaLabel = `A board with ${counted(pieces.length, "piece")} laid`;
      return counted(step, "node");
    },
  );
}

/** @type {(engine: Engine, text: string) => Lane} */
export function matrixLane(engine, text) {
  const table = make("table", { className: "matrix" });
  return lane(
    "Dancing Links",
    make("div", { className: "scroller", tabIndex: 0 }, table),
    (reel) => engine.ask("matrix", { text, reel }),
    ({ items, options }, { covered, hidden, chosen, item, options: touched, nodes, solutions }) => {
      /** @type {(conditions: Record<string, unknown>) => { className: string }} */
      const classed = (conditions) => ({ className: holding(conditions).join(" ") });
      /** @type {(at: number) => { className: string }} */
      const column = (at) => classed({ covered: covered[at], focus: at === item, secondary: !items[at]?.primary });
      /** @type {(at: number) => number} */
      const left = (at) =>
        options.filter((row, option) => row[at] !== null && !hidden[option] && !chosen[option]).length;
      const heads = items.map(({ name }, at) =>
        make(
          "th",
          { ...column(at), scope: "col", ariaLabel: covered[at] ? `${name}, covered` : null },
          make("span", {}, name),
        ),
      );
      const rows = options.map((row, option) => {
        const states = classed({
          gone: hidden[option] && !chosen[option],
          chosen: chosen[option],
          focus: touched.includes(option),
        });
        const cells = row.map((colour, at) =>
          make("td", column(at), colour === null ? "" : make("span", {}, colour || "1")),
        );
        const state = chosen[option] ? ", chosen" : hidden[option] ? ", hidden" : "";
        return make(
          "tr",
          states,
          make("th", { scope: "row", ariaLabel: `option ${option}${state}` }, String(option)),
          ...cells,
        );
      });
      const totals = items.map((_, at) => make("td", column(at), covered[at] ? "" : String(left(at))));
      table.replaceChildren(
        make("thead", {}, make("tr", {}, make("td"), ...heads)),
        make("tbody", {}, ...rows),
        make("tfoot", {}, make("tr", {}, make("th", { scope: "row" }, "left"), ...totals)),
      );
      return `${counted(nodes, "node")}, ${counted(solutions, "solution")}`;
    },
  );
}
