// The box in which each part of the page speaks.

import { find, make, sentence } from "#dom";
import { Refusal, Stopped } from "#engine";

/** The longest pause within a double tap, in milliseconds. */
const DOUBLE_TAP = 600;
/** A message counts as seen if so many pixels of its top are. */
const ENOUGH_SEEN = 80;

export class Message {
  /** @protected */
  box;

  /** @param {string} id */
  constructor(id) {
    this.box = find(id, HTMLElement);
  }

  /**
   * @param {"plain" | "good" | "bad"} mood
   * @param {(Node | string)[]} parts
   */
  say(mood, ...parts) {
    this.box.dataset.mood = mood;
    this.box.replaceChildren(...parts.map((part) => (part instanceof Node ? part : make("p", {}, part))));
  }

  clear() {
    this.box.replaceChildren();
  }

  bringIntoView() {
    this.box.scrollIntoView({ block: "nearest" });
  }

  /** Says what went wrong, unless the user only stopped it. @type {(error: unknown) => void} */
  fail(error) {
    if (error instanceof Stopped) return;
    const cause = sentence(error instanceof Error ? error.message : String(error));
    if (error instanceof Refusal && error.excerpt?.join("")) {
      const [before, place, after] = error.excerpt;
      this.say("bad", cause, make("pre", {}, before, make("mark", {}, place || " "), after));
    } else {
      this.say("bad", cause);
    }
    this.bringIntoView();
  }

  /**
   * Waits for some work, with a button that stops it. Gives nothing if it fails or is stopped.
   * @template T
   * @param {string} doing
   * @param {import("#engine").Engine} engine
   * @param {() => Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  async during(doing, engine, work) {
    engine.stop();
    const notice = make("p", { className: "busy" }, doing, make("button", { onclick: () => engine.stop() }, "Stop"));
    this.say("plain", notice);
    try {
      return await work();
    } catch (error) {
      this.fail(error);
      return undefined;
    } finally {
      notice.remove();
    }
  }
}

/** A message beside buttons that are tapped in quick succession. It never scrolls them from under a finger. */
export class SteadyMessage extends Message {
  /** @type {number | undefined} */
  #timer;

  /** @param {string} id */
  constructor(id) {
    super(id);
    for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => clearTimeout(this.#timer));
  }

  /** Scrolls only if the message cannot be seen, and only once the user has paused. */
  bringIntoView() {
    clearTimeout(this.#timer);
    const { top, height } = this.box.getBoundingClientRect();
    const isSeen = top >= 0 && top + Math.min(height, ENOUGH_SEEN) <= innerHeight;
    if (!isSeen) this.#timer = setTimeout(() => super.bringIntoView(), DOUBLE_TAP);
  }
}
