// Watch: one or two lanes, kept at the same step. Every control changes one state, and is drawn from it.

/** @import { BoardScene, BoardView, MatrixScene, MatrixView, Subject } from "../protocol.js" */
/** @typedef {{ subject: string, queens: string, rectangle: string, speed: string }} Choice by the id of its field */
/** @typedef {"still" | "running" | "ending"} Motion */
/** @typedef {Lane<BoardScene, BoardView> | Lane<MatrixScene, MatrixView>} AnyLane */
import { counted, find, make, onClick, setField } from "#dom";
import { drawBoard, drawMarks, shape } from "#drawing";
import { Engine, Stopped, carried } from "#engine";
import { drawExtract } from "#extract";
import { keep, recall } from "#kept";
import { Lane } from "#lane";
import { drawMatrix } from "#matrix";
import { Message } from "#message";
import { currentPuzzle } from "#play";

const FRAMES_A_SECOND = 30;
/** The keys of the `Choice`, and of the small problem once it has been edited. */
const [CHOICE, TYPED] = ["dlx-watch, version 1", "dlx-small-problem"];

const [links, textbook] = [new Engine(), new Engine()];
const message = new Message("watch-message");
const stage = find("lanes", HTMLElement);
const small = find("small", HTMLTextAreaElement);
const fields = {
  subject: find("subject", HTMLSelectElement),
  queens: find("queens", HTMLInputElement),
  rectangle: find("rectangle", HTMLSelectElement),
  speed: find("speed", HTMLInputElement),
};

const state = {
  /** @type {Choice} */
  choice: { subject: "example", queens: "12", rectangle: "6x10", speed: "1", ...JSON.parse(recall(CHOICE) ?? "{}") },
  /** The small problem, as it was last applied. */
  matrix: recall(TYPED) || (carried("menu.dlx") ?? ""),
  /** @type {Motion} */
  motion: "still",
  /** The step that is wanted. The lanes show an earlier one until they have filmed it. */
  step: 0,
};
/** @type {AnyLane[]} */
let lanes = [];
/** What those lanes search, as JSON. */
let searched = "";
/** The latest call of `follow`, to which any earlier one gives way. @type {object | undefined} */
let following;
/** A size that is being typed is no part of the state yet. */
let isTyping = false;

/** Steps a second: 1, 3, 10, 30 and so on. */
const rate = () => 10 ** Math.floor(Number(state.choice.speed) / 2) * (Number(state.choice.speed) % 2 ? 3 : 1);
const furthest = () => Math.max(0, ...lanes.map((lane) => lane.shown?.step ?? 0));
const isOver = () => lanes.every((lane) => lane.shown?.last);
/** Where a press of a button goes on from. */
const here = () => (state.motion === "still" ? state.step : furthest());

/** @returns {Subject | { kind: "matrix", text: string }} */
function subject() {
  const { subject, queens, rectangle } = state.choice;
  const [rows = 0, columns = 0] = rectangle.split("x").map(Number);
  if (subject === "matrix") return { kind: "matrix", text: state.matrix };
  if (subject === "pentominoes") return { kind: "pentominoes", rows, columns };
  if (subject === "queens") return { kind: "queens", size: Number(queens) };
  if (subject === "mine") return { kind: "sudominoku", puzzle: currentPuzzle() ?? "" };
  return { kind: "sudominoku", puzzle: carried("puzzles.txt") ?? "", number: 3 };
}

/** @type {(engine: Engine, subject: Subject) => Lane<BoardScene, BoardView>} */
function boardLane(engine, subject) {
  const svg = shape("svg", { class: "board", role: "img" });
  const box = make("div", { className: "extract" });
  return new Lane(
    engine === textbook ? "Backtracking" : "Dancing Links",
    engine === textbook ? [svg] : [svg, box],
    engine,
    (reel, onNews) => engine.ask("race", { subject, textbook: engine === textbook, reel }, onNews),
    (scene, { pieces, marked, blocked, extract, step }) => {
      drawBoard(svg, scene, pieces, pieces.at(-1));
      drawMarks(svg, scene.columns, marked, "marked");
      drawMarks(svg, scene.columns, blocked, "blocked");
      drawExtract(box, extract);
      svg.ariaLabel = `A board with ${counted(pieces.length, "piece")} laid`;
      return counted(step, "node");
    },
  );
}

/** @type {(text: string) => Lane<MatrixScene, MatrixView>} */
function matrixLane(text) {
  const box = make("div", { className: "scroller", tabIndex: 0 });
  return new Lane(
    "Dancing Links",
    [box],
    links,
    (reel, onNews) => links.ask("matrix", { text, reel }, onNews),
    (scene, frame) => {
      drawMatrix(box, scene, frame);
      return `${counted(frame.nodes, "node")}, ${counted(frame.solutions, "solution")}`;
    },
  );
}

/** Makes new lanes, if the state asks for another search. */
function prepare() {
  const wanted = subject();
  if (JSON.stringify(wanted) === searched) return;
  for (const lane of lanes) lane.stop();
  // "End" was meant for the search before.
  if (state.motion === "ending" && lanes.length) state.motion = "still";
  lanes = [];
  searched = JSON.stringify(wanted);
  state.step = 0;
  if (wanted.kind === "queens" && !fields.queens.validity.valid) {
    throw new Error(`the size must be a whole number from ${fields.queens.min} to ${fields.queens.max}`);
  }
  if (wanted.kind === "matrix") lanes = [matrixLane(wanted.text)];
  else lanes = [links, ...(wanted.kind === "pentominoes" ? [] : [textbook])].map((it) => boardLane(it, wanted));
}

