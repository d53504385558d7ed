// Solve: questions about the user's own cover problem, and their answers.

/** @import { Answer, News, Outline, Question } from "../protocol.js" */
/** @import { Settings } from "#draft" */
import { typedEarlier } from "#aside";
import { counted, find, make, onChoice, onClick, onFile, sentence } from "#dom";
import { abridged, amend, display, draft, keepPlan, onEdit, plan, restore, source } from "#draft";
import { Engine, Refusal, Stopped } from "#engine";
import { Message } from "#message";
import { aboutDoubt, nextQuestion, placesSoFar } from "#questions";
import { drawTable } from "#table";

/** How long typing must rest before the table is read again, in milliseconds. */
const REST = 150;

/** One engine for what may take long and be stopped, and one that reads the table. */
const [engine, reader] = [new Engine(), new Engine()];
const [message, doubt] = [new Message("solve-message"), new Message("table-message")];
const example = find("example", HTMLSelectElement);
const verbs = [...find("verbs", HTMLElement).querySelectorAll("button")];
const progress = find("progress", HTMLProgressElement);
const working = find("working", HTMLElement);
const effort = find("effort", HTMLElement);
const standing = find("standing", HTMLElement);
const output = find("answer", HTMLElement);

/** @type {Answer | undefined} */
let answer;
/** The question that is being answered, or the file that is being read. @type {object | undefined} */
let asked;
/** The problem as a table, if it is one. @type {Promise<Outline | null>} */
let outlined = Promise.resolve(null);

/** @type {(latest: Answer | undefined, remark?: string) => void} */
function show(latest, remark = "") {
  answer = latest;
  if (answer?.kind === "solution") keepPlan(answer.text);
  download.hidden = !answer?.text;
  output.hidden = !answer?.text || answer.kind === "count";
  output.classList.toggle("rows", !answer?.file_name.endsWith(".txt"));
  output.textContent = abridged(answer?.text ?? "", "the download has the rest");
  const verdict = answer ? [make("strong", {}, answer.verdict), ...answer.notes, ...answer.warnings.map(sentence)] : [];
  message.say(answer && !remark ? "good" : "plain", ...verdict, ...(remark ? [remark] : []));
}

/** An answer must never stand beside a problem that it is not the answer to. */
function forget() {
  asked = undefined;
  working.hidden = true;
  standing.textContent = "";
  for (const button of verbs) button.disabled = false;
  engine.stop();
  show(undefined);
}

/** @param {Partial<Settings>} change */
function pick(change) {
  amend(change);
  changed(0);
}

/** Forgets the answer, and shows the table as it now reads. @param {number} delay */
function changed(delay) {
  forget();
  /** @type {Promise<Outline | null>} */
  const own = new Promise((resolve) => setTimeout(resolve, delay))
    .then(() => (outlined === own ? reader.ask("outline", source()) : null))
    .catch(() => null);
  outlined = own;
  void own.then((outline) => {
    if (outlined !== own) return;
    find("grid", HTMLElement).hidden = !outline;
    find("reading", HTMLElement).hidden = !(outline || draft.header || draft.at_least || draft.at_most);
    find("sense", HTMLSelectElement).disabled = isRanked(outline);
    if (!outline) return doubt.clear();
    drawTable(find("table", HTMLElement), outline, draft, pick);
    const question = nextQuestion(outline, draft, pick, true);
    doubt.say("plain", ...(question.length ? question : placesSoFar(outline, draft, pick, showForm)));
  });
}

/** @param {HTMLElement[]} form */
const showForm = (form) => doubt.say("plain", ...form);

/** Whether a sheet has choices, places or ticks, of which the lowest is best. @param {Outline | null} outline */
const isRanked = (outline) => Boolean(outline?.things.length && !outline.has_scores);

/** @type {(name: string, read: () => Promise<string>, given?: DOMStringMap) => Promise<void>} */
async function open(name, read, given) {
  forget();
  const own = (asked = {});
  for (const button of verbs) button.disabled = true;
  const text = await message.during("Reading…", engine, read);
  if (asked !== own) return;
  for (const button of verbs) button.disabled = false;
  if (text === undefined) return void (example.value = "");
  display({ ...given, name, text });
  changed(0);
}

/** @type {(verb: string, outline: Outline | null) => Question} */
const question = (verb, outline) => ({
  verb,
  source: source(),
  soft: draft.hard || "kept",
  maximise: Boolean(draft.sense) && !isRanked(outline),
  start: (draft.change_cost && plan) || null,
  change_cost: draft.change_cost || null,
});

/** Shows the news of a search that has taken so many `seconds`. @type {(news: News, seconds: string) => void} */
function showNews(news, seconds) {
  if ("answer" in news) return show(news.answer, "Still searching…");
  if (news.standing) standing.textContent = sentence(news.standing);
  if (!("nodes" in news)) return;
  progress.value = news.fraction;
  effort.textContent = `${counted(news.nodes, "node")}, ${seconds}`;
}

/** Answers a question, once the user has answered those that the table raises. @param {string} verb */
async function ask(verb) {
  forget();
  const own = (asked = {});
  for (const button of verbs) button.classList.toggle("main", button.value === verb);
  /** @param {Partial<Settings>} change */
  const retry = (change) => {
    pick(change);
    void ask(verb);
  };
  const outline = await outlined;
  if (asked !== own) return;
  const pending = outline ? nextQuestion(outline, draft, retry, verb === "solve" || verb === "cheapest") : [];
  // Where a cell is at fault and no answer would mend that, the engine is to name the cell.
  if (pending.length && outline?.doubt?.answers.length !== 0) {
    doubt.clear();
    message.say("plain", ...pending);
    return message.bringIntoView();
  }

  const began = performance.now();
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
  working.hidden = false;
  effort.textContent = "";
  progress.removeAttribute("value");
  try {
    show(await engine.ask("solve", question(verb, outline), (news) => showNews(news, seconds())));
    standing.textContent = "";
    message.bringIntoView();
  } catch (error) {
    if (asked !== own) return;
    if (error instanceof Stopped) {
      show(answer, `Stopped after ${seconds()}${answer ? "" : ", so the answer is unknown"}.`);
    } else if (error instanceof Refusal && error.doubt?.answers.length) {
      message.say("plain", ...aboutDoubt(error.doubt, retry));
      message.bringIntoView();
    } else {
      message.fail(error);
    }
  } finally {
    if (asked === own) working.hidden = true;
  }
}

function openExample() {
  const [name, earlier] = [example.value, typedEarlier(example.value)];
  if (!earlier) return void open(name, () => engine.example(name), example.selectedOptions[0]?.dataset);
  display(earlier);
  example.value = "";
  changed(0);
}

export function enter() {
  if (asked || draft.name !== undefined || draft.text) return;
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
const download = onClick("download", () => {
  if (!answer) return;
  const { file_name, preface, text, postscript } = answer;
  // Without the mark, spreadsheets misread UTF-8.
  const mark = file_name.endsWith(".txt") ? "" : "\uFEFF";
  const href = URL.createObjectURL(new Blob([mark, preface, text, postscript], { type: "application/octet-stream" }));
  make("a", { href, download: file_name }).click();
  URL.revokeObjectURL(href);
});
