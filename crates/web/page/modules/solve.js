// Solve: the user's own cover problem.

/** @import { Answer, News, Question } from "../protocol.js" */
/** A problem, and how to read it. It has the `name` of its file until it is edited.
 * @typedef {{ name?: string, text: string } & Record<string, string | undefined>} Draft */
import { counted, find, make, onChoice, onClick, onFile, sentence } from "#dom";
import { Engine, Stopped } from "#engine";
import { keep, recall } from "#kept";
import { Message } from "#message";

/** A longer text would make the page slow, so only its start is shown. */
const MOST_SHOWN = 200_000;
/** The keys of the problem's text, of the rest of its `Draft`, and of the typed problems that have been put aside. */
const [TEXT, DRAFT, ASIDE] = ["dlx-problem", "dlx-draft, version 1", "dlx-drafts, version 1"];
const MOST_ASIDE = 20;

const engine = new Engine();
const message = new Message("solve-message");
const editor = find("problem", HTMLTextAreaElement);
const example = find("example", HTMLSelectElement);
const typed = find("typed", HTMLOptGroupElement);
/** The fields that say how to read the problem and what is best. A draft and an example have their values by id.
 * @type {NodeListOf<HTMLInputElement | HTMLSelectElement>} */
const fields = find("solve", HTMLElement).querySelectorAll("details input, details select");
const settings = () => Object.fromEntries([...fields].map((field) => [field.id, field.value.trim()]));
const verbs = [...find("verbs", HTMLElement).querySelectorAll("button")];
const progress = find("progress", HTMLProgressElement);
const [working, effort, output] = [
  find("working", HTMLElement),
  find("effort", HTMLElement),
  find("answer", HTMLElement),
];

/** The file that was opened, until its text is edited. @type {{ name: string, text: string } | undefined} */
let file;
/** @type {Answer | undefined} */
let answer;
/** The last solution that was shown, of this problem or an earlier form of it. @type {string | undefined} */
let plan;
/** The question that is being answered, or the file that is being read. @type {object | undefined} */
let asked;

/** @type {Draft[]} */
let aside = JSON.parse(recall(ASIDE) ?? "[]");

