// A lane shows one search at any step, from frames that its engine films.

/** @import { Film, Frame, Reel } from "../protocol.js" */
/** @import { Engine } from "#engine" */
import { make, sentence } from "#dom";

/** A step that no search gets to. */
const END = Number.MAX_SAFE_INTEGER;
/** Every reel is a search from the start, so it films as far again as it has come, within these bounds. */
const LEAST_STEPS = 1e6;
const MOST_FRAMES = 200;

/** Single steps may go either way, so their reel has the step in its middle.
 * @type {(step: number, stride: number) => Reel} */
function reelOf(step, stride) {
  const from = stride === 1 ? Math.max(0, step - MOST_FRAMES / 2) : step;
  const steps = Math.max(step, LEAST_STEPS);
  return { from, stride, count: Math.min(MOST_FRAMES, Math.ceil(steps / stride)) };
}

/** Whether a reel has the frame of a step. @type {(reel: Reel, step: number) => boolean} */
const holds = ({ from, stride, count }, step) =>
  step >= from && (step - from) % stride === 0 && (step - from) / stride < count;

/** @template Scene, View */
export class Lane {
  #tally = make("span", { className: "tally" });
  #note = make("p", { className: "note" });
  #engine;
  #shoot;
  #paint;
  /** @type {Film<Scene, View> | undefined} */
  #film;
  /** The frames that lead up to the end, once a reel has got there. @type {Frame<View>[]} */
  #ending = [];
  /** The reel that is on its way. @type {{ reel: Reel, done: Promise<void> } | undefined} */
  #filming;
  /** The request for the animation frame that will draw the latest news. */
  #redraw = 0;
  /** @type {Frame<View> | undefined} */
  shown;

  /**
   * @param {string} title
   * @param {Element[]} pictures those to show side by side
   * @param {Engine} engine
   * @param {(reel: Reel, onNews: (latest: Film<Scene, View>) => void) => Promise<Film<Scene, View>>} shoot
   * @param {(scene: Scene, frame: Frame<View>) => string} paint draws a frame, and gives the words for its tally
   */
  constructor(title, pictures, engine, shoot, paint) {
    this.element = make("article", { ariaLabel: title }, make("h3", {}, title, this.#tally), ...pictures, this.#note);
    this.#engine = engine;
    this.#shoot = shoot;
    this.#paint = paint;
  }

  /** Gets the frame of a step ready to `show`. Any reel that is on its way, and lacks that frame, is given up.
   * @type {(step: number, stride: number) => Promise<void>} */
  async reach(step, stride) {
    if (this.#frame(step)) this.stop();
    else if (this.#filming && holds(this.#filming.reel, step)) await this.#filming.done;
    else await this.#order(reelOf(step, stride));
  }

  /** @param {number} step */
  show(step) {
    const frame = this.#frame(step);
    if (!this.#film || !frame) throw new Error(`the film has no step ${step}`);
    this.shown = frame;
    this.#tally.textContent = this.#paint(this.#film.scene, frame);
    this.#note.textContent = frame.note && sentence(frame.note);
    this.element.classList.toggle("ended", frame.last);
  }

  /** Goes to the end, and on the way shows how far it has come. */
  async finish() {
    await this.reach(END, END);
    this.show(END);
  }

  stop() {
    cancelAnimationFrame(this.#redraw);
    this.#filming = undefined;
    this.element.ariaBusy = null;
    this.#engine.stop();
  }

  /** The frame of a step, if it is at hand. The last frame stands for every step after it. @param {number} step */
  #frame(step) {
    const frames = [...this.#ending, ...(this.#film?.frames ?? []), this.shown];
    return frames.find((frame) => (frame?.last ? frame.step <= step : frame?.step === step));
  }

  /** Shows the middle frame of some news, so that steps from there need no search. @param {Film<Scene, View>} news */
  #showNews(news) {
    const step = news.frames[Math.floor(news.frames.length / 2)]?.step ?? 0;
    if (step <= (this.shown?.step ?? 0)) return;
    this.#film = news;
    this.show(step);
  }

  /** Has the engine film a reel, in place of any that it is filming. @param {Reel} reel */
  #order(reel) {
    /** @param {Film<Scene, View>} news */
    const onNews = (news) => {
      if (reel.from !== END) return;
      // A slow device cannot draw news as fast as they come, so it draws only the latest.
      cancelAnimationFrame(this.#redraw);
      this.#redraw = requestAnimationFrame(() => this.#showNews(news));
    };
    this.stop();
    const done = this.#shoot(reel, onNews).then((film) => {
      this.#film = film;
      if (film.frames.at(-1)?.last) this.#ending = film.frames;
      this.stop();
    });
    this.#filming = { reel, done };
    this.element.ariaBusy = "true";
    return done;
  }
}
