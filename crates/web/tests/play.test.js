import assert from "node:assert/strict";
import { PAGE, example, onEachScreen } from "./browser.js";

const PUZZLES = example("puzzles.txt").split(/\n(?=\d+\n)/);
// The solution of the first starts 7 9 8 2.
const [LINK, SECOND] = PUZZLES.map((puzzle) => `#play=${puzzle.trim().split(/\s+/).join(",")}`);
const HARD = "7,7,A6,2,A7,3,C6,7,C7,2,F1,6,G1,3,F2,9,G2,3,H4,8,H5,5,I1,8,I2,3,I7,4,I8,A5,C3,A8,G5,E9,D3,G4,C4,A9";
const SAID = "#play-message";

const cell = (name) => `[role=gridcell][aria-label^="${name},"]`;
const named = (name) => `[aria-label="${name}"]`;
const focused = () => document.activeElement.ariaLabel;

/** Runs in the page. It gives the place in the window of each element. */
const placesOf = (selector) =>
  [...document.querySelectorAll(selector)].map((element) => {
    const { x, y } = element.getBoundingClientRect();
    return `${element.textContent} at ${x}, ${y}`;
  });

/** Runs in the page. It gives the names of the cells that a selector finds. */
const namesOf = (selector) => [...document.querySelectorAll(selector)].map((cell) => cell.ariaLabel.slice(0, 2));

/** Fills hints in, until one is shown that matches. */
async function followHintsUpTo({ type, sees, count }, pattern) {
  for (;;) {
    await type("h");
    await sees("#follow");
    if (await count(`${SAID} p`, pattern)) return;
    await type("f");
  }
}

async function paste({ press, fill }, text) {
  await press("New…");
  await fill("#puzzle-text", text);
  await press("Play it");
}

/** Opens a second tab, and calls `body` with a function that goes to the other one. */
async function inTwoTabs({ send, goTo, sees, run, checkTroubles, browser }, body) {
  const handles = [await send("/window"), (await send("/window/new", { type: "window" })).handle];
  const swap = async () => {
    await send("/window", { handle: handles.reverse()[0] });
    // Its windows get the focus from a window manager, and here there is none.
    if (browser === "webkit") await run(() => dispatchEvent(new Event("focus")));
  };
  const [first, second] = handles;
  await sees(named("A1, empty"));
  await swap();
  try {
    await goTo(PAGE + LINK);
    await sees(named("A1, empty"));
    await body(swap);
    await send("/window", { handle: second });
    await checkTroubles();
  } finally {
    await send("/window", { handle: second });
    await send("/window", undefined, "DELETE");
    await send("/window", { handle: first });
  }
}

onEachScreen("entries are made, undone and kept", LINK, async ({ press, sees, click, drag, reload }) => {
  await sees(named("A3, 8, given, joined to A4"));
  await sees("#left", "22");
  await click(cell("A1"));
  await press("7");
  await click(cell("A2"));
  await press("4");
  await drag(cell("A1"), cell("A2"));
  await sees(named("A2, 4, joined to A1"));
  await sees(named("4-7, laid"));
  await sees("#left", "21");

  await click(cell("B2"));
  await press("Pencil");
  for (const digit of "6393") await press(digit);
  await press("Pencil");
  await press("Join");
  await click(cell("B3"));
  await sees(named("B2, empty, pencilled 6 9, joined to B3"));
  await press("8");
  await sees(named("B3, 8, clash, joined to B2"));
  await sees(named("A3, 8, given, clash, joined to A4"));

  await press("Undo");
  await reload();
  await sees(named("B3, empty, joined to B2"));
  await press("Redo");
  await sees(named("B3, 8, clash, joined to B2"));
  await click(cell("A3"));
  await press("Erase");
  await sees(named("A3, 8, given, clash, joined to A4"));
});

