import assert from "node:assert/strict";
import { example, onEachScreen } from "./browser.js";

const LINKS = 'article[aria-label="Dancing Links"]';
const TEXTBOOK = 'article[aria-label="Backtracking"]';
const ITEMS = Array.from({ length: 30 }, (_, at) => `i${at}`);
/** It has 2^30 solutions. */
const ENDLESS = [ITEMS.join(" "), ...ITEMS, ...ITEMS].join("\n");

const nodes = async ({ texts }) => Number((await texts(`${TEXTBOOK} .tally`))[0].replace(/\D/g, ""));

async function queens({ choose, fill, type }, size) {
  await choose("#subject", "queens");
  await fill("#queens", size);
  await type("Enter");
}

async function matrix({ choose, fill, press, sees }, text) {
  await choose("#subject", "matrix");
  await sees(".matrix, #watch-message p");
  await fill("#small", text);
  await press("Apply");
}

/** From now on, `window.searches` counts the requests to the engines. */
const countSearches = ({ run }) =>
  run(() => {
    const post = Worker.prototype.postMessage;
    window.searches = 0;
    Worker.prototype.postMessage = function (request) {
      window.searches += request.ask ? 1 : 0;
      post.call(this, request);
    };
  });

/** Runs in the page. It hands the lane ten pieces of news at once, as a slow device gets them, and counts the drawings. */
async function drawingsOfABacklog() {
  const { target: worker, data } = await new Promise((resolve) => (window.probe.onNews = resolve));
  let drawings = 0;
  const observer = new MutationObserver((changes) => (drawings += changes.length));
  observer.observe(document.querySelector(".tally"), { childList: true });
  for (let later = 1; later <= 10; later += 1) {
    const frames = data.news.frames.map((frame) => ({ ...frame, step: frame.step + later }));
    worker.onmessage({ data: { news: { ...data.news, frames } } });
  }
  await new Promise(requestAnimationFrame);
  return drawings + observer.takeRecords().length;
}

onEachScreen("both searches step, run and pause together", "#watch", async ({ press, sees, choose, count }) => {
  await sees(TEXTBOOK, "0 nodes");
  for (const button of ["Step", "Step", "Step", "Back"]) await press(button);
  await sees(TEXTBOOK, /2 nodes.*At the first empty cell/);
  await sees(LINKS, /2 nodes.*way/i);
  await choose("#speed", "3");
  await press("Run");
  await sees(TEXTBOOK, /\d\d nodes/);
  await press("Pause");
  await press("Rewind");
  await sees(TEXTBOOK, /g0 nodes/);
  await choose("#speed", "14");
  await press("Run");
  await sees(TEXTBOOK, "Solved.");
  await sees(LINKS, "Solved.");
  assert.equal(await count(".piece"), 2 * (36 + 9));
  assert.equal(await count("#watch-message", /several/), 0);
  await press("Back");
  await sees(TEXTBOOK, "the next that fits");
});

onEachScreen("a step shows its column, its rows and any dead end", "#watch", async (page) => {
  const { press, sees, texts, count } = page;
  await queens(page, "4");
  await sees(TEXTBOOK, /g0 nodes/);
  await press("Step");
  await sees(".extract", "Column r2, to fill row 2, has 4 rows");
  assert.deepEqual(await texts(".extract [aria-current]"), ["a queen at row 2, column 1"]);
  assert.deepEqual(await texts(".covers code"), ["r2", "c1", "a2", "b3"]);
  assert.deepEqual([await count("path.marked"), await count("path.outline"), await count("path.blocked")], [2, 2, 0]);
  await press("Step");
  await sees(TEXTBOOK, "a dead end: there is no way to fill row 3");
  assert.equal(await count(`${TEXTBOOK} path.blocked`), 1);
});

const REJOINED =
  "#play=11,3,A3,6,A4,7,B1,5,C1,9,B4,3,B5,6,B9,9,C9,4,C5,7,C6,7,D7,8,E7,3,E1,8,F1,7,E2,2,E3,9,F7,4,F8,6,H7,5,I7,6,I1,2,I2,B6,F9,I8,I9,A5,G6,I3,G9,D1";

onEachScreen("other joins are no other solution", REJOINED, async ({ press, sees, choose, click, count }) => {
  await sees("#play.ready");
  await click("nav a", "Watch");
  await choose("#subject", "mine");
  await press("End");
  await sees(TEXTBOOK, "Solved.");
  await sees(LINKS, "Solved.");
  assert.equal(await count("#watch-message", /several/), 0);
});

