import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { onEachScreen } from "./browser.js";

const SAID = "#solve-message";

async function start(page, name, text) {
  await page.selectOption("#example", name);
  await page.waitForFunction((text) => document.querySelector("#problem").value.includes(text), text);
}

async function downloaded(page, press) {
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download")]);
  return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
}

onEachScreen("the examples have their known answers", "#solve", async (page, { press, sees }) => {
  for (const [name, text, verb, verdict] of [
    ["pentominoes.dlx", "twelve", "Count", "9356 solutions"],
    ["rota.dlx", "A rota", "Count", "57 solutions"],
    ["rota.dlx", "A rota", "Cheapest", "costs 22, proved"],
    ["menu.dlx", "soup", "Explain", "nothing to explain"],
    ["queens.dlx", "Sixteen", "Solve", "of 16 options"],
    ["tetrominoes.dlx", "five", "Explain", "There is no solution"],
    ["ward.dlx", "A ward", "Cheapest", /proved.*is 1 short, for a penalty of 100/],
    ["ward.dlx", "A ward", "Solve", "left unheeded"],
    ["preferences.csv", "Ada", "Cheapest", "is worth 32, proved"],
    ["routes.csv", "shop1", "Cheapest", "costs 1723.76, proved"],
  ]) {
    await start(page, name, text);
    await press(verb);
    await sees(SAID, verdict);
    if (name.startsWith("tetro")) await sees("#answer", /multiple of 2.*cannot all be satisfied/s);
  }
});

onEachScreen("a plan changes only where that pays", "#solve", async (page, { press, sees }) => {
  await start(page, "menu.dlx", "soup");
  await page.fill("#problem", "a b\na |1\nb |1\na b |5\n");
  await press("Cheapest");
  await sees(SAID, "costs 2, proved");
  await page.fill("#problem", "a b\na |1\nb |7\na b |1\n");
  await page.getByText("Goal", { exact: true }).click();
  await page.fill("#change_cost", "3");
  await press("Cheapest");
  await sees(SAID, "costs 8, proved");
});

onEachScreen("a long search shows progress, and stops", "#solve", async (page, { press, sees }) => {
  await start(page, "queens.dlx", "Sixteen");
  await press("Count");
  await sees("#effort", /\d nodes/);
  await press("Stop");
  await sees(SAID, "the answer is unknown");
  await press("Solve");
  await sees(SAID, "of 16 options");
});

onEachScreen("a stopped search for the cheapest keeps its best", "#solve", async (page, { press, sees }) => {
  // The fewest of the 81 cards of Set that meet every set are 61, and the bound is far below that.
  const digits = (card) => [1, 3, 9, 27].map((power) => Math.floor(card / power) % 3);
  const third = (a, b) => digits(a).reduce((sum, it, at) => sum + 3 ** at * ((6 - it - digits(b)[at]) % 3), 0);
  const cards = Array.from({ length: 81 }, (_, card) => card);
  const name = (a, b) => [a, b, third(a, b)].sort((x, y) => x - y).join(".");
  const lines = cards.map((a) => [...new Set(cards.filter((b) => b !== a).map((b) => name(a, b)))]);
  const items = [...new Set(lines.flat())].map((item) => `1:|${item}`);
  await start(page, "menu.dlx", "soup");
  await page.fill("#problem", [items, ...lines].map((words) => words.join(" ")).join("\n"));
  await press("Cheapest");
  await sees(SAID, "best so far");
  await press("Stop");
  await sees(SAID, /unproved.*Stopped/);
  assert.ok((await downloaded(page, press))[1].trim().split("\n").length >= 61);
});

onEachScreen("a spreadsheet comes back as rows, and stays text", "#solve", async (page, { press, sees, upload }) => {
  await start(page, "menu.dlx", "soup");
  await upload(
    "#problem-file",
    "plan.csv",
    Buffer.from("plan;price;<img src=x>;caf\xe9\r\n=A1;2,50;1;1\r\ndear;9;1;1\r\n", "latin1"),
  );
  await page.waitForFunction(() => document.querySelector("#problem").value.includes("café"));
  await page.getByText("Spreadsheet columns").click();
  await page.fill("#costs", "price");
  await press("Cheapest");
  await sees(SAID, "costs 2,50, proved");
  await sees("#answer", "<img src=x>");
  assert.deepEqual(await downloaded(page, press), ["answer.csv", "\uFEFFplan;price;<img src=x>;café\n'=A1;2,50;1;1\n"]);
  assert.equal(await page.locator("img").count(), 0);
});

onEachScreen("a bad file shows the line and the cause", "#solve", async (page, { press, sees, upload }) => {
  await start(page, "menu.dlx", "soup");
  await upload("#problem-file", "long.dlx", Buffer.from(`a\n${"a\n".repeat(300_000)}`));
  await page.waitForFunction(() => document.querySelector("#problem").readOnly);
  await press("Count");
  await sees(SAID, "300000 solutions");
  await press("Clear");
  await page.fill("#problem", "monday tuesday\nmonday\nmonday tuesdy\n");
  assert.equal(await page.locator(SAID).textContent(), "");
  await press("Solve");
  await sees(SAID, "Line 3, column 8: unknown item `tuesdy`; did you mean `tuesday`?");
  await sees("mark", /^tuesdy$/);
});

onEachScreen("a question waits for the problem that is being read", "#solve", async (page, { press, sees, upload }) => {
  await start(page, "rota.dlx", "A rota");
  await upload("#problem-file", "long.dlx", Buffer.from(`a\n${"a\n".repeat(2_000_000)}`));
  await press("Count");
  await sees(SAID, "2000000 solutions");
});

onEachScreen("a typed problem survives a reload", "#solve", async (page, { press, sees }) => {
  await start(page, "menu.dlx", "soup");
  await page.fill("#problem", "price,mon,tue\n50,1,1\n10,1,0\n20,0,1\n");
  await page.reload();
  await press("Cheapest");
  await sees(SAID, /The fewest is 1 option.*name their column/);
});

onEachScreen("a typed problem comes back from the menu", "#solve", async (page, { press, sees }) => {
  for (const [text, leave] of [
    ["tea\ntea\ntea\n", () => start(page, "rota.dlx", "A rota")],
    ["jam\njam\n", () => press("Clear")],
  ]) {
    await start(page, "menu.dlx", "soup");
    await page.fill("#problem", text);
    await leave();
  }
  await page.waitForFunction(() => !document.querySelector("#problem").value);
  await page.reload();
  await start(page, { label: "jam" }, "jam");
  await start(page, { label: "tea" }, "tea");
  await press("Count");
  await sees(SAID, "2 solutions");
  await start(page, { label: "jam" }, "jam");
});

onEachScreen("a reload keeps the file and its columns", "#solve", async (page, { press, sees, upload }) => {
  await start(page, "routes.csv", "shop1");
  await page.reload();
  await press("Cheapest");
  await sees(SAID, "costs 1723.76, proved");
  await upload("#problem-file", "long.dlx", Buffer.from(`a\n${"a\n".repeat(3_000_000)}`));
  await page.waitForFunction(() => document.querySelector("#problem").value.startsWith("a\na"));
  await page.reload();
  await sees(SAID, "long.dlx was too long to keep");
  assert.equal(await page.inputValue("#problem"), "");
});

onEachScreen("an engine that cannot start says so", "#solve", async (page, { press, sees }) => {
  await start(page, "queens.dlx", "Sixteen");
  await press("Count");
  await press("Stop");
  await page.evaluate(() => (document.querySelector("#engine").text = btoa("damaged")));
  await press("Count");
  await sees(SAID, "could not start in this browser");
});
