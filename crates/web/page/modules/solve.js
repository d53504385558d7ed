// Solve: questions about the user's own cover problem, and their answers.

/** @import { Answer, News, Outline, Question } from "../protocol.js" */
/** @import { Settings } from "#draft" */
import { counted, find, make, onChoice, onClick, onFile, sentence } from "#dom";
import { abridged, amend, display, draft, onEdit, restore, source, typedEarlier } from "#draft";
import { Engine, Stopped } from "#engine";
import { Message } from "#message";
import { drawTable, remedies } from "#table";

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
/** The last solution that was shown, of this problem or an earlier form of it. @type {string | undefined} */
let plan;
/** The question that is being answered, or the file that is being read. @type {object | undefined} */
let asked;
/** The problem as a table, if it is one. @type {Promise<Outline | null>} */
let outlined = Promise.resolve(null);

/** @type {(latest: Answer | undefined, remark?: string) => void} */
function show(latest, remark = "") {
  answer = latest;
  if (answer?.kind === "solution") plan = answer.text;
  download.hidden = !answer?.text;
  output.hidden = !answer?.text || answer.kind === "count";
  output.classList.toggle("rows", answer?.extension !== "txt");
  output.textContent = abridged(answer?.text ?? "", "the download has the rest");
  const verdict = answer
    ? [make("strong", {}, answer.verdict), ...answer.broken, ...answer.warnings.map(sentence)]
    : [];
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
    if (outline) drawTable(find("table", HTMLElement), outline, draft, pick);
    doubt.say("plain", ...(outline ? remedies(outline, draft, pick) : []));
  });
}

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

/** @type {(verb: string) => Question} */
const question = (verb) => ({
  verb,
  source: source(),
  hard: Boolean(draft.hard),
  maximise: Boolean(draft.sense),
  start: draft.change_cost ? (plan ?? "") : null,
  change_cost: draft.change_cost || null,
});

/** @param {string} verb */
async function ask(verb) {
  forget();
  const [own, began] = [question(verb), performance.now()];
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
  /** @param {News} news */
  const onNews = (news) => {
    if ("answer" in news) return show(news.answer, "Still searching…");
    if (news.standing) standing.textContent = sentence(news.standing);
    if (!("nodes" in news)) return;
    progress.value = news.fraction;
    effort.textContent = `${counted(news.nodes, "node")}, ${seconds()}`;
  };
  [asked, working.hidden, effort.textContent] = [own, false, ""];
  progress.removeAttribute("value");
  for (const button of verbs) button.classList.toggle("main", button.value === verb);
  try {
    show(await engine.ask("solve", own, onNews));
    standing.textContent = "";
    message.bringIntoView();
  } catch (error) {
    const outline = error instanceof Stopped ? null : await outlined;
    if (asked !== own) return;
    if (error instanceof Stopped) {
      show(answer, `Stopped after ${seconds()}${answer ? "" : ", so the answer is unknown"}.`);
    }
    /** @param {Partial<Settings>} change */
    const retry = (change) => {
      pick(change);
      void ask(verb);
    };
    const ways = outline ? remedies(outline, draft, retry) : [];
    if (ways.length) doubt.clear();
    message.fail(error, ...ways);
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
  const { text = "", extension = "txt" } = answer ?? {};
  // Without the mark, spreadsheets misread UTF-8.
  const file = new Blob([extension === "txt" ? "" : "\uFEFF", text], { type: "application/octet-stream" });
  const href = URL.createObjectURL(file);
  make("a", { href, download: `answer.${extension}` }).click();
  URL.revokeObjectURL(href);
});