onEachScreen("coordinates have one size, and keep off the buttons", "#watch", async (page) => {
  const heights = [];
  for (const size of ["1", "9", "28"]) {
    await queens(page, size);
    await page.until((size) => document.querySelector("svg.board")?.viewBox.baseVal.width === Number(size), size);
    const { top, height } = await page.run(() =>
      document.querySelector(".names text").getBoundingClientRect().toJSON(),
    );
    assert.ok(top > (await page.run(() => document.querySelector("#transport").getBoundingClientRect().bottom)));
    heights.push(height);
  }
  assert.ok(Math.max(...heights) < 1.5 * Math.min(...heights), String(heights));
});

onEachScreen("another subject starts at its start, even during End", "#watch", async (page) => {
  await matrix(page, ENDLESS);
  await page.sees("thead", "i29");
  await page.press("End");
  await page.sees(".tally", /,\d{3} solutions/);
  await page.choose("#subject", "example");
  await page.sees(TEXTBOOK, /g0 nodes/);
  await page.sees("#run", "Run");
  await page.press("Step");
  await page.sees(TEXTBOOK, "1 node");
});

onEachScreen("presses while a puzzle loads all count", "#solve", async ({ run, sees, press, reload }) => {
  const hurry = (id) => {
    history.replaceState(null, "", "#watch");
    dispatchEvent(new Event("hashchange"));
    for (let presses = 0; presses < 2; presses += 1) document.getElementById(id).click();
    history.replaceState(null, "", "#solve");
  };
  await run(hurry, "finish");
  await sees(TEXTBOOK, "Solved.");
  await reload();
  await run(hurry, "run");
  await sees(TEXTBOOK, "0 nodes");
  await sees("#run", "Run");
  await press("Step");
  await sees(TEXTBOOK, "1 node");
});

onEachScreen("Pause pauses, just after a size is typed", "#watch", async (page) => {
  const { press, sees, fill, choose } = page;
  for (const size of ["27", "4"]) {
    await queens(page, "28");
    await choose("#speed", "6");
    await press("Run");
    await fill("#queens", size);
    await press("Pause", 300);
    await page.until((size) => document.querySelector("svg.board")?.viewBox.baseVal.width === Number(size), size);
    await sees("#run", "Run");
  }
});

onEachScreen("the controls say what runs, after Back and after a visit to Play", "#watch", async (page) => {
  const { press, sees, choose, value, click, goTo, goBack } = page;
  await queens(page, "9");
  await choose("#speed", "4");
  await goTo("about:blank");
  await goBack();
  await sees("#rate", "100 a second");
  assert.deepEqual([await value("#subject"), await value("#queens"), await value("#speed")], ["queens", "9", "4"]);
  await press("Step");
  await sees(TEXTBOOK, "a queen at row 1");

  await click("nav a", "Play");
  await sees("#play.ready");
  await click("nav a", "Watch");
  await choose("#subject", "mine");
  for (const button of ["Step", "Step"]) await press(button);
  await sees(LINKS, "2 nodes");
  await click("nav a", "Play");
  await click("nav a", "Watch");
  await press("Step");
  await sees(LINKS, "3 nodes");
});

onEachScreen("queens take the nodes that the textbook says", "#watch", async (page) => {
  const { press, sees } = page;
  for (const [size, expected, end] of [
    ["3", 5, "no solution"],
    ["8", 113, "Solved"],
    ["20", 199_635, "Solved"],
  ]) {
    await queens(page, size);
    await sees(TEXTBOOK, /g0 nodes/);
    await press("End");
    await sees(TEXTBOOK, end);
    await sees(LINKS, end);
    assert.equal(await nodes(page), expected);
  }
  await sees("#watch-message", "several solutions");
  await countSearches(page);
  for (let presses = 0; presses < 10; presses += 1) await press("Back");
  assert.deepEqual([await nodes(page), await page.run(() => window.searches)], [199_625, 0]);
  await queens(page, "29");
  await sees("#watch-message", "from 1 to 28");
});

onEachScreen("many presses of Back share one search", "#watch", async (page) => {
  await queens(page, "20");
  await page.press("End");
  await page.sees(TEXTBOOK, "Solved");
  await countSearches(page);
  await page.run(() => Array.from({ length: 150 }, () => document.querySelector("#back").click()));
  await page.sees(TEXTBOOK, "199,485 nodes");
  assert.equal(await page.run(() => window.searches), 1);
});