onEachScreen("the keyboard does it all, and its keys are listed", LINK, async ({ sees, click, type, run }) => {
  await click(cell("A1"));
  await type("Shift+3", "Shift+Right", "4", "Down", "7", "Backspace", "Control+z");
  await sees(named("A1, empty, pencilled 3, joined to A2"));
  await sees(named("A2, 4, joined to A1"));
  assert.equal(await run(focused), "B2, 7");
  await sees("#keys", /Shift.*Backspace.*Ctrl\+Z.*hints/s);
});

onEachScreen("the keys work after Share, and the page follows them", LINK, async (page) => {
  const { press, sees, type, run, areInView } = page;
  await sees("#left", "22");
  await press("Share");
  await sees(`${SAID} input`);
  await run(() => scrollTo(0, document.body.scrollHeight));
  await type("7");
  await sees(named("A1, 7"));
  assert.ok(await areInView(cell("A1")));
  await run(() => scrollTo(0, document.body.scrollHeight));
  await type("Down");
  assert.ok(await areInView(cell("B1")));
});

onEachScreen("a pencil mark spares a digit, and small print can be read", LINK, async ({ sees, click, type, run }) => {
  await click(cell("A1"));
  await type("7", "Shift+3");
  await sees(SAID, "This cell has a digit");
  await sees(named("A1, 7"));
  await type("Right", "Shift+3");
  await sees("#cells small");
  const height = (selector) => {
    const element = document.querySelector(selector);
    return parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
  };
  for (const print of ["#cells small", "#pieces .names text"]) assert.ok((await run(height, print)) > 11);
});

onEachScreen("a check names mistakes, and hints lead to the finish", LINK, async (page) => {
  const { press, sees, click, type, count, texts } = page;
  await click(cell("A1"));
  await press("4");
  await press("Check");
  await sees(SAID, "The digit at A1 is wrong.");
  await sees(named("A1, 4, wrong"));
  await press("Erase");
  await press("Check");
  await sees(SAID, "No mistakes");
  while (await count("[aria-label*=empty]")) {
    await type("h");
    await sees("#follow");
    await type("f");
  }
  await sees(SAID, "Solved!");
  const hinted = await texts("[role=gridcell]");
  await press("Start again");
  await sees("#left", "22");
  await press("Solution");
  await sees("#left", ": 0");
  assert.deepEqual(await texts("[role=gridcell]"), hinted);
});

onEachScreen("a hard hint comes one reason at a time, and is marked", "#watch", async (page) => {
  const { press, sees, type, count, texts, goTo } = page;
  await goTo(`${PAGE}#play=${HARD}`);
  await sees("#grade", "hard");
  await followHintsUpTo(page, /^Step 1/);
  await sees(SAID, /^Step 1 of \d+\./);
  await sees(".crosses");
  await sees(".excluded small");
  assert.ok(await page.areInView("#next, .excluded"));
  const places = await page.run(placesOf, "#panel button");
  const [first] = await texts(`${SAID} p`);
  await press("Next");
  await sees(SAID, /^Step 2 of/);
  await type("b");
  assert.deepEqual(await texts(`${SAID} p`), [first]);
  while (await count("#next[aria-disabled=false]")) await type("n");
  assert.deepEqual(await page.run(placesOf, "#panel button"), places);
  assert.deepEqual(await page.doubleTap("Next"), ["Next", "Next"]);
  await sees("#cells .hint");
  assert.equal(await count(".crosses, .excluded"), 0);
  await press("Fill it in");
  await press("Check");
  await sees(SAID, "No mistakes");
});

onEachScreen("no button moves under a double tap", LINK, async (page) => {
  const { doubleTap, sees, run, count, areInView } = page;
  const BUTTONS = "#pad button, #tools button, #more button";
  await sees("#left", "22");
  const places = await run(placesOf, BUTTONS);
  const blanks = await count("[aria-label*=empty]");

  assert.deepEqual(await doubleTap("Hint"), ["Hint", "Hint"]);
  await page.until(() => !window.probe.isAwaitingAnswer() && !window.probe.isAwaitingTimer());
  assert.ok(await areInView(`#follow, ${SAID} p, #cells`));
  assert.deepEqual(await run(placesOf, BUTTONS), places);
  assert.equal(await count("#undo:disabled"), 1);

  assert.deepEqual(await doubleTap("Fill it in"), ["Fill it in", null]);
  assert.deepEqual(await doubleTap("Check"), ["Check", "Check"]);
  await sees(SAID, "No mistakes");
  assert.deepEqual(await run(placesOf, BUTTONS), places);
  await page.press("Undo");
  assert.deepEqual([await count("#undo:disabled"), await count("[aria-label*=empty]")], [1, blanks]);
});

