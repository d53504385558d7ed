// Solve: questions about the user's own cover problem, and their answers.

/** @import { Answer, News, Outline, Question } from "../protocol.js" */
/** @import { Settings } from "#draft" */
/** @import { Pick } from "#questions" */
import { typedEarlier } from "#aside";
import { counted, find, make, onChoice, onClick, onFile, sentence } from "#dom";
import { abridged, amend, display, draft, keepPlan, onEdit, plan, restore, source } from "#draft";
import { Engine, Refusal, Stopped } from "#engine";
import { Message } from "#message";
import { aboutDoubt, nextQuestion, placesSoFar } from "#questions";
import { drawTable } from "#table";

/** How long typing must rest before the table is read again, in milliseconds. */
const REST = 150;

/** The engine for what may take long, and be stopped. */
const engine = new Engine();
/** The engine that reads the table. */
const reader = new Engine();
const message = new Message("solve-message");
const tableMessage = new Message("table-message");
const example = find("example", HTMLSelectElement);
const verbs = [...find("verbs", HTMLElement).querySelectorAll("button")];
const progress = find("progress", HTMLProgressElement);
const working = find("working", HTMLElement);
const effort = find("effort", HTMLElement);
const standing = find("standing", HTMLElement);
const output = find("answer", HTMLElement);
const download = find("download", HTMLButtonElement);

/** @type {Answer | undefined} */
let answer;
/** Stands for the question that is being answered, or the file that is being read. @type {symbol | undefined} */
let task;
/** The problem as a table, if it is one. @type {Promise<Outline | null>} */
let outlined = Promise.resolve(null);

/** Shows an answer, or none, with a remark on the search. @type {(latest: Answer | undefined, remark?: string) => void} */
function show(latest, remark = "") {
  answer = latest;
  if (answer?.kind === "solution") keepPlan(answer.text);
  download.hidden = !answer?.text;
  output.hidden = !answer?.text || answer.kind === "count";
  output.classList.toggle("rows", !answer?.file_name.endsWith(".txt"));
  output.textContent = abridged(answer?.text ?? "", "the download has the rest");

  const lines = [];
  if (answer) lines.push(make("strong", {}, answer.verdict), ...answer.notes, ...answer.warnings.map(sentence));
  if (remark) lines.push(remark);
  message.say(answer && !remark ? "good" : "plain", ...lines);
}

/** @param {boolean} areAllowed */
function allowQuestions(areAllowed) {
  for (const button of verbs) button.disabled = !areAllowed;
}

/** An answer must never stand beside a problem that it is not the answer to. */
function forget() {
  task = undefined;
  working.hidden = true;
  standing.textContent = "";
  allowQuestions(true);
  engine.stop();
  show(undefined);
}

/** Ends the present task, and gives the symbol of a new one. A task gives up once `task` is no longer its symbol. */
function beginTask() {
  forget();
  task = Symbol();
  return task;
}

/** @param {Partial<Settings>} change */
function pick(change) {
  amend(change);
  changed(0);
}

/** Forgets the answer, and after a delay shows the table as it now reads. @param {number} delay */
function changed(delay) {
  forget();
  /** @type {Promise<Outline | null>} */
  const own = new Promise((resolve) => setTimeout(resolve, delay))
    .then(() => (outlined === own ? reader.ask("outline", source()) : null))
    .catch(() => null);
  outlined = own;
  void own.then((outline) => {
    if (outlined === own) showOutline(outline);
  });
}

/** Shows the table and any question about it, or hides both if the problem is no table. @param {Outline | null} outline */
function showOutline(outline) {
  find("grid", HTMLElement).hidden = !outline;
  find("reading", HTMLElement).hidden = !(outline || draft.header || draft.at_least || draft.at_most);
  find("sense", HTMLSelectElement).disabled = isRanked(outline);
  if (!outline) {
    tableMessage.clear();
    return;
  }

  drawTable(find("table", HTMLElement), outline, draft, pick);
  const query = nextQuestion(outline, draft, pick, true);
  sayOfTable(query.length > 0 ? query : placesSoFar(outline, draft, pick, sayOfTable));
}

/** @param {HTMLElement[]} parts */
const sayOfTable = (parts) => tableMessage.say("plain", ...parts);

/** Whether a sheet has choices, places or ticks, of which the lowest is best. @param {Outline | null} outline */
const isRanked = (outline) => Boolean(outline?.things.length && !outline.has_scores);

/** Reads a problem, and shows it in place of the present one.
 * @type {(name: string, read: () => Promise<string>, settings?: DOMStringMap) => Promise<void>} */
