// What the tests add to the page, to see its errors and its presses. WebDriver has no way to read the console of every
// browser, or of a worker. So the tests open a copy of the page in which these functions run before anything else.

/** Calls `report` with each error that the console would show. It runs in the page, and in each worker. */
function watchConsole(report) {
  const printError = console.error;
  console.error = (...parts) => {
    report(`console.error: ${parts.join(" ")}`);
    printError(...parts);
  };
  addEventListener("error", (event) => report(`uncaught: ${event.message}`));
  addEventListener("unhandledrejection", (event) => report(`rejected: ${event.reason}`));
  addEventListener("securitypolicyviolation", (event) => report(`blocked: ${event.blockedURI}`));
}

/** Gathers the errors of the workers, and keeps track of the requests that they have yet to answer. */
function watchWorkers(probe) {
  const isLongSearch = (request) => request.ask === "solve" || request.reel?.from === Number.MAX_SAFE_INTEGER;
  const workers = new Set();
  probe.isAwaitingAnswer = () =>
    [...workers].some(({ requests }) => requests.length > 0 && !requests.some(isLongSearch));

  // Most searches soon end, and then scroll to their answer. One that has lasted longer than this may never end.
  const SHORT_SEARCH = 3000;
  let searchBegan = 0;
  probe.mayEndSearchSoon = () =>
    performance.now() - searchBegan < SHORT_SEARCH &&
    [...workers].some(({ requests }) => requests.some(({ ask }) => ask === "solve"));

  window.Worker = class extends Worker {
    requests = [];

    constructor(address) {
      super(address);
      workers.add(this);
      this.addEventListener("message", (event) => {
        if ("trouble" in event.data) {
          probe.troubles.push(`in a worker, ${event.data.trouble}`);
          event.stopImmediatePropagation();
        } else if ("news" in event.data) {
          probe.onNews?.({ target: this, data: event.data });
        } else {
          this.requests.shift();
        }
      });
    }

    postMessage(message) {
      // The first message is the engine, which gets no answer.
      if (typeof message !== "string") this.requests.push(message);
      if (message.ask === "solve") searchBegan = performance.now();
      super.postMessage(message);
    }

    terminate() {
      workers.delete(this);
      super.terminate();
    }
  };
}

/** Keeps track of the page's timers. A driver may time its own script with one too, but that is a long one. */
function watchTimers(probe) {
  const { setTimeout, clearTimeout } = window;
  const LONGEST_DELAY = 1000;
  const timers = new Set();
  probe.isAwaitingTimer = () => timers.size > 0;

  window.setTimeout = (action, delay = 0, ...rest) => {
    const timer = setTimeout(() => {
      timers.delete(timer);
      action(...rest);
    }, delay);
    if (delay <= LONGEST_DELAY) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    timers.delete(timer);
    clearTimeout(timer);
  };
}

/** Notes where each press lands, without getting in its way. */
function watchPresses(probe) {
  for (const type of ["pointerdown", "click"]) {
    addEventListener(type, (event) => probe.presses.push({ type, path: event.composedPath() }), true);
  }
}

/** The text of the page, with the probe in it as `window.probe`. */
export function withProbe(page) {
  const inPage = `
    window.probe = { troubles: [], presses: [] };
    (${watchConsole})((trouble) => window.probe.troubles.push(trouble));
    (${watchWorkers})(window.probe);
    (${watchTimers})(window.probe);
    (${watchPresses})(window.probe);`;
  const inWorker = `(${watchConsole})((trouble) => postMessage({ trouble }));`;

  const worker = '<script type="text/plain" id="worker">';
  if (!page.includes(worker)) throw new Error("the page has no worker to put the probe in");
  return page.replace(worker, () => `<script>${inPage}</script>${worker}${inWorker}`);
}
