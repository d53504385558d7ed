// Runs tests on the built page, opened from disk. `BROWSERS` and `SCREENS` can name fewer than all.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSERS, launch, until } from "./driver.js";
import { pointerOf } from "./pointer.js";
import { withProbe } from "./probe.js";

const root = new URL("../../../", import.meta.url);
export const example = (name) => readFileSync(new URL(`examples/${name}`, root), "utf8");

const SCREENS = { desktop: [1200, 800], phone: [360, 640] };
const KEYS = {
  Backspace: "\uE003",
  Enter: "\uE007",
  Shift: "\uE008",
  Control: "\uE009",
  Left: "\uE012",
  Up: "\uE013",
  Right: "\uE014",
  Down: "\uE015",
};
const named = (variable, all) => process.env[variable]?.split(" ") ?? Object.keys(all);

const folder = mkdtempSync(join(tmpdir(), "dlx-page-"));
const copy = join(folder, "index.html");
writeFileSync(copy, withProbe(readFileSync(new URL("target/page/index.html", root), "utf8")));
export const PAGE = pathToFileURL(copy).href;

const sessions = {};
after(async () => {
  for (const { quit } of await Promise.all(Object.values(sessions))) await quit();
  rmSync(folder, { recursive: true });
});

/** Runs a test in each browser, on each screen. Neither the page nor a worker may have an error in its console. The page may
 * load nothing else, and may not scroll sideways. */
export function onEachScreen(name, hash, body, browsers = Object.keys(BROWSERS)) {
  for (const browser of named("BROWSERS", BROWSERS).filter((browser) => browsers.includes(browser))) {
    for (const screen of named("SCREENS", SCREENS)) {
      test(`${name}, in ${browser} on a ${screen}`, async (context) => {
        const { send } = await (sessions[browser] ??= launch(browser));
        const page = pageOf(send, browser === "chromium" && screen === "phone" ? "touch" : "mouse");
        const [width, height] = SCREENS[screen];
        // The toolbar of WebKit's test browser does not fit in less.
        await page.begin([Math.max(width, browser === "webkit" ? 450 : 0), height], PAGE + hash);
        try {
          await body({ ...page, browser, screen });
          await page.checkTroubles();
        } catch (error) {
          context.diagnostic(`The page says: ${await page.texts(".message, #effort, .tally")}`);
          context.diagnostic(`Its other troubles are: ${await page.run(takeTroubles)}`);
          throw error;
        } finally {
          if (process.env.SCREENSHOTS) {
            const file = join(process.env.SCREENSHOTS, `${name.slice(0, 30)} ${browser} ${screen}.png`);
            writeFileSync(file, await send("/screenshot"), "base64");
          }
        }
      });
    }
  }
}

/** Runs in the page. It gives the elements that are shown, and have a text that matches. */
function find(selector, pattern) {
  const matches = (element) => element.getClientRects().length > 0 && new RegExp(...pattern).test(element.textContent);
  return [...document.querySelectorAll(selector)].filter(matches);
}

/** A selector and a text or a regular expression, in the form that `find` takes. */
function targetOf(selector, text = "") {
  const pattern = text instanceof RegExp ? [text.source, text.flags] : [text.replace(/[^\w ]/g, "\\$&")];
  return [selector, pattern];
}

const buttonCalled = (name) => targetOf("button:enabled, summary", new RegExp(`^${name}$`));

/** Runs in the page. It gives what has gone wrong since the last call. */
function takeTroubles() {
  if (!window.probe) return [];
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const troubles = [...window.probe.troubles.splice(0), ...loaded.filter((name) => !/^(blob|data):/.test(name))];
  if (document.documentElement.scrollWidth > innerWidth) troubles.push("it scrolls sideways");
  return troubles;
}

