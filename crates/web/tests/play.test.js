import assert from "node:assert/strict";
import { example, onEachScreen } from "./browser.js";

// The first of the examples. Its solution starts 7 9 8 2.
const LINK = `#play=${example("puzzles.txt")
  .split(/\s+/)
  .slice(0, 1 + 4 * 14 + 9)
  .join(",")}`;

const cell = (page, name) => page.getByRole("gridcell", { name: new RegExp(`^${name},`) });
const named = (page, name) => page.getByRole("gridcell", { name, exact: true }).waitFor();

async function drag(page, from, to, isPhone) {
  const boxes = [await cell(page, from).boundingBox(), await cell(page, to).boundingBox()];
  const [start, end] = boxes.map(({ x, y, width }) => ({ x: x + width / 2, y: y + width / 2 }));
  if (isPhone) {
    const session = await page.context().newCDPSession(page);
    for (const [type, touchPoints] of [
      ["touchStart", [start]],
      ["touchMove", [end]],
      ["touchEnd", []],
    ]) {
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
  } else {
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(end.x, end.y, { steps: 4 });
    await page.mouse.up();
  }
}

onEachScreen("entries are made, undone and kept", LINK, async (page, { press, sees, isPhone }) => {
  await named(page, "A3, 8, given, joined to A4");
  await sees("#left", "22");
  await cell(page, "A1")[isPhone ? "tap" : "click"]();
  await press("7");
  await cell(page, "A2").click();
  await press("4");
  await drag(page, "A1", "A2", isPhone);
  await named(page, "A2, 4, joined to A1");
  await page.getByRole("listitem", { name: "4-7, laid" }).waitFor();
  await sees("#left", "21");

  await cell(page, "B2").click();
  await press("Pencil");
  for (const digit of "6393") await press(digit);
  await press("Pencil");
  await press("Join");
  await cell(page, "B3").click();
  await named(page, "B2, empty, pencilled 6 9, joined to B3");
  await press("8");
  await named(page, "B3, 8, clash, joined to B2");
  await named(page, "A3, 8, given, clash, joined to A4");

  await press("Undo");
  await page.reload();
  await named(page, "B3, empty, joined to B2");
  await press("Redo");
  await named(page, "B3, 8, clash, joined to B2");
  await cell(page, "A3").click();
  await press("Erase");
  await named(page, "A3, 8, given, clash, joined to A4");
});

onEachScreen("the keyboard does it all", LINK, async (page) => {
  await cell(page, "A1").focus();
  for (const key of ["Shift+Digit3", "Shift+ArrowRight", "4", "ArrowDown", "7", "Backspace", "Control+z"]) {
    await page.keyboard.press(key);
  }
  await named(page, "A1, empty, pencilled 3, joined to A2");
  await named(page, "A2, 4, joined to A1");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "B2, 7");
});

onEachScreen("a check names mistakes, and hints lead to the finish", LINK, async (page, { press, sees }) => {
  await cell(page, "A1").click();
  await press("4");
  await press("Check");
  await sees("#play-message", "The digit at A1 is wrong.");
  await named(page, "A1, 4, wrong");
  await press("Erase");
  await press("Check");
  await sees("#play-message", "No mistakes");
  while ((await page.getByRole("gridcell", { name: /empty/ }).count()) > 0) {
    await page.keyboard.press("h");
    await page.getByRole("gridcell", { name: /hint/ }).first().waitFor();
    await press("Fill it in");
  }
  await sees("#play-message", "Solved!");
  const digits = () => page.getByRole("gridcell").allTextContents();
  const hinted = await digits();
  await press("Start again");
  await sees("#left", "22");
  await press("Solution");
  await sees("#left", "0");
  assert.deepEqual(await digits(), hinted);
});

onEachScreen(
  "new puzzles have their grade, and links and history bring them back",
  "",
  async (page, { press, sees }) => {
    await sees("#grade", "easy");
    await page.locator("[aria-selected=true]").click();
    await page.keyboard.press("Shift+Digit5");
    await press("New…");
    await press("Hard");
    await sees("#grade", "hard");
    await press("Share");
    const [link, board] = [
      await page.getByLabel("Link", { exact: true }).inputValue(),
      await page.locator("#cells").ariaSnapshot(),
    ];
    await page.goBack();
    await sees("#grade", "easy");
    await page.getByRole("gridcell", { name: /pencilled 5/ }).waitFor();
    await page.evaluate(() => localStorage.clear());
    await page.goto("about:blank");
    await page.goto(link);
    await sees("#grade", "hard");
    assert.equal(await page.locator("#cells").ariaSnapshot(), board);
    await press("Hint");
    await sees("#play-message", "Fill it in");
  },
);

