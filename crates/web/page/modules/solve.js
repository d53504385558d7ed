// Solve: the user's own cover problem.

/** @import { Answer, News, Question } from "../protocol.js" */
import { counted, find, make, onChoice, onClick, onFile, sentence } from "#dom";
import { Engine, Stopped } from "#engine";
import { Message } from "#message";

/** A longer text would make the page slow, so only its start is shown. */
const MOST_SHOWN = 200_000;
/** What was typed is kept under this key while the tab is open. */
const TYPED = "dlx-problem";

const engine = new Engine();
const message = new Message("solve-message");
const editor = find("problem", HTMLTextAreaElement);
const example = find("example", HTMLSelectElement);
const costs = find("costs", HTMLInputElement);
const labels = find("labels", HTMLInputElement);
const header = find("header", HTMLSelectElement);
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
/** The question that is being answered, or the file that is being read. @type {object | undefined} */
let asked;

/** @param {(storage: Storage) => void} use */
function ifStorageIsAllowed(use) {
  try {
    use(sessionStorage);
  } catch {
    // Only a reload is the worse for it.
  }
}

/** @type {(text: string, rest: string) => string} */
const abridged = (text, rest) => (text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN / 10)}\n… ${rest}` : text);

/** @type {(latest: Answer | undefined, remark?: string) => void} */
function show(latest, remark = "") {
  answer = latest;
  output.hidden = download.hidden = !answer?.text;
  output.classList.toggle("rows", answer?.is_csv ?? false);
  output.textContent = abridged(answer?.text ?? "", "the download has the rest");
  const verdict = answer ? [make("strong", {}, answer.verdict), ...answer.warnings.map(sentence)] : [];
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

/** @type {(name: string, read: () => Promise<string>, costColumn?: string) => Promise<void>} */
async function open(name, read, costColumn = "") {
  forget();
  const own = (asked = {});
  for (const button of verbs) button.disabled = true;
  const text = await message.during("Reading…", engine, read);
  if (asked !== own) return;
  for (const button of verbs) button.disabled = false;
  if (text === undefined) return void (example.value = "");
  ifStorageIsAllowed((storage) => storage.removeItem(TYPED));
  file = { name, text };
  editor.value = abridged(text, "the rest is too long to show or to edit here, but is read");
  editor.readOnly = text.length > MOST_SHOWN;
  editor.scrollTo(0, 0);
  [costs.value, labels.value, header.value] = [costColumn, "", ""];
  if (costColumn) find("columns", HTMLDetailsElement).open = true;
}

/** @type {(verb: string) => Question} */
function question(verb) {
  const listed = labels.value
    .split(",")
    .map((label) => label.trim())
    .filter(Boolean);
  return {
    verb,
    ...(file ?? { name: "", text: editor.value }),
    header: header.value ? header.value === "yes" : null,
    labels: listed.join() === "none" ? [] : listed.length ? listed : null,
    costs: costs.value.trim() || null,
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
  void open(name, () => engine.example(name), example.selectedOptions[0]?.dataset.costs);
}

export function enter() {
  ifStorageIsAllowed((storage) => (editor.value ||= storage.getItem(TYPED) ?? ""));
  if (file || asked || editor.value) return;
  example.value = "rota.dlx";
  openExample();
}

example.onchange = openExample;
editor.oninput = () => {
  [file, example.value] = [undefined, ""];
  ifStorageIsAllowed((storage) => storage.setItem(TYPED, editor.value));
  forget();
};
costs.oninput = labels.oninput = header.onchange = forget;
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