onEachScreen("a hint marks the cell, row or box that its reason names", LINK, async (page) => {
  const { sees, texts, run, type, count } = page;
  const said = async () => (await texts(`${SAID} p`))[0];
  await sees("#left", "22");

  await followHintsUpTo(page, /one free neighbour/);
  assert.deepEqual(await run(namesOf, ".reason"), [(await said()).slice(0, 2)]);

  await followHintsUpTo(page, /its row, column and box/);
  await sees(".outline");
  assert.deepEqual([await count(".reason"), await count(".reason.hint")], [21, 1]);

  await page.goTo(`${PAGE}#play=${HARD}`);
  await sees("#grade", "hard");
  await followHintsUpTo(page, /row [A-I]/);
  const [, row] = /row ([A-I])/.exec(await said());
  const cellsOfRow = [..."123456789"].map((column) => row + column);
  assert.deepEqual(await run(namesOf, ".reason"), cellsOfRow);
  await type("f");
  assert.equal(await count(".reason, .outline"), 0);
});

onEachScreen("a hint ends Join", LINK, async ({ press, sees, click }) => {
  await press("Join");
  await press("Hint");
  await sees("#follow");
  await sees("#join[aria-pressed=false]");
  await click(cell("A2"));
  await sees("#undo:disabled");
});

/** Runs in the page. It gives the least contrast, as WCAG defines it, of a digit in a cell of this class on any piece. */
function leastContrast(className) {
  const canvas = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (...layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const channels = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255);
    const [red, green, blue] = channels.map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };

  const cell = document.querySelector("[role=gridcell]");
  cell.className = className;
  const { color, backgroundColor } = getComputedStyle(cell);
  const faces = document.querySelectorAll(className.includes("given") ? ".given .face" : ".laid .face");
  const grounds = [...faces].map((face) => getComputedStyle(face).fill);
  grounds.push(getComputedStyle(document.querySelector("#board")).backgroundColor);
  const contrasts = grounds.map((ground) => {
    const both = [luminance(color), luminance(ground, backgroundColor)];
    return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
  });
  return Math.min(...contrasts);
}

onEachScreen("a hinted digit can be read, in the dark too", LINK, async ({ sees, click, type, run }) => {
  const WCAG_AA = 4.5;
  await click(cell("A1"));
  await type("7", "Shift+Right");
  await sees(".piece.laid");
  for (const scheme of ["light", "dark"]) {
    await run((scheme) => void (document.documentElement.style.colorScheme = scheme), scheme);
    for (const className of ["hint", "reason", "hint given", "reason given", "alike"]) {
      const contrast = await run(leastContrast, className);
      assert.ok(contrast >= WCAG_AA, `${className} has a contrast of ${contrast} in the ${scheme}`);
    }
  }
});

onEachScreen("the rules are on the first screen", LINK, async ({ sees, areInView }) => {
  await sees("#left", "22");
  await sees("#rules", "36 dominoes");
  assert.ok(await areInView("#rules, #cells, #pad, #tools"));
});

onEachScreen("large text does not widen the page", LINK, async (page) => {
  const { press, click, sees, run, checkTroubles } = page;
  await press("7");
  await run(() => void (document.documentElement.style.fontSize = "200%"));
  await press("Hint");
  await sees(SAID, /./);
  await checkTroubles();

  await press("New…");
  await sees("#games button");
  assert.ok(
    await run(() => document.querySelector("dialog").scrollWidth <= document.querySelector("dialog").clientWidth),
  );
  await press("Close");

  await click("nav a", "Watch");
  await sees(".extract");
  await checkTroubles();
  await click("nav a", "Solve");
  await page.choose("#example", "routes.csv");
  await sees("#table");
});

