// Watch: one or two lanes, kept at the same step.

/** @import { Lane } from "#lanes" */
/** @import { Subject } from "../protocol.js" */
import { find, onClick } from "#dom";
import { Engine } from "#engine";
import { keep, recall } from "#kept";
import { boardLane, matrixLane } from "#lanes";
import { Message } from "#message";
import { currentPuzzle } from "#play";

const FRAMES_A_SECOND = 30;
/** The key of the small problem, once it has been edited. */
const TYPED = "dlx-small-problem";
const END = Number.MAX_SAFE_INTEGER;

const [links, textbook] = [new Engine(), new Engine()];
const message = new Message("watch-message");
const subject = find("subject", HTMLSelectElement);
const queens = find("queens", HTMLInputElement);
const rectangle = find("rectangle", HTMLSelectElement);
const small = find("small", HTMLTextAreaElement);
const speed = find("speed", HTMLInputElement);
const stage = find("lanes", HTMLElement);

/** @type {Lane[]} */
let lanes = [];
let [step, isOver] = [0, false];
/** Whatever is moving the lanes. It gives way as soon as it is no longer the one here. @type {object | undefined} */
let running;
/** Lets each press of a button wait for the one before. */
let queue = Promise.resolve();

/** Steps a second: 1, 3, 10, 30 and so on. */
const rate = () => 10 ** Math.floor(speed.valueAsNumber / 2) * (speed.valueAsNumber % 2 ? 3 : 1);

/** @type {(to: number, stride: number) => Promise<void>} */
async function show(to, stride) {
  const frames = await Promise.all(lanes.map((lane) => lane.show(to, stride)));
  [step, isOver] = [Math.max(0, ...frames.map((frame) => frame.step)), frames.every((frame) => frame.last)];
}

/** @param {object | undefined} run */
function setRunning(run) {
  running = run;
  runButton.textContent = run ? "Pause" : "Run";
  stage.ariaLive = run ? "off" : "polite";
}

export function pause() {
  if (running) for (const engine of [links, textbook]) engine.stop();
  setRunning(undefined);
}

/** @type {(action: () => Promise<void>) => void} */
function next(action) {
  pause();
  queue = queue.then(action).catch((error) => message.fail(error));
}

/** Starts something that may take long, which Pause then stops. @type {(action: (isWanted: () => boolean) => Promise<void>) => void} */
function start(action) {
  const run = {};
  next(async () => {
    try {
      if (running === run) await action(() => running === run);
    } finally {
      if (running === run) setRunning(undefined);
    }
  });
  setRunning(run);
}

/** @param {() => boolean} isWanted */
async function animate(isWanted) {
  if (isOver) await show(0, 1);
  for (let due = 0; isWanted() && !isOver; await new Promise(requestAnimationFrame)) {
    if (performance.now() < due) continue;
    const stride = Math.ceil(rate() / FRAMES_A_SECOND);
    due = performance.now() + (1000 * stride) / rate() - 4;
    await show(step + stride, stride);
  }
}

/** @returns {Promise<Lane[]>} */
async function chosenLanes() {
  /** @type {(subject: Subject) => Lane[]} */
  const both = (subject) => [boardLane(links, subject, false), boardLane(textbook, subject, true)];
  const [rows = 0, columns = 0] = rectangle.value.split("x").map(Number);
  switch (subject.value) {
    case "matrix":
      if (!small.defaultValue) small.defaultValue = recall(TYPED) || (await links.example("menu.dlx"));
      return [matrixLane(links, small.value)];
    case "pentominoes":
      return [boardLane(links, { kind: "pentominoes", rows, columns }, false)];
    case "queens":
      if (!queens.validity.valid)
        throw new Error(`the size must be a whole number from ${queens.min} to ${queens.max}`);
      return both({ kind: "queens", size: queens.valueAsNumber });
    case "mine":
      return both({ kind: "sudominoku", puzzle: currentPuzzle() ?? "" });
    default: {
      const text = await links.example("puzzles.txt");
      return both({ kind: "sudominoku", puzzle: (await links.ask("open", { text, number: 3 })).puzzle });
    }
  }
}

function prepare() {
  for (const element of document.querySelectorAll("[data-for]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-for")?.includes(subject.value));
  }
  for (const engine of [links, textbook]) engine.stop();
  next(async () => {
    try {
      lanes = await chosenLanes();
      await show(0, 1);
      message.clear();
    } catch (error) {
      lanes = [];
      throw error;
    } finally {
      // Only now, since an empty stage would make the page jump under a click.
      stage.replaceChildren(...lanes.map((lane) => lane.element));
    }
  });
}

export function enter() {
  find("mine", HTMLOptionElement).disabled = !currentPuzzle();
  if (lanes.length === 0 || subject.value === "mine") prepare();
}

// After a pause, a lane that had got ahead comes back.
const runButton = onClick("run", () => (running ? next(() => show(step, 1)) : start(animate)));
onClick("step", () => next(() => show(step + 1, 1)));
onClick("back", () => next(() => show(Math.max(0, step - 1), 1)));
onClick("rewind", () => next(() => show(0, 1)));
onClick("finish", () => start(() => show(END, END)));
subject.onchange = queens.onchange = rectangle.onchange = small.onchange = prepare;
small.oninput = () => keep(TYPED, small.value);

function showRate() {
  speed.ariaValueText = find("rate", HTMLElement).textContent = `${rate().toLocaleString("en")} a second`;
}
speed.oninput = showRate;
showRate();
