import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { example, onEachScreen } from "./browser.js";

const SAID = "#solve-message";
const PLANS = "plan,price,mon,tue\nboth,50,1,1\nearly,10,1,0\nlate,20,0,1\n";

const saved = (name) => example(`../tests/as-saved/${name}`);
const menu = (name) => `#table select[aria-label="${name}"]`;
const holds = (page, text) => page.until((text) => document.querySelector("#problem").value.includes(text), text);

async function start(page, name, text) {
  await page.choose("#example", name);
  await holds(page, text);
}

/** The name and the text of the file that the page hands to the browser. */
async function downloaded({ run, press }) {
  await run(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create((window.file = blob));
    HTMLAnchorElement.prototype.click = function () {
      window.fileName = this.download;
    };
  });
  await press("Download");
  return run(async () => [
    window.fileName,
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(await window.file.arrayBuffer()),
  ]);
}

onEachScreen("the examples have their known answers", "#solve", async (page) => {
  for (const [name, text, verb, verdict] of [
    ["pentominoes.dlx", "twelve", "Count", "9,356 solutions"],
    ["pentominoes.dlx", "twelve", "Distinct", "2,339 distinct solutions, of 9,356 in all"],
    ["rota.dlx", "A rota", "Count", "57 solutions"],
    ["rota.dlx", "A rota", "Cheapest", "costs 22, proved"],
    ["menu.dlx", "soup", "Explain", "nothing to explain"],
    ["queens.dlx", "Sixteen", "Solve", "of 16 options"],
    ["tetrominoes.dlx", "five", "Explain", "There is no solution"],
    ["ward.dlx", "A ward", "Cheapest", /proved.*is 1 short, for a penalty of 100/],
    ["ward.dlx", "A ward", "Solve", /no solution.*“Cheapest” finds the solution that breaks them least/],
    ["preferences.csv", "Ada", "Cheapest", "is worth 32, proved"],
    ["routes.csv", "shop1", "Cheapest", "costs 1723.76, proved"],
  ]) {
    await start(page, name, text);
    await page.press(verb);
    await page.sees(SAID, verdict);
    if (name.startsWith("tetro")) await page.sees("#answer", /multiple of 2.*cannot all be satisfied/s);
  }
});

onEachScreen("a first try at a spreadsheet offers its remedy", "#solve", async (page) => {
  const { press, sees, fill, value, areInView } = page;
  await holds(page, "A rota");
  await fill("#problem", PLANS);
  await sees("#table th.misread", "price");
  await press("Cheapest");
  await sees(SAID, "“price” has more in it than 0, 1 or x");
  assert.ok(await areInView(`${SAID} button`));
  await press("“price” is the cost");
  await sees(SAID, "costs 30, proved");
  await sees("#table th.costs", "price");
  await fill("#problem", "late,45", "late,20");
  await press("Cheapest");
  await sees(SAID, "costs 50, proved");

  for (const next of ["day,wed,thu,fri\nall,1,1,1\n", "a b\na\nb\n"]) {
    await fill("#problem", PLANS);
    await sees("#table", "early");
    await page.choose(menu("What price holds"), "cost");
    await fill("#at_most", "2");
    await fill("#problem", next);
    await press("Count");
    await sees(SAID, /^1 solution$/);
    assert.equal(await value("#at_most"), "");
  }
});

onEachScreen("preferences are modelled from the table alone", "#solve", async (page) => {
  const { press, sees, choose, upload } = page;
  await holds(page, "A rota");
  await upload("#problem-file", "clubs.csv", example("preferences.csv"));
  await sees("#opened", "clubs.csv");
  await press("Each cell scores its row with its column");
  await choose(menu("What the row places is"), "at most");
  await choose("#sense", "the most");
  await press("Cheapest");
  await sees(SAID, "is worth 32, proved");
});

onEachScreen("a sheet of scores raises its questions in turn", "#solve", async (page) => {
  const { press, sees, upload } = page;
  await holds(page, "A rota");
  await upload("#problem-file", "clubs.csv", example("preferences.csv"));
  await sees("#opened", "clubs.csv");
  await press("Solve");
  await sees(SAID, "“chess” has more in it");
  assert.equal(await page.count(`${SAID} button`, /label|cost/), 0);
  await press("Each cell scores its row with its column");
  await press("It says how many each column takes");
  await press("High is good, as with points");
  await sees(SAID, "is worth 32, proved");
});

onEachScreen("a sheet of choices gives the best assignment", "#solve", async (page) => {
  const { press, sees, fill, upload, reload } = page;
  await holds(page, "A rota");
  await upload("#problem-file", "form.csv.gz", gzipSync(saved("choices-as-typed.csv")));
  await sees("#table", "1st choice");
  await press("Solve");
  await sees(SAID, "How many people can each take");
  await fill(`${SAID} input`, "1");
  await press("Go on");
  await sees(SAID, /no solution.*change how many each takes/);
  await press("Change");
  await fill("#table-message input", "2");
  await fill("#table-message label:nth-of-type(3) input", "3");
  await press("Go on");
  await sees("#table-message", /Chess 2, Drama 3, Art 2, Football 2/i);
  await reload();
  await press("Solve");
  await sees(SAID, /costs 11, proved.*choice 1 for \d people/);
  await sees("#answer", /^Timestamp,Name,Class,1st choice/);
});

