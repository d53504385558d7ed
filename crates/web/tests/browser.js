// Runs tests on the built page, opened from disk. `BROWSERS` and `SCREENS` can name fewer than all.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { BROWSERS, launch, until } from "./driver.js";

const root = new URL("../../../", import.meta.url);
export const PAGE = new URL("target/page/index.html", root).href;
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
const sessions = {};
after(async () => {
  for (const { quit } of await Promise.all(Object.values(sessions))) await quit();
  rmSync(folder, { recursive: true });
});

/** Runs a test in each browser, on each screen. The page may throw no error, load nothing else, and never scroll sideways. */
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
          await body({ ...page, browser });
          assert.deepEqual(await page.troubles(), []);
        } catch (error) {
          context.diagnostic(`The page says: ${await page.texts(".message, #effort, .tally")}`);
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

/** What a user can do. An element is found by a selector and any text that it has, and is waited for. */
function pageOf(send, pointerType) {
  const run = (action, ...args) => send("/execute/sync", { script: `return (${action})(...arguments)`, args });
  const act = (source) => send("/actions", { actions: [source] });
  const path = (element) => `/element/${Object.values(element)[0]}`;

  function shown(selector, text = "") {
    const pattern = text instanceof RegExp ? [text.source, text.flags] : [text.replace(/[^\w ]/g, "\\$&")];
    const find = (selector, pattern) =>
      [...document.querySelectorAll(selector)].filter(
        (it) => it.getClientRects().length > 0 && new RegExp(...pattern).test(it.textContent),
      );
    return run(find, selector, pattern);
  }
  const sees = (selector, text) => until(async () => (await shown(selector, text))[0], `${selector} ${text ?? ""}`);

  /** Puts the pointer down on the middle of the first target, and takes it up on the last. Each is a selector and a text. */
  function drag(targets, duration = 0) {
    const middle = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const at = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
      if (element.contains(document.elementFromPoint(at.x, at.y))) return at;
      element.scrollIntoView({ block: "center", inline: "center" });
    };
    const aim = (element) => {
      window.aim = { element, isClicked: !element.matches("button") };
      element.addEventListener("click", () => (window.aim.isClicked = true), { once: true });
    };
    const attempt = async () => {
      const [elements, points] = [[], []];
      for (const target of targets) elements.push(await sees(...target));
      for (const element of elements) points.push(await run(middle, element));
      if (points.includes(null)) return false;
      const [first, ...rest] = points.map((point) => ({ type: "pointerMove", duration: 0, ...point }));
      const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
      const actions = [first, down, { type: "pause", duration }, ...rest, up];
      await run(aim, elements[0]);
      await act({ type: "pointer", id: pointerType, parameters: { pointerType }, actions });
      // An answer that comes in can move a button from under a press. One that is held down tests that it does not.
      return run((isHeld) => window.aim.isHit && (isHeld || window.aim.isClicked), duration > 0);
    };
    return until(attempt, `a press to hit ${targets}`);
  }

  async function listen() {
    await until(() => run(() => document.querySelector("section:not([hidden])")), "the page");
    await run(() => {
      // A press that misses its aim does nothing.
      const judge = (event) => {
        if (!window.aim || (window.aim.isHit ??= window.aim.element.contains(event.target))) return;
        event.preventDefault();
        event.stopPropagation();
      };
      for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, judge, true);
      window.troubles = [];
      for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(type, (event) => window.troubles.push(`${event.message ?? event.reason ?? event.blockedURI}`));
      }
    });
  }
  async function goTo(url) {
    await send("/url", { url });
    if (url.startsWith(PAGE)) await listen();
  }
  async function travel(way) {
    await send(way, {});
    await listen();
  }

  return {
    send,
    run,
    sees,
    goTo,
    drag,
    until: (condition, ...args) => until(() => run(condition, ...args), condition),
    reload: () => travel("/refresh"),
    goBack: () => travel("/back"),
    count: async (selector, text) => (await shown(selector, text)).length,
    texts: (selector) =>
      run((selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent), selector),
    value: (selector) => run((selector) => document.querySelector(selector).value, selector),
    click: (...target) => drag([target]),
    press: (name, duration) => drag([["button:enabled, summary", new RegExp(`^${name}$`)]], duration),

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
      await goTo("about:blank");
      await until(async () => {
        const [inner, { width, height }] = [await run(() => [innerWidth, innerHeight]), await send("/window/rect")];
        if (String(inner) === String(size)) return true;
        await send("/window/rect", { width: width + size[0] - inner[0], height: height + size[1] - inner[1] });
      }, `a window of ${size}`);
      await goTo(url);
    },

    troubles: () =>
      run(() => [
        ...window.troubles,
        ...performance.getEntriesByType("resource").flatMap(({ name }) => (/^(blob|data):/.test(name) ? [] : name)),
        ...(document.documentElement.scrollWidth > innerWidth ? ["it scrolls sideways"] : []),
      ]),
  };
}
