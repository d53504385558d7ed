// Presses and drags. Each is made exactly once, and the test fails if it misses or if its click is lost.

import assert from "node:assert/strict";
import { until } from "./driver.js";

/** How long a click may lag behind its press, in milliseconds. */
const CLICK_PATIENCE = 10_000;
/** The pause between the two taps of a double tap. The page has time to react to the first. */
const TAP_GAP = 200;

const DOWN = { type: "pointerDown", button: 0 };
const UP = { type: "pointerUp", button: 0 };
const moveTo = (point) => ({ type: "pointerMove", duration: 0, ...point });
const pause = (duration) => ({ type: "pause", duration });

/** Runs in the page. It gives the middle of each target, once they can all be pressed.
 *
 * As a user would, it lets the page finish drawing first. It does not wait for a long search. */
function aim(find, targets) {
  const { probe } = window;
  if (probe.isAwaitingAnswer() || probe.isAwaitingTimer()) return null;

  const elements = targets.map((target) => find(...target)[0]);
  const points = [];
  for (const element of elements) {
    if (!element) return null;
    if (probe.mayEndSearchSoon() && element.textContent !== "Stop") return null;
    const { x, y, width, height } = element.getBoundingClientRect();
    const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    if (!element.contains(document.elementFromPoint(middle.x, middle.y))) {
      element.scrollIntoView({ block: "center", inline: "center" });
      return null;
    }
    points.push(middle);
  }
  probe.aim = elements[0];
  probe.presses = [];
  return points;
}

/** Runs in the page. It tells what has become of the presses since `aim`. */
function outcome() {
  const { aim, presses } = window.probe;
  const downs = presses.filter(({ type }) => type === "pointerdown");
  const clicks = presses.filter(({ type, path }) => type === "click" && path.includes(aim));
  const missed = downs.find(({ path }) => !path.includes(aim));
  return {
    downs: downs.length,
    clicks: clicks.length,
    // Other things, such as the cells of the board, act as the pointer goes down.
    needsClick: aim.matches("button, a, summary"),
    missedOnto: missed && `${missed.path[0].localName} "${missed.path[0].textContent.slice(0, 40)}"`,
  };
}

/** A target is a selector and a pattern. `find` is the page's way from a target to its elements. */
export function pointerOf({ run, act, find }, pointerType) {
  const perform = (actions) => act({ type: "pointer", id: pointerType, parameters: { pointerType }, actions });
  const aimAt = (targets) =>
    until(() => run(`(targets) => (${aim})(${find}, targets)`, targets), `${targets} to press`);

  async function confirmPress(target) {
    const hasLanded = async () => {
      const { downs, clicks, needsClick, missedOnto } = await run(outcome);
      assert.ok(!missedOnto, `a press on ${target} landed on ${missedOnto}`);
      return downs > 0 && (clicks > 0 || !needsClick);
    };
    await until(hasLanded, `the click of a press on ${target}`, CLICK_PATIENCE);
  }

  return {
    /** Puts the pointer down on the first target, holds it for `duration`, and takes it up on the last. */
    async drag(targets, duration = 0) {
      const [first, ...rest] = await aimAt(targets);
      await perform([moveTo(first), DOWN, pause(duration), ...rest.map(moveTo), UP]);
      await confirmPress(targets[0]);
    },

    /** Taps twice on one spot, and tells what each tap has landed on: the text of a button, or else `null`. */
    async doubleTap(target) {
      const [point] = await aimAt([target]);
      await perform([moveTo(point), DOWN, UP, pause(TAP_GAP), DOWN, UP]);
      const landings = () => {
        const downs = window.probe.presses.filter(({ type }) => type === "pointerdown");
        const buttons = downs.map(({ path }) => path.find((element) => element.localName === "button"));
        return downs.length === 2 && buttons.map((button) => button?.textContent ?? null);
      };
      return until(() => run(landings), `two taps on ${target}`, CLICK_PATIENCE);
    },
  };
}
