// The box in which each part of the page speaks.

import { find, make, sentence } from "#dom";
import { Refusal, Stopped } from "#engine";

export class Message {
  #box;

  /** @param {string} id */
  constructor(id) {
    this.#box = find(id, HTMLElement);
  }

  /**
   * @param {"plain" | "good" | "bad"} mood
   * @param {(Node | string)[]} parts
   */
  say(mood, ...parts) {
    this.#box.dataset.mood = mood;
    this.#box.replaceChildren(...parts.map((part) => (part instanceof Node ? part : make("p", {}, part))));
  }

  clear() {
    this.#box.replaceChildren();
  }

  bringIntoView() {
    this.#box.scrollIntoView({ block: "nearest" });
  }

  /** Says what went wrong, unless the user only stopped it. @type {(error: unknown) => void} */
  fail(error) {
    if (error instanceof Stopped) return;
    const excerpt = error instanceof Refusal ? error.excerpt : null;
    const line = excerpt?.join("")
      ? [make("pre", {}, excerpt[0], make("mark", {}, excerpt[1] || " "), excerpt[2])]
      : [];
    this.say("bad", sentence(error instanceof Error ? error.message : String(error)), ...line);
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
      return void this.fail(error);
    } finally {
      notice.remove();
    }
  }
}