async function open(name, read, settings) {
  const own = beginTask();
  allowQuestions(false);
  const text = await message.during("Reading…", engine, read);
  if (task !== own) return;

  allowQuestions(true);
  if (text === undefined) {
    example.value = "";
    return;
  }
  display({ ...settings, name, text });
  changed(0);
}

/** @type {(verb: string, outline: Outline | null) => Question} */
const question = (verb, outline) => ({
  verb,
  source: source(),
  soft: draft.hard || "kept",
  maximise: Boolean(draft.sense) && !isRanked(outline),
  start: draft.change_cost && plan ? plan : null,
  change_cost: draft.change_cost || null,
});

/** Shows the news of a search that has taken so many `seconds`. @type {(news: News, seconds: string) => void} */
function showNews(news, seconds) {
  if ("answer" in news) {
    show(news.answer, "Still searching…");
    return;
  }
  if (news.standing) standing.textContent = sentence(news.standing);
  if ("nodes" in news) {
    progress.value = news.fraction;
    effort.textContent = `${counted(news.nodes, "node")}, ${seconds}`;
  }
}

/** @param {HTMLElement[]} query */
function askUser(query) {
  message.say("plain", ...query);
  message.bringIntoView();
}

/** Answers a question, once the user has answered those that the table raises. @param {string} verb */
async function ask(verb) {
  const own = beginTask();
  for (const button of verbs) button.classList.toggle("main", button.value === verb);
  /** @type {Pick} */
  const retry = (change) => {
    pick(change);
    void ask(verb);
  };
  const outline = await outlined;
  if (task !== own) return;

  const isRanking = verb === "solve" || verb === "cheapest";
  const query = outline ? nextQuestion(outline, draft, retry, isRanking) : [];
  // Where a cell is at fault and no answer would mend that, the engine is to name the cell.
  const isPastMending = outline?.doubt?.answers.length === 0;
  if (query.length > 0 && !isPastMending) {
    tableMessage.clear();
    askUser(query);
  } else {
    await search(question(verb, outline), retry);
  }
}

/** Puts a question to the engine, and shows its news and its answer. `retry` takes the user's answer to any doubt.
 * @type {(question: Question, retry: Pick) => Promise<void>} */
async function search(question, retry) {
  const own = task;
  const began = performance.now();
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
  working.hidden = false;
  effort.textContent = "";
  progress.removeAttribute("value");
  try {
    show(await engine.ask("solve", question, (news) => showNews(news, seconds())));
    standing.textContent = "";
    message.bringIntoView();
  } catch (error) {
    if (task !== own) return;
    if (error instanceof Stopped) {
      show(answer, `Stopped after ${seconds()}${answer ? "" : ", so the answer is unknown"}.`);
    } else if (error instanceof Refusal && error.doubt?.answers.length) {
      askUser(aboutDoubt(error.doubt, retry));
    } else {
      message.fail(error);
    }
  } finally {
    if (task === own) working.hidden = true;
  }
}

function saveAnswer() {
  if (!answer) return;
  const { file_name, preface, text, postscript } = answer;
  // Without a byte order mark, spreadsheets misread UTF-8.
  const mark = file_name.endsWith(".txt") ? "" : "\uFEFF";
  const href = URL.createObjectURL(new Blob([mark, preface, text, postscript], { type: "application/octet-stream" }));
  make("a", { href, download: file_name }).click();
  URL.revokeObjectURL(href);
}

function openExample() {
  const name = example.value;
  const earlier = typedEarlier(name);
  if (earlier) {
    display(earlier);
    example.value = "";
    changed(0);
  } else {
    void open(name, () => engine.example(name), example.selectedOptions[0]?.dataset);
  }
}

/** On the first visit, shows the problem from before a reload, or else an example. */
export function enter() {
  if (task || draft.name !== undefined || draft.text) return;
  const { isFound, lost } = restore();
  changed(0);
  if (lost) message.say("plain", `${lost} was too long to keep over a reload: open it again.`);
  if (isFound) return;
  example.value = "rota.dlx";
  openExample();
}

example.onchange = openExample;
onEdit((isText) => {
  if (isText) example.value = "";
  changed(REST);
});
onFile("problem-file", (chosen) => {
  example.value = "";
  return open(chosen.name, () => engine.read(chosen));
});
onClick("clear", async () => {
  example.value = "";
  await open("", async () => "");
  find("problem", HTMLElement).focus();
});
onChoice("verbs", ask);
onClick("stop", () => {
  engine.stop();
  verbs.find((button) => button.matches(".main"))?.focus();
});
onClick("download", saveAnswer);