onEachScreen("each of the 20 kept games can be reached from New", "#solve", async (page) => {
  const { press, sees, click, count, run, type } = page;
  const store = (stored) => {
    const [[key, games]] = Object.entries(stored);
    const [game] = JSON.parse(games);
    const later = Array.from({ length: 19 }, (_, at) => ({ ...game, puzzle: `1,3,A1,<img/src=x>,A2,B1,${at}` }));
    localStorage.setItem(key, JSON.stringify([...later, game]));
  };
  await run(store, JSON.parse(example("../tests/stored/v2/games.json")));
  await run((link) => (location.hash = link), SECOND);
  await sees("#play.ready");

  await press("New…");
  await sees("#games button", "38 of 81");
  assert.equal(await count("#games button"), 20);
  await click("#games button");
  await sees("#chooser-message", "<img");
  assert.equal(await count("img"), 0);

  await click("#games button:last-child");
  await sees(named("A2, empty, pencilled 4, joined to A1"));
  assert.equal(await run(() => location.hash), LINK);
  await type("Control+y");
  await sees(named("A2, empty, pencilled 4 9, joined to A1"));
});

onEachScreen("a link opens as a mail program has left it", `${LINK}.`, async (page) => {
  const opensAs = async (link) => {
    await page.until((link) => location.hash === link && document.querySelector("#play.ready"), link);
    assert.equal(await page.count(".message", /./), 0);
  };
  await opensAs(LINK);
  await page.goTo(`${PAGE}${SECOND.replaceAll(",", "%2C")})`);
  await opensAs(SECOND);
  await paste(page, `Try this (${PAGE}${LINK.replaceAll(",", "%2C")}). It is hard!`);
  await opensAs(LINK);
});

onEachScreen("new puzzles have their grade, and links and history bring them back", "", async (page) => {
  const { press, sees, click, type, run, value, goTo, goBack } = page;
  const board = () => [...document.querySelectorAll("[role=gridcell]")].map((cell) => cell.ariaLabel);
  await sees("#grade", "easy");
  await click("[aria-selected=true]");
  await type("Shift+5");
  await press("New…");
  await press("Hard");
  await sees("#grade", "hard");
  await press("Share");
  await sees(`${SAID} input`);
  const link = await value(`${SAID} input`);
  const before = await run(board);
  await goBack();
  await sees("#grade", "easy");
  await sees('[aria-label*="pencilled 5"]');
  await run(() => localStorage.clear());
  await goTo("about:blank");
  await goTo(link);
  await sees("#grade", "hard");
  assert.deepEqual(await run(board), before);
});

onEachScreen("puzzles are opened as they were saved", LINK, async (page) => {
  const { press, sees, upload, fill } = page;
  await press("New…");
  const saved = Buffer.from(`\uFEFF${example("puzzles.txt").replaceAll("\n", "\r\n")}`, "utf16le");
  await upload("#puzzle-file", "puzzles.txt", saved);
  await sees(SAID, /puzzle 1 of the \d+/);
  await press("New…");
  await fill("#puzzle-number", "2");
  await press("Play it");
  await sees(named("B3, 3, given, joined to C3"));
  await paste(page, example("grid.txt"));
  await sees(named("A3, 8, given, joined to A4"));
  await paste(page, "0\nB1 I9 A5 D5 E9 F8 G8 D8 F3\n");
  await sees("#grade", "several solutions");
});

onEachScreen("a typo in a later puzzle is corrected in place", LINK, async ({ press, sees, fill, areInView }) => {
  const [, line] = PUZZLES[1].split("\n");
  await press("New…");
  await fill("#puzzle-text", example("puzzles.txt").replace(line, `${line}x`));
  await fill("#puzzle-number", "2");
  await press("Play it");
  await sees("#chooser-message mark");
  assert.ok(await areInView("#load, #chooser-message mark"));
  await fill("#puzzle-text", line, `${line}x`);
  await press("Play it");
  await sees(SAID, "This is puzzle 2 of");
});

