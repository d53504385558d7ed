// Opens the built page from disk in headless Chromium. `CHROMIUM` names the program, if it is not on the path.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const root = new URL("../../../", import.meta.url);
export const PAGE = new URL("target/page/index.html", root).href;
export const example = (name) => readFileSync(new URL(`examples/${name}`, root), "utf8");

const SCREENS = {
  desktop: { viewport: { width: 1200, height: 800 } },
  phone: {
    viewport: { width: 360, height: 700 },
    hasTouch: true,
    isMobile: true,
    deviceScaleFactor: 2,
    colorScheme: "dark",
  },
};

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
});
after(() => browser.close());

/** Runs a test on each screen. The page may log no error, load nothing else, and never scroll sideways. */
export function onEachScreen(name, hash, body) {
  for (const [screen, settings] of Object.entries(SCREENS)) {
    test(`${name}, on a ${screen}`, async () => {
      const context = await browser.newContext(settings);
      const [page, troubles] = [await context.newPage(), []];
      page.setDefaultTimeout(60_000);
      page.on("pageerror", (error) => troubles.push(error.message));
      page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
      page.on("request", (request) => {
        if (!request.url().startsWith(PAGE) && !/^(blob|data):/.test(request.url())) troubles.push(request.url());
      });
      try {
        await page.goto(PAGE + hash);
        await body(page, { isPhone: screen === "phone", ...helpers(page) });
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), settings.viewport.width);
        assert.deepEqual(troubles, []);
      } finally {
        if (process.env.SCREENSHOTS) {
          await page.screenshot({
            path: join(process.env.SCREENSHOTS, `${name.slice(0, 24)} ${screen}.png`),
            fullPage: true,
          });
        }
        await context.close();
      }
    });
  }
}

function helpers(page) {
  return {
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** Waits until an element has this text. */
    sees: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    upload: (selector, name, buffer) => page.setInputFiles(selector, { name, mimeType: "text/plain", buffer }),
  };
}