/** What a user can do. An element is found by a selector and any text that it has, and is waited for. */
function pageOf(send, pointerType) {
  const run = (action, ...args) => send("/execute/sync", { script: `return (${action})(...arguments)`, args });
  const act = (source) => send("/actions", { actions: [source] });
  const path = (element) => `/element/${Object.values(element)[0]}`;
  const shown = (selector, text) => run(find, ...targetOf(selector, text));
  const sees = (selector, text) => until(async () => (await shown(selector, text))[0], `${selector} ${text ?? ""}`);
  const pointer = pointerOf({ run, act, find }, pointerType);

  /** Fails if anything has gone wrong. It must be called before the page is left, as that forgets its troubles. */
  async function checkTroubles() {
    assert.deepEqual(await run(takeTroubles), []);
  }

  const started = () => until(() => run(() => document.querySelector("section:not([hidden])")), "the page");
  async function travel(way) {
    await checkTroubles();
    await send(way, {});
    await started();
  }
  async function goTo(url) {
    await checkTroubles();
    await send("/url", { url });
    if (url.startsWith(PAGE)) await started();
  }

  return {
    send,
    run,
    sees,
    goTo,
    checkTroubles,
    until: (condition, ...args) => until(() => run(condition, ...args), condition),
    reload: () => travel("/refresh"),
    goBack: () => travel("/back"),
    count: async (selector, text) => (await shown(selector, text)).length,
    texts: (selector) =>
      run((selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent), selector),
    value: (selector) => run((selector) => document.querySelector(selector).value, selector),
    click: (selector, text) => pointer.drag([targetOf(selector, text)]),
    drag: (from, to) => pointer.drag([targetOf(from), targetOf(to)]),
    press: (name, duration) => pointer.drag([buttonCalled(name)], duration),
    doubleTap: (name) => pointer.doubleTap(buttonCalled(name)),

    /** Whether all of each element is in the window, with nothing over its middle. */
    async areInView(selector) {
      const isInView = (it) => {
        const { left, top, right, bottom } = it.getBoundingClientRect();
        const isInside = Math.min(left, top, innerWidth - right, innerHeight - bottom) > -1;
        return isInside && it.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
      };
      await sees(selector);
      return run(`(selector) => [...document.querySelectorAll(selector)].every(${isInView})`, selector);
    },

    /** Each stroke is like `Shift+3`. */
    async type(...strokes) {
      const actions = strokes.flatMap((stroke) => {
        const keys = stroke.split("+").map((key) => KEYS[key] ?? key);
        return [
          ...keys.map((value) => ({ type: "keyDown", value })),
          ...keys.reverse().map((value) => ({ type: "keyUp", value })),
        ];
      });
      await act({ type: "key", id: "keys", actions });
    },

    /** Pastes over a field's text, or over the first place where that has `old`. */
    async fill(selector, text, old) {
      const paste = async (field, text, old) => {
        field.focus();
        if (old) field.setSelectionRange(field.value.indexOf(old), field.value.indexOf(old) + old.length);
        else field.select();
        document.execCommand("insertText", false, text);
        // A browser scrolls to the caret a little later.
        for (let frames = 0; frames < 2; frames += 1) await new Promise(requestAnimationFrame);
      };
      await run(paste, await sees(selector), text, old);
    },

    /** Chooses in a menu by value or by words, or sets a slider. */
    async choose(selector, choice) {
      const set = (selector, choice) => {
        const field = document.querySelector(selector);
        field.value = [...(field.options ?? [])].find(({ text }) => text === choice)?.value ?? choice;
        if (field.selectedIndex < 0) throw new Error(`${selector} does not offer ${choice}`);
        for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
      };
      await sees(selector);
      await run(set, selector, choice);
    },

    async upload(selector, name, bytes) {
      writeFileSync(join(folder, name), bytes);
      await send(`${path(await sees(selector))}/value`, { text: join(folder, name) });
    },

    /** Starts with nothing stored, and a window whose inside has this size. */
    async begin(size, url) {
      await run(() => {
        if (location.protocol !== "file:") return;
        for (const storage of [localStorage, sessionStorage]) storage.clear();
        Storage.prototype.setItem = () => {};
      });
      await send("/url", { url: "about:blank" });
      await until(async () => {
        const inner = await run(() => [innerWidth, innerHeight]);
        if (String(inner) === String(size)) return true;
        const { width, height } = await send("/window/rect");
        await send("/window/rect", { width: width + size[0] - inner[0], height: height + size[1] - inner[1] });
      }, `a window of ${size}`);
      await send("/url", { url });
      await started();
    },
  };
}