onEachScreen("pentominoes have no textbook solver", "#watch", async ({ press, sees, choose, texts, count }) => {
  await choose("#subject", "pentominoes");
  await press("End");
  await sees(LINKS, /the [A-Z] on \d\.\d+ .*Solved\./);
  assert.equal((await texts(".piece text")).sort().join(""), "FILNPTUVWXYZ");
  assert.equal(await count(".tally"), 1);
});

onEachScreen("the matrix is covered and uncovered", "#watch", async (page) => {
  const { press, sees, choose, count, texts, fill } = page;
  await choose("#subject", "matrix");
  await press("End");
  await sees(LINKS, "2 solutions");
  assert.equal(await count(".covered, .gone, .chosen"), 0);

  await matrix(page, Array.from({ length: 41 }, (_, at) => `i${at}`).join(" "));
  await sees("#watch-message", "up to 40 items");
  await matrix(page, example("menu.dlx"));
  await sees("thead", "soup");
  await press("Step");
  await sees(".note", "Choose soup: it has 2 options left, and no item has fewer to spare.");
  for (let steps = 0; steps < 3; steps += 1) await press("Step");
  await sees(".note", "Cover fish: hides options 2, 5.");
  assert.deepEqual(await texts("th.covered"), ["soup", "fish"]);
  assert.deepEqual(await texts(".gone th"), ["1", "2", "5"]);
  await sees('th[aria-label="option 0, chosen"]');

  // The click that ends an edit is not lost.
  await fill("#small", `${example("menu.dlx")}tart\n`);
  await press("End", 100);
  await sees(".ended", "solutions");
});

onEachScreen("the matrix shows colours, multiplicities, amounts and labels", "#watch", async (page) => {
  const { press, sees, count, texts } = page;
  await matrix(page, "<b>a b | x\n<b>a x:red\nb x:red\nb x:blue");
  await sees("thead", "<b>a");
  for (let steps = 0; steps < 4; steps += 1) await press("Step");
  assert.equal(await count("th.covered", "x"), 0);
  await sees('th.coloured:not(.covered)[aria-label="x, coloured red"]');

  await matrix(page, "3:4|hours day\n3|hours day\nhours");
  await sees("tfoot", "times3–41");
  assert.deepEqual(await texts("tbody td span"), ["3", "1", "1"]);
  await matrix(page, example("matrix.csv"));
  await sees("tbody th", "0 left");
});

onEachScreen("a large matrix keeps the step in view", "#watch", async (page) => {
  const { press, sees, areInView } = page;
  const options = ITEMS.flatMap((item, at) => (at < 29 ? [item, `${item} i${(at + 15) % 29}`] : []));
  await matrix(page, [ITEMS.join(" "), "i29 i0", ...options, "i29 i14"].join("\n"));
  await sees("thead", "i29");
  for (let steps = 0; steps < 2; steps += 1) await press("Step");
  await sees(".note", "Cover i29: hides options 0, 59.");
  assert.ok(await areInView("#transport button, .note, th.focus, tr.focus th, tr.focus td.focus"));
  for (let steps = 0; steps < 2; steps += 1) await press("Step");
  await sees(".note", "Cover i0");
  assert.ok(await areInView("#transport button, .note, th.focus, tr.focus th, tr.focus td.focus"));
});

onEachScreen("End shows how far it has come, and Pause keeps that", "#watch", async (page) => {
  const { press, sees, texts } = page;
  await matrix(page, ENDLESS);
  await sees("thead", "i29");
  await press("End");
  await sees(".tally", /,\d{3} solutions/);
  assert.ok((await page.run(drawingsOfABacklog)) <= 1);
  await countSearches(page);
  await press("End");
  await press("Pause");
  const before = await texts(".note, .tally");
  assert.match(before[0], /,\d{3} solutions/);
  await press("Step");
  assert.notDeepEqual(await texts(".note, .tally"), before);
  await press("Back");
  assert.deepEqual([await texts(".note, .tally"), await page.run(() => window.searches)], [before, 0]);
});

onEachScreen("an edited matrix survives a reload", "#watch", async ({ sees, choose, fill, reload }) => {
  await choose("#subject", "matrix");
  await sees("#lanes", "soup");
  await fill("#small", "tea\ntea\n");
  await reload();
  await sees("#lanes", "tea");
});