onEachScreen("a bad puzzle is refused with the cause", LINK, async (page) => {
  const SINGLES = "H5 A9 E5 F5 A7 H7 C7 G4 A3";
  for (const [text, cause] of [
    [`1\n3 A1 7 C2\n${SINGLES}`, /Line 2.*A1 and C2 do not touch/],
    [`2\n3 A1 7\n4 C1 5 C2\n${SINGLES}`, /^Line 2/],
    ["1\n3 A2 7 B2\nB1 A3 C5 D7 E9 F4 G6 H8 I2", /has no solution.*cannot stand together.*3-7 at A2-B2/s],
  ]) {
    await paste(page, text);
    await page.sees("#chooser-message", cause);
    assert.ok(await page.areInView("#load"));
    await page.press("Close");
  }
});

onEachScreen("a link that is cut off says so", LINK.slice(0, -1), async ({ sees, goTo }) => {
  await sees(SAID, "This link is cut off");
  await goTo("about:blank");
  await goTo(PAGE + LINK.slice(0, 40));
  await sees(SAID, "This link is cut off");
});

onEachScreen("a link stays text", `#play=1,3,A1,${encodeURIComponent("<img/src=x>")},A2,B1`, async (page) => {
  await page.sees(`${SAID} pre`, "<img/src=x>");
  assert.equal(await page.count("img"), 0);
});

onEachScreen(
  "a game prints on one page, without the controls",
  LINK,
  async ({ sees, send, count }) => {
    const emulate = (media) => send("/goog/cdp/execute", { cmd: "Emulation.setEmulatedMedia", params: { media } });
    await sees("#left", "22");
    assert.match(atob(await send("/print", { page: { width: 21, height: 29.7 } })), /\/Count 1\b/);
    await emulate("print");
    const counts = [await count("button, kbd"), await count("[role=gridcell]")];
    await emulate("");
    assert.deepEqual(counts, [0, 81]);
  },
  ["chromium"],
);

onEachScreen("two tabs share one game, and the idle one saves nothing", LINK, async (page) => {
  const { press, sees, click, run } = page;
  await inTwoTabs(page, async (swap) => {
    await press("7");
    await run(() => void (Storage.prototype.setItem = () => (window.hasSaved = true)));
    await swap();
    await sees(named("A1, 7"));
    await click(cell("A2"));
    await press("9");
    await swap();
    await sees(named("A2, 9"));
    await sees(named("A1, 7"));
    assert.equal(await run(() => window.hasSaved), null);
  });
});

onEachScreen("going back drops a puzzle that is still opening", LINK, async ({ sees, run }) => {
  await sees("#left", "22");
  const visit = async (links) => {
    for (const link of links) {
      history.replaceState(null, "", link);
      dispatchEvent(new Event("hashchange"));
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return location.hash;
  };
  assert.equal(await run(visit, [SECOND, LINK]), LINK);
  await sees(named("A3, 8, given, joined to A4"));
});

onEachScreen("a game of the first format opens, and outlasts untouched puzzles", "#solve", async (page) => {
  const { sees, run, type } = page;
  const store = (stored) => {
    const [[key, games]] = Object.entries(stored);
    const [game] = JSON.parse(games);
    const untouched = Array.from({ length: 19 }, (_, at) => ({ ...game, puzzle: `${at}`, past: [], future: [] }));
    localStorage.setItem(key, JSON.stringify([...untouched, game]));
  };
  await run(store, JSON.parse(example("../tests/stored/v2/games.json")));
  await run((link) => (location.hash = link), SECOND);
  await sees("#play.ready");
  await run((link) => (location.hash = link), LINK);
  await sees(named("A2, empty, pencilled 4, joined to A1"));
  await sees(named("A1, 7, joined to A2"));
  await type("Control+y");
  await sees(named("A2, empty, pencilled 4 9, joined to A1"));
});
