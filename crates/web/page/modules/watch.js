// Watch: one or two lanes, kept at the same step. Every control changes one state, and is drawn from it.

/** @import { BoardScene, BoardView, MatrixScene, MatrixView, Subject } from "../protocol.js" */
/** @typedef {{ subject: string, queens: string, rectangle: string, speed: string }} Choice by the id of its field */
/** @typedef {"still" | "running" | "ending"} Motion */
/** @typedef {Lane<BoardScene, BoardView> | Lane<MatrixScene, MatrixView>} AnyLane */
import { counted, find, make, onClick, setField } from "#dom";
import { drawBoard, drawMarks, drawOutline, shape } from "#drawing";
import { Engine, Stopped, carried } from "#engine";
import { drawExtract } from "#extract";
import { keep, recall } from "#kept";
import { Lane } from "#lane";
import { drawMatrix } from "#matrix";
import { Message } from "#message";
import { currentPuzzle } from "#play";

const FRAMES_A_SECOND = 30;
/** A frame is due so many milliseconds early, or it would often just miss the screen's refresh. */
const EARLY = 4;
/** The puzzle of `puzzles.txt` that is the example. */
const EXAMPLE_NUMBER = 3;
/** The keys of the `Choice`, and of the small problem once it has been edited. */
const CHOICE = "dlx-watch, version 1";
const TYPED = "dlx-small-problem";

const links = new Engine();
const textbook = new Engine();
const message = new Message("watch-message");
const stage = find("lanes", HTMLElement);
const small = find("small", HTMLTextAreaElement);
const runButton = find("run", HTMLButtonElement);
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
/** Stands for the latest call of `follow`, to which any earlier one gives way. @type {symbol | undefined} */
let following;
/** A size that is being typed is no part of the state yet. */
let isTyping = false;

/** Steps a second: 1, 3, 10, 30 and so on. */
function rate() {
  const speed = Number(state.choice.speed);
  const power = 10 ** Math.floor(speed / 2);
  return speed % 2 === 0 ? power : 3 * power;
}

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
  return { kind: "sudominoku", puzzle: carried("puzzles.txt") ?? "", number: EXAMPLE_NUMBER };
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
      // The piece that was laid hides much of the tint.
      drawOutline(svg, scene.columns, marked);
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
  else if (wanted.kind === "pentominoes") lanes = [boardLane(links, wanted)];
  else lanes = [boardLane(links, wanted), boardLane(textbook, wanted)];
}

function drawControls() {
  const { choice, motion } = state;
  for (const [name, field] of Object.entries(fields)) {
    if (field !== fields.queens || !isTyping) setField(field, choice[/** @type {keyof Choice} */ (name)]);
  }
  for (const element of document.querySelectorAll("[data-for]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-for")?.includes(choice.subject));
  }
  const pace = `${rate().toLocaleString("en")} a second`;
  find("rate", HTMLElement).textContent = pace;
  fields.speed.ariaValueText = pace;
  // WebKit drops a click if the text node under it is replaced.
  if (runButton.firstChild) runButton.firstChild.nodeValue = motion === "still" ? "Run" : "Pause";
  stage.ariaLive = motion === "still" ? "polite" : "off";
}

/** The pieces that a lane shows, each as a list of `cell=mark`. A dead end has none. @param {AnyLane} lane */
function piecesOf({ shown }) {
  if (!shown || !("pieces" in shown)) return [];
  if (shown.blocked.length > 0 || shown.extract?.emptied) return [];
  return shown.pieces.map(({ cells, marks }) => cells.map((cell, at) => `${cell}=${marks[at]}`));
}

/** Says so if the searches have ended on different boards. */
function compareEnds() {
  const boards = lanes.map(piecesOf);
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

/** Waits for some work. It throws if another call of `follow` has taken over from `own` by then.
 * @type {(own: symbol, work: Promise<unknown>[]) => Promise<void>} */
async function waitFor(own, work) {
  await Promise.all(work);
  if (following !== own) throw new Stopped();
}

/** @type {(own: symbol, step: number, stride: number) => Promise<void>} */
async function showStep(own, step, stride) {
  const filming = lanes.map((lane) => lane.reach(step, stride));
  await waitFor(own, filming);
  for (const lane of lanes) lane.show(step);
  // New lanes go on the stage only now, since an empty stage would make the page jump under a click.
  if (!lanes[0]?.element.isConnected) stage.replaceChildren(...lanes.map((lane) => lane.element));
  compareEnds();
}

/** Moves the lanes on at the chosen speed, until they are paused or have ended. @param {symbol} own */
async function run(own) {
  let due = 0;
  while (state.motion === "running" && !isOver()) {
    if (performance.now() >= due) {
      const stride = Math.ceil(rate() / FRAMES_A_SECOND);
      due = performance.now() + (1000 * stride) / rate() - EARLY;
      await showStep(own, furthest() + stride, stride);
    }
    await waitFor(own, [new Promise(requestAnimationFrame)]);
  }
}

/** Brings the lanes to the state, and moves both on for as long as it says. */
async function follow() {
  const own = Symbol();
  following = own;
  try {
    prepare();
    // Showing a step gives up any reel that is on its way to the end.
    if (state.motion !== "ending" || !lanes[0]?.shown) await showStep(own, state.step, 1);
    if (state.motion === "ending") {
      const finishing = lanes.map((lane) => lane.finish());
      await waitFor(own, finishing);
    }
    if (state.motion === "running") await run(own);
    compareEnds();
  } catch (error) {
    if (following !== own) return;
    for (const lane of lanes) lane.stop();
    lanes = [];
    searched = "";
    stage.replaceChildren();
    message.fail(error);
  }
  state.motion = "still";
  state.step = furthest();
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
  if (mine.disabled && state.choice.subject === "mine") state.choice.subject = "example";
  change({});
}

export function pause() {
  if (state.motion !== "still") change({ motion: "still" });
}

/** The motion when "Run" or "Pause" went down. A click does what the button said then, though the search may have ended since.
 * @type {Motion | undefined} */
let motionAtPress;
runButton.onpointerdown = () => {
  motionAtPress = state.motion;
};
runButton.addEventListener("click", (event) => {
  const isByPointer = event.detail > 0;
  const motion = isByPointer && motionAtPress ? motionAtPress : state.motion;
  if (motion !== "still") pause();
  else if (isOver()) change({ motion: "running", step: 0 });
  else change({ motion: "running" });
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
fields.queens.oninput = () => {
  isTyping = true;
};

small.value = state.matrix;
small.oninput = () => void keep(TYPED, small.value);
small.onchange = () => change({ matrix: small.value });
const applyButton = onClick("apply", () => {
  change({ matrix: small.value });
  find("step", HTMLElement).focus();
  find("watch", HTMLElement).scrollIntoView();
});
// The editor keeps the focus until the click, or else the new matrix would move the button from under it.
applyButton.addEventListener("mousedown", (event) => event.preventDefault());