onEachScreen("dashes and a pupil called Max lead to no wrong answer", "#solve", async (page) => {
  const { press, sees, fill, choose } = page;
  await holds(page, "A rota");
  await fill("#problem", `${saved("ranks-dashes.csv").replace("Pupil 8", "Max")}Max,2,3,2,2\n`);
  await sees("#table-message", "has more in it");
  assert.equal(await page.count("#table-message button"), 1);
  await press("Each cell scores its row with its column");
  await choose(menu("What the row line:10 is"), "at most");
  await press("Solve");
  await press("It is a row like any other");
  await press("Low is good, as with ranks or costs");
  await sees(SAID, "costs 11, proved");
});

onEachScreen("a plan changes only where that pays", "#solve", async (page) => {
  const { press, sees, fill } = page;
  await start(page, "menu.dlx", "soup");
  await fill("#problem", "a b\na |1\nb |1\na b |5\n");
  await press("Cheapest");
  await sees(SAID, "costs 2, proved");
  await fill("#problem", "a b\na |1\nb |7\na b |1\n");
  await press("More");
  await fill("#change_cost", "3");
  await press("Cheapest");
  await sees(SAID, "costs 8, proved");
  await page.reload();
  await fill("#problem", "b |70", "b |7");
  await press("Cheapest");
  await sees(SAID, /costs 10, proved.*Of that, 9 is for 3 changes/);
  await fill("#problem", "x y\nx |1\ny |1\n");
  await press("Cheapest");
  await sees(SAID, "costs 2, proved");
  assert.equal(await page.value("#change_cost"), "");
});

onEachScreen("a long search shows progress, and stops", "#solve", async (page) => {
  const { press, sees } = page;
  await start(page, "queens.dlx", "Sixteen");
  await press("Count");
  await sees("#effort", /\d nodes/);
  await press("Stop");
  await sees(SAID, "the answer is unknown");
  await press("Solve");
  await sees(SAID, "of 16 options");
});

onEachScreen("a search for the cheapest shows its best and its bound, and keeps them", "#solve", async (page) => {
  const { press, sees, upload } = page;
  // The fewest of the 81 cards of Set that meet every set are 61, and the bound is far below that.
  const digits = (card) => [1, 3, 9, 27].map((power) => Math.floor(card / power) % 3);
  const third = (a, b) => digits(a).reduce((sum, it, at) => sum + 3 ** at * ((6 - it - digits(b)[at]) % 3), 0);
  const cards = Array.from({ length: 81 }, (_, card) => card);
  const name = (a, b) => [a, b, third(a, b)].sort((x, y) => x - y).join(".");
  const lines = cards.map((a) => [...new Set(cards.filter((b) => b !== a).map((b) => name(a, b)))]);
  const items = [...new Set(lines.flat())].map((item) => `1:|${item}`);
  await holds(page, "A rota");
  await upload("#problem-file", "set.dlx", [items, ...lines].map((words) => words.join(" ")).join("\n"));
  await sees("#opened", "set.dlx");
  await press("Cheapest");
  await sees("#standing", /^Best 6\d, bound [2-5]\d/);
  await press("Stop");
  await sees(SAID, /unproved.*Stopped/);
  await sees("#standing", "bound");
  const [file, text] = await downloaded(page);
  assert.equal(file, "answer-unproved.txt");
  assert.match(text, /^\| cost 6\d, unproved\n\| bound \d+/);
  assert.ok(text.trim().split("\n").length >= 63);
});

onEachScreen("a spreadsheet comes back as rows, and stays text", "#solve", async (page) => {
  const { press, sees, upload, choose, fill } = page;
  await holds(page, "A rota");
  const bytes = Buffer.from("plan;price;<img src=x>;caf\xe9\r\n=A1;2,50;1;1\r\ndear;9;1;1\r\n", "latin1");
  await upload("#problem-file", "plan.csv", bytes);
  await sees("#table", "<img src=x>café");
  await choose(menu("What price holds"), "cost");
  await press("Cheapest");
  await sees(SAID, "costs 2,50, proved");
  await sees("#answer", "<img src=x>");
  assert.deepEqual(await downloaded(page), ["answer.csv", "\uFEFFplan;price;<img src=x>;café\n'=A1;2,50;1;1\n"]);
  assert.equal(await page.count("img"), 0);

  await fill("#problem", "day\tmon\ttue\nboth\t1\t1\n");
  await press("Solve");
  await sees("#answer", "both");
  assert.deepEqual(await downloaded(page), ["answer.tsv", "\uFEFFday\tmon\ttue\nboth\t1\t1\n"]);
});