onEachScreen(
  "puzzles are opened as they were saved, or refused with the place",
  LINK,
  async (page, { press, sees, upload }) => {
    await press("New…");
    await upload(
      "#puzzle-file",
      "puzzles.txt",
      Buffer.from(`\uFEFF${example("puzzles.txt").replaceAll("\n", "\r\n")}`, "utf16le"),
    );
    await sees("#play-message", /puzzle 1 of the \d+/);
    await press("New…");
    await page.fill("#puzzle-number", "2");
    await press("Play it");
    await named(page, "B3, 3, given, joined to C3");
    await press("New…");
    await page.fill("#puzzle-text", example("grid.txt"));
    await press("Play it");
    await named(page, "A3, 8, given, joined to A4");
    await press("New…");
    await page.fill("#puzzle-text", "0\nB1 I9 A5 D5 E9 F8 G8 D8 F3\n");
    await press("Play it");
    await sees("#grade", "several solutions");
    await press("New…");
    await page.fill("#puzzle-text", "1\n3 A1 7 C2\nH5 A9 E5 F5 A7 H7 C7 G4 A3");
    await press("Play it");
    await sees("#chooser-message", /Line 2.*A1 and C2 do not touch/);
  },
);

onEachScreen("a link stays text", `#play=1,3,A1,${encodeURIComponent("<img/src=x>")},A2,B1`, async (page, { sees }) => {
  await sees("#play-message pre", "<img/src=x>");
  assert.equal(await page.locator("img").count(), 0);
});

onEachScreen("a game prints on one page, without the controls", LINK, async (page, { sees }) => {
  await sees("#left", "22");
  assert.match((await page.pdf({ format: "A4" })).toString("latin1"), /\/Count 1\b/);
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.getByRole("button").count(), 0);
  assert.equal(await page.getByRole("gridcell").count(), 81);
});

onEachScreen("two tabs share one game", LINK, async (page, { press }) => {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await named(other, "A1, empty");
  await press("7");
  await named(other, "A1, 7");
  await cell(other, "A2").click();
  await other.keyboard.press("9");
  await named(page, "A2, 9");
  await named(page, "A1, 7");
});

onEachScreen("going back drops a puzzle that is still opening", LINK, async (page, { sees }) => {
  await sees("#left", "22");
  const [, second] = example("puzzles.txt").split(/\n(?=\d+\n)/);
  await page.evaluate(
    async (links) => {
      for (const link of links) {
        history.replaceState(null, "", link);
        dispatchEvent(new Event("hashchange"));
      }
    },
    [`#play=${second.trim().split(/\s+/).join(",")}`, LINK],
  );
  await page.waitForTimeout(1000);
  assert.ok(page.url().endsWith(LINK));
  await named(page, "A3, 8, given, joined to A4");
});

onEachScreen("an idle tab saves nothing", LINK, async (page, { press }) => {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await named(other, "A1, empty");
  await other.evaluate(() => (Storage.prototype.setItem = () => (window.hasSaved = true)));
  await press("7");
  await named(other, "A1, 7");
  assert.equal(await other.evaluate(() => window.hasSaved), undefined);
});

onEachScreen("a game of the first format opens, and outlasts untouched puzzles", "#solve", async (page) => {
  const stored = JSON.parse(example("../tests/stored/v2/games.json"));
  await page.evaluate((stored) => {
    const [[key, games]] = Object.entries(stored);
    const [game] = JSON.parse(games);
    const untouched = Array.from({ length: 19 }, (_, at) => ({ ...game, puzzle: `${at}`, past: [], future: [] }));
    localStorage.setItem(key, JSON.stringify([...untouched, game]));
  }, stored);
  const [, second] = example("puzzles.txt").split(/\n(?=\d+\n)/);
  await page.evaluate((link) => (location.hash = link), `#play=${second.trim().split(/\s+/).join(",")}`);
  await page.locator("#play.ready").waitFor();
  await page.evaluate((link) => (location.hash = link), LINK);
  await named(page, "A2, empty, pencilled 4, joined to A1");
  await named(page, "A1, 7, joined to A2");
  await page.keyboard.press("Control+y");
  await named(page, "A2, empty, pencilled 4 9, joined to A1");
});
