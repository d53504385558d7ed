// The engine, in a worker, so that a search does not freeze the page and can be stopped.

/** @import { Fault, Letter, Requests } from "../protocol.js" */
import { find } from "#dom";

const MOST_MEGABYTES = 100;
const script = URL.createObjectURL(new Blob([find("worker", HTMLScriptElement).text], { type: "text/javascript" }));

/** The text of an example file, if the page carries it. @type {(name: string) => string | undefined} */
export const carried = (name) => document.getElementById(name)?.textContent ?? undefined;

/** The engine has said why there is no answer. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ message, excerpt, doubt }) {
    super(message);
    this.excerpt = excerpt;
    this.doubt = doubt;
  }
}

/** The user has stopped a request, or made another in its place. */
export class Stopped extends Error {}

/** The bytes of a file, which is unpacked if its name ends in `.gz`. @param {File} file */
async function bytesOf(file) {
  const isPacked = /\.gz$/i.test(file.name);
  const stream = isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  const reader = stream.getReader();
  const damaged = () =>
    Promise.reject(new Error("this file cannot be read: it may be damaged, or not packed with gzip"));
  const pieces = [];
  // The size of a packed file shows only as it is unpacked.
  let size = isPacked ? 0 : file.size;
  while (size <= MOST_MEGABYTES * 1e6) {
    const { value } = await reader.read().catch(damaged);
    if (!value) return new Uint8Array(await new Blob(pieces).arrayBuffer());
    pieces.push(value);
    if (isPacked) size += value.length;
  }
  void reader.cancel();
  throw new Error(`this file has over ${MOST_MEGABYTES} MB, which is too much for a page: the dlx command takes it`);
}

/** Answers requests in order. */
export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve(answer: unknown): void, reject(error: Error): void, onNews?(news: unknown): void }[]} */
  #waiting = [];

  /**
   * @template {keyof Requests} Ask
   * @param {Ask} ask
   * @param {Requests[Ask][0]} request
   * @param {(news: Requests[Ask][2]) => void} [onNews]
   */
  ask(ask, request, onNews) {
    return /** @type {Promise<Requests[Ask][1]>} */ (this.#send({ ask, ...request }, onNews));
  }

  /** The text of a file that the page carries, or of a problem that the engine writes. @param {string} name */
  async example(name) {
    return carried(name) ?? this.ask("example", { name });
  }

  /** The text of a file, in any encoding that the command reads. @param {File} file */
  async read(file) {
    const bytes = await bytesOf(file);
    return /** @type {Promise<string>} */ (this.#send(bytes));
  }

  /** Ends every request. @param {Error} error */
  stop(error = new Stopped()) {
    if (this.#waiting.length === 0) return;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  /**
   * @param {object} request
   * @param {(news: never) => void} [onNews]
   * @returns {Promise<unknown>}
   */
  #send(request, onNews) {
    this.#worker ??= this.#start();
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject, onNews }));
  }

  #start() {
    const worker = new Worker(script);
    worker.postMessage(find("engine", HTMLScriptElement).text);
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(new Error(`the engine could not start in this browser (${event.message ?? "it may not run workers"})`));
    };
    /** @param {MessageEvent<Letter>} letter */
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if ("news" in data) this.#waiting[0]?.onNews?.(data.news);
      else if ("failure" in data) this.stop(new Error(data.failure));
      else if ("fault" in data) this.#waiting.shift()?.reject(new Refusal(data.fault));
      else this.#waiting.shift()?.resolve(data.answer);
    };
    return worker;
  }
}