onEachScreen("a bad file shows the cause", "#solve", async (page) => {
  const { press, sees, upload, fill } = page;
  await holds(page, "A rota");
  await upload("#problem-file", "book.xlsx", Buffer.from("PK\x03\x04\x14\0\x06\0\x08\0\0\0[Content_Types].xml"));
  await sees(SAID, "save it as CSV");
  await holds(page, "A rota");
  await upload("#problem-file", "long.dlx", `a\n${"a\n".repeat(300_000)}`);
  await sees("#problem[readonly]");
  await press("Count");
  await sees(SAID, "300,000 solutions");
  await press("Clear");
  await sees("#problem:not([readonly])");
  await fill("#problem", "monday tuesday\nmonday\nmonday tuesdy\n");
  assert.equal(await page.count(SAID, /./), 0);
  await press("Solve");
  await sees(SAID, "Line 3, column 8: unknown item `tuesdy`; did you mean `tuesday`?");
  await sees("mark", /^tuesdy$/);
});

onEachScreen("a question waits for the problem that is being read", "#solve", async (page) => {
  await holds(page, "A rota");
  await page.upload("#problem-file", "long.dlx", `a\n${"a\n".repeat(2_000_000)}`);
  await page.press("Count");
  await page.sees(SAID, "2,000,000 solutions");
});

onEachScreen("a question that follows typing at once waits for the table", "#solve", async (page) => {
  await holds(page, "A rota");
  const typeAndAsk = (text) => {
    document.querySelector("#problem").value = text;
    document.querySelector("#problem").dispatchEvent(new Event("input"));
    document.querySelector("#verbs [value=solve]").click();
  };
  await page.run(typeAndAsk, saved("choices-as-typed.csv"));
  await page.sees(SAID, "How many people can each take");
});

onEachScreen("a typed problem survives a reload", "#solve", async (page) => {
  await holds(page, "A rota");
  await page.fill("#problem", "price,mon,tue\n50,1,1\n10,1,0\n20,0,1\n");
  await page.reload();
  await page.press("Cheapest");
  await page.sees(SAID, /The fewest is 1 option.*pick their column/);
});

onEachScreen("a typed problem comes back from the menu", "#solve", async (page) => {
  const { press, sees, fill } = page;
  for (const [text, leave] of [
    ["tea\ntea\ntea\n", () => start(page, "rota.dlx", "A rota")],
    ["jam\njam\n", () => press("Clear")],
  ]) {
    await start(page, "menu.dlx", "soup");
    await fill("#problem", text);
    await leave();
  }
  await page.until(() => !document.querySelector("#problem").value);
  await page.reload();
  await start(page, "jam", "jam");
  await start(page, "tea", "tea");
  await press("Count");
  await sees(SAID, "2 solutions");
  await start(page, "jam", "jam");
});

onEachScreen("a long typed problem costs no other its place in the menu", "#solve", async (page) => {
  for (const text of ["tea\ntea\n", `| ${"long ".repeat(600_000)}\na\na\n`]) {
    await start(page, "menu.dlx", "soup");
    await page.run((text) => {
      document.querySelector("#problem").value = text.replaceAll("long", "“ab”");
      document.querySelector("#problem").dispatchEvent(new Event("input"));
    }, text);
  }
  await start(page, "rota.dlx", "A rota");
  await page.reload();
  await start(page, "tea", "tea");
});

onEachScreen("undo does not reach into the problem before", "#solve", async (page) => {
  await holds(page, "A rota");
  await page.fill("#problem", "tea\ntea\n");
  await start(page, "menu.dlx", "soup");
  await page.click("#problem");
  await page.type("Control+z", "Control+Shift+z", "Control+y");
  assert.equal(await page.value("#problem"), example("menu.dlx"));
});

onEachScreen("a reload keeps the file and its columns", "#solve", async (page) => {
  const { press, sees, upload, reload } = page;
  await start(page, "routes.csv", "shop1");
  await reload();
  await sees("#opened", "routes.csv");
  await press("Cheapest");
  await sees(SAID, "costs 1723.76, proved");
  await upload("#problem-file", "long.dlx", `a\n${"a\n".repeat(3_000_000)}`);
  await sees("#opened", "long.dlx");
  await reload();
  await sees(SAID, "long.dlx was too long to keep");
  assert.equal(await page.value("#problem"), "");
});

onEachScreen("an engine that cannot start says so", "#solve", async (page) => {
  const { press, sees, run } = page;
  await start(page, "queens.dlx", "Sixteen");
  await press("Count");
  await press("Stop");
  await run(() => void (document.querySelector("#engine").text = btoa("damaged")));
  await press("Count");
  await sees(SAID, "could not start in this browser");
});