function drawControls() {
  const { choice, motion } = state;
  for (const [name, field] of Object.entries(fields)) {
    if (field !== fields.queens || !isTyping) setField(field, choice[/** @type {keyof Choice} */ (name)]);
  }
  for (const element of document.querySelectorAll("[data-for]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-for")?.includes(choice.subject));
  }
  fields.speed.ariaValueText = find("rate", HTMLElement).textContent = `${rate().toLocaleString("en")} a second`;
  // WebKit drops a click if the text node under it is replaced.
  if (runButton.firstChild) runButton.firstChild.nodeValue = motion === "still" ? "Run" : "Pause";
  stage.ariaLive = motion === "still" ? "polite" : "off";
}

/** Says so if the searches have ended on different boards. */
function compareEnds() {
  const boards = lanes.map(({ shown }) => {
    const pieces = shown && "pieces" in shown && !shown.blocked.length && !shown.extract?.emptied ? shown.pieces : [];
    return pieces.map(({ cells, marks }) => cells.map((cell, at) => `${cell}=${marks[at]}`));
  });
  const digits = new Set(boards.map((pieces) => String(pieces.flat().sort())));
  const tilings = new Set(boards.map((pieces) => String(pieces.map(String).sort())));
  if (!isOver() || tilings.size < 2) {
    message.clear();
  } else if (digits.size < 2) {
    message.say("plain", "Both searches have found the same digits, though they have joined some of them differently.");
  } else {
    message.say("plain", "This puzzle has several solutions, and each search has stopped at the first that it met.");
  }
}

/** Brings the lanes to the state, and moves both on for as long as it says. */
async function follow() {
  const own = (following = {});
  /** @type {(work: Promise<unknown>[]) => Promise<void>} */
  const waitFor = async (work) => {
    await Promise.all(work);
    if (following !== own) throw new Stopped();
  };
  /** @type {(step: number, stride: number) => Promise<void>} */
  const show = async (step, stride) => {
    await waitFor(lanes.map((lane) => lane.reach(step, stride)));
    for (const lane of lanes) lane.show(step);
    // Only now, since an empty stage would make the page jump under a click.
    if (!lanes[0]?.element.isConnected) stage.replaceChildren(...lanes.map((lane) => lane.element));
    compareEnds();
  };
  try {
    prepare();
    // Showing a step gives up any reel that is on its way to the end.
    if (state.motion !== "ending" || !lanes[0]?.shown) await show(state.step, 1);
    if (state.motion === "ending") await waitFor(lanes.map((lane) => lane.finish()));
    for (let due = 0; state.motion === "running" && !isOver(); await waitFor([new Promise(requestAnimationFrame)])) {
      if (performance.now() < due) continue;
      const stride = Math.ceil(rate() / FRAMES_A_SECOND);
      due = performance.now() + (1000 * stride) / rate() - 4;
      await show(furthest() + stride, stride);
    }
    compareEnds();
  } catch (error) {
    if (following !== own) return;
    for (const lane of lanes) lane.stop();
    [lanes, searched] = [[], ""];
    stage.replaceChildren();
    message.fail(error);
  }
  [state.motion, state.step] = ["still", furthest()];
  drawControls();
}

/** @param {Partial<typeof state>} next */
function change(next) {
  Object.assign(state, { step: here() }, next);
  keep(CHOICE, JSON.stringify(state.choice));
  drawControls();
  void follow();
}

export function enter() {
  const mine = find("mine", HTMLOptionElement);
  mine.disabled = !currentPuzzle();
  change(mine.disabled && state.choice.subject === "mine" ? { choice: { ...state.choice, subject: "example" } } : {});
}

export function pause() {
  if (state.motion !== "still") change({ motion: "still" });
}

/** A click does what the button said when it went down, though the search may have ended since.
 * @type {Motion | undefined} */
let pressedIn;
const runButton = find("run", HTMLButtonElement);
runButton.onpointerdown = () => (pressedIn = state.motion);
runButton.addEventListener("click", ({ detail }) => {
  if (((detail && pressedIn) || state.motion) !== "still") pause();
  else change({ motion: "running", ...(isOver() && { step: 0 }) });
});
onClick("step", () => change({ motion: "still", step: here() + 1 }));
onClick("back", () => change({ motion: "still", step: Math.max(0, here() - 1) }));
onClick("rewind", () => change({ motion: "still", step: 0 }));
onClick("finish", () => change({ motion: "ending" }));

for (const [name, field] of Object.entries(fields)) {
  const event = field === fields.speed ? "input" : "change";
  field.addEventListener(event, () => {
    isTyping = false;
    change({ choice: { ...state.choice, [name]: field.value } });
  });
}
fields.queens.oninput = () => (isTyping = true);
small.value = state.matrix;
small.oninput = () => keep(TYPED, small.value);
small.onchange = () => change({ matrix: small.value });
// The editor keeps the focus until the click, or else the new matrix would move the button from under it.
onClick("apply", () => {
  change({ matrix: small.value });
  find("step", HTMLElement).focus();
  find("watch", HTMLElement).scrollIntoView();
}).onmousedown = (event) => event.preventDefault();