/** @type {(text: string, rest: string) => string} */
const abridged = (text, rest) => (text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN / 10)}\n… ${rest}` : text);

/** @type {(latest: Answer | undefined, remark?: string) => void} */
function show(latest, remark = "") {
  answer = latest;
  if (answer?.is_solution) plan = answer.text;
  output.hidden = download.hidden = !answer?.text;
  output.classList.toggle("rows", answer?.is_csv ?? false);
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
  for (const button of verbs) button.disabled = false;
  engine.stop();
  show(undefined);
}

/** @type {() => Draft} */
const draft = () => ({ text: editor.value, ...file, ...settings() });

/** Keeps the problem for a reload. Of one that is too long for that, it keeps all but the text. */
function keepDraft() {
  const { text, ...rest } = draft();
  keep(TEXT, text);
  keep(DRAFT, JSON.stringify(rest));
}

function listAside() {
  const start = (/** @type {Draft} */ { text }) => text.trim().slice(0, 30).split("\n")[0] ?? "";
  typed.replaceChildren(...aside.map((draft, at) => make("option", { value: `typed ${at}` }, start(draft))));
  typed.hidden = aside.length === 0;
}

/** Shows a problem in place of the last. If that one was typed, it goes into the menu. @param {Draft} next */
function display(next) {
  const { name, text } = next;
  const leaving = file || !editor.value.trim() ? [] : [draft()];
  aside = [...leaving, ...aside.filter((draft) => draft !== next)].slice(0, MOST_ASIDE);
  keep(ASIDE, JSON.stringify(aside));
  listAside();
  file = name === undefined ? undefined : { name, text };
  editor.readOnly = Boolean(file) && text.length > MOST_SHOWN;
  editor.value = editor.readOnly ? abridged(text, "the rest is too long to show or to edit here, but is read") : text;
  editor.scrollTo(0, 0);
  for (const field of fields) {
    field.value = next[field.id] ?? "";
    if (field.value) field.closest("details")?.setAttribute("open", "");
  }
  keepDraft();
}

/** @type {(name: string, read: () => Promise<string>, given?: DOMStringMap) => Promise<void>} */
async function open(name, read, given) {
  forget();
  const own = (asked = {});
  for (const button of verbs) button.disabled = true;
  const text = await message.during("Reading…", engine, read);
  if (asked !== own) return;
  for (const button of verbs) button.disabled = false;
  if (text === undefined) example.value = "";
  else display({ ...given, name, text });
}

/** @type {(verb: string) => Question} */
function question(verb) {
  const { labels = "", header, costs, syntax, at_least, at_most, sense, hard, change_cost } = settings();
  const listed = labels
    .split(",")
    .map((label) => label.trim())
    .filter(Boolean);
  return {
    verb,
    ...(file ?? { name: "", text: editor.value }),
    header: header ? header === "yes" : null,
    labels: listed.join() === "none" ? [] : listed.length ? listed : null,
    costs: costs || null,
    syntax: (syntax !== "amounts" && syntax) || null,
    at_least: at_least || null,
    at_most: at_most || null,
    amounts: syntax === "amounts",
    hard: Boolean(hard),
    maximise: Boolean(sense),
    start: change_cost ? (plan ?? "") : null,
    change_cost: change_cost || null,
  };
}

/** @param {string} verb */
async function ask(verb) {
  forget();
  const [own, began] = [question(verb), performance.now()];
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
  /** @param {News} news */
  const onNews = (news) => {
    if ("answer" in news) return show(news.answer, "Still searching…");
    progress.value = news.fraction;
    effort.textContent = `${counted(news.nodes, "node")}, ${seconds()}`;
  };
  [asked, working.hidden, effort.textContent] = [own, false, ""];
  progress.removeAttribute("value");
  for (const button of verbs) button.classList.toggle("main", button.value === verb);
  try {
    show(await engine.ask("solve", own, onNews));
    message.bringIntoView();
  } catch (error) {
    if (asked !== own) return;
    if (error instanceof Stopped)
      show(answer, `Stopped after ${seconds()}${answer ? "" : ", so the answer is unknown"}.`);
    message.fail(error);
  } finally {
    if (asked === own) working.hidden = true;
  }
}

function openExample() {
  const name = example.value;
  const earlier = example.selectedOptions[0]?.parentElement === typed && aside[Number(name.split(" ")[1])];
  if (!earlier) return void open(name, () => engine.example(name), example.selectedOptions[0]?.dataset);
  forget();
  display(earlier);
  example.value = "";
}

export function enter() {
  if (file || asked || editor.value) return;
  /** @type {Omit<Draft, "text">} */
  const before = JSON.parse(recall(DRAFT) ?? "{}");
  const text = recall(TEXT);
  if (text === undefined && recall(DRAFT)) {
    display({ name: "", text: "" });
    message.say("plain", `${before.name ?? "The problem"} was too long to keep over a reload: open it again.`);
  } else if (text || before.name !== undefined) {
    display({ ...before, text: text ?? "" });
  } else {
    listAside();
    example.value = "rota.dlx";
    openExample();
  }
}

function changed() {
  keepDraft();
  forget();
}

example.onchange = openExample;
editor.oninput = () => {
  [file, example.value] = [undefined, ""];
  changed();
};
for (const field of fields) field.oninput = changed;
onFile("problem-file", (chosen) => {
  example.value = "";
  return open(chosen.name, () => engine.read(chosen));
});
onClick("clear", async () => {
  example.value = "";
  await open("", async () => "");
  editor.focus();
});
onChoice("verbs", ask);
onClick("stop", () => {
  engine.stop();
  verbs.find((button) => button.matches(".main"))?.focus();
});
const download = onClick("download", () => {
  // Without the mark, spreadsheets misread UTF-8.
  const [start, name] = answer?.is_csv ? ["\uFEFF", "answer.csv"] : ["", "answer.txt"];
  const href = URL.createObjectURL(new Blob([start, answer?.text ?? ""], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
});
