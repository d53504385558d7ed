import assert from "node:assert/strict";
import { example, onEachScreen } from "./browser.js";

const [LINKS, TEXTBOOK] = ["Dancing Links", "Backtracking"].map((name) => `article[aria-label="${name}"]`);
const tallies = (page) => page.locator(".tally").allTextContents();

onEachScreen("both searches step, run and pause together", "#watch", async (page, { press, sees }) => {
  await sees(TEXTBOOK, "0 nodes");
  for (const button of ["Step", "Step", "Step", "Back"]) await press(button);
  await sees(TEXTBOOK, /2 nodes.*At the first empty cell/);
  await sees(LINKS, /2 nodes.*way/i);
  await page.locator("#speed").fill("3");
  await press("Run");
  await sees(TEXTBOOK, /\d\d nodes/);
  await press("Pause");
  await press("Rewind");
  await sees(TEXTBOOK, /g0 nodes/);
  await page.locator("#speed").fill("14");
  await press("Run");
  await sees(TEXTBOOK, "Solved.");
  await sees(LINKS, "Solved.");
  assert.equal(await page.locator(".piece").count(), 2 * (36 + 9));
  await press("Back");
  await sees(TEXTBOOK, "the next that fits");
});

onEachScreen("queens take the nodes that the textbook says", "#watch", async (page, { press, sees }) => {
  await page.selectOption("#subject", "queens");
  for (const [size, nodes, end] of [
    ["3", "5", "no solution"],
    ["8", "113", "Solved"],
    ["20", "199,635", "Solved"],
  ]) {
    await page.fill("#queens", size);
    await page.locator("#queens").blur();
    await sees(TEXTBOOK, /g0 nodes/);
    await press("End");
    await sees(TEXTBOOK, end);
    await sees(LINKS, end);
    assert.equal((await tallies(page))[1], `${nodes} nodes`);
  }
});

onEachScreen("pentominoes have no textbook solver", "#watch", async (page, { press, sees }) => {
  await page.selectOption("#subject", "pentominoes");
  await press("End");
  await sees(LINKS, "Solved.");
  assert.equal((await page.locator(".piece text").allTextContents()).sort().join(""), "FILNPTUVWXYZ");
  assert.equal((await tallies(page)).length, 1);
});

onEachScreen("the matrix is covered and uncovered", "#watch", async (page, { press, sees }) => {
  const edit = async (text) => {
    await page.fill("#small", text);
    await page.locator("#small").blur();
  };
  await page.selectOption("#subject", "matrix");
  await press("End");
  await sees(LINKS, "2 solutions");
  assert.equal(await page.locator(".covered, .gone, .chosen").count(), 0);

  await edit(Array.from({ length: 41 }, (_, at) => `i${at}`).join(" "));
  await sees("#watch-message", "up to 40 items");
  await edit("<b>a b | x\n<b>a b\n<b>a x:red\nb x:blue");
  await sees("thead", "<b>a");
  await sees("tbody", "blue");

  await edit(example("menu.dlx"));
  await sees("thead", "soup");
  await press("Step");
  await sees(".note", "Choose soup: it has 2 options left, and no item has fewer to spare.");
  for (let steps = 0; steps < 3; steps += 1) await press("Step");
  await sees(".note", "Cover fish: hides options 2, 5.");
  assert.deepEqual(await page.locator("th.covered").allTextContents(), ["soup", "fish"]);
  assert.deepEqual(await page.locator(".gone th").allTextContents(), ["1", "2", "5"]);
  await page.getByRole("rowheader", { name: "option 0, chosen" }).waitFor();

  // The click that ends an edit is not lost.
  await page.fill("#small", `${example("menu.dlx")}tart\n`);
  await page.getByRole("button", { name: "End" }).click({ delay: 100 });
  await sees(".ended", "solutions");
});

onEachScreen("a search without end can be stopped", "#watch", async (page, { press, sees }) => {
  const items = Array.from({ length: 30 }, (_, at) => `i${at}`);
  await page.selectOption("#subject", "matrix");
  await sees("thead", "soup");
  await page.fill("#small", [items.join(" "), ...items, ...items].join("\n"));
  await page.locator("#small").blur();
  await sees("thead", "i29");
  await press("End");
  await press("Pause");
  await press("Step");
  await sees(".note", "Choose i0");
});

onEachScreen("an edited matrix survives a reload", "#watch", async (page, { sees }) => {
  await page.selectOption("#subject", "matrix");
  await sees("#lanes", "soup");
  await page.fill("#small", "tea\ntea\n");
  await page.reload();
  await page.selectOption("#subject", "matrix");
  await sees("#lanes", "tea");
});
