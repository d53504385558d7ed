// What the page asks before it solves a table: about a doubt in the reading, how many each thing takes, and what is good.

/** @import { Doubt, Outline, Setting } from "../protocol.js" */
/** @import { Settings } from "#draft" */
/** @typedef {(change: Partial<Settings>) => void} Pick */
import { make, sentence } from "#dom";
import { placesIn } from "#draft";

/** With more things than this, there is one number for them all. */
const MOST_THINGS = 100;
/** A summary names at most so many things. */
const MOST_NAMED = 6;
const MOST_PLACES = 1e9;

/** The engine puts a name between backticks. @type {(text: string) => string} */
const quoted = (text) => text.replace(/`([^`]*)`/g, "“$1”");

/** @type {(words: string, action: () => void) => HTMLElement} */
const button = (words, action) => make("button", { type: "button", onclick: action }, words);

/** @type {(question: string, ...answers: HTMLElement[]) => HTMLElement[]} */
const asking = (question, ...answers) => [make("p", {}, question), make("div", { className: "bar" }, ...answers)];

/** The change to the draft that an answer to a doubt stands for. @type {(setting: Setting) => Partial<Settings>} */
function changeFor({ header, labels, choices, skip_rows, bounds, amounts, ...texts }) {
  if (header !== undefined) return { header: header ? "yes" : "no" };
  if (labels) return { labels: labels.join() || "none" };
  if (choices) return { choices: choices.join() };
  if (skip_rows) return { skip_rows: skip_rows.join() || "none" };
  if (bounds) return { places: JSON.stringify(bounds.map((thing) => [thing, null])) };
  return amounts ? { syntax: "amounts" } : texts;
}

/** A doubt in words, with a button for each answer. @type {(doubt: Doubt, pick: Pick) => HTMLElement[]} */
export function aboutDoubt({ cause, answers }, pick) {
  const buttons = answers.map(({ meaning, setting }) => {
    const withoutStop = sentence(quoted(meaning)).slice(0, -1);
    return button(withoutStop, () => pick(changeFor(setting)));
  });
  return asking(`${sentence(quoted(cause))}${buttons.length > 1 ? " Which is it?" : ""}`, ...buttons);
}

/** A form with a number for all the things, and one for each that differs.
 * @type {(things: string[], settings: Settings, pick: Pick) => HTMLElement[]} */
function aboutPlaces(things, settings, pick) {
  /** @type {(value: string) => HTMLInputElement} */
  const field = (value) => make("input", { type: "number", min: "0", max: String(MOST_PLACES), value });
  const known = placesIn(settings);
  const all = field(/^\d+$/.test(settings.at_most) ? settings.at_most : "");
  const own = new Map(things.map((thing) => [thing, field(String(known.get(thing) ?? ""))]));
  const shown = things.length > MOST_THINGS ? [] : [...own];
  all.id = "places-of-all";
  const form = make(
    "form",
    { className: "places" },
    make("label", {}, "Each", all),
    ...shown.map(([thing, input]) => make("label", {}, thing, input)),
    make("button", { className: "main" }, "Go on"),
  );
  const applyDefault = () => {
    for (const input of own.values()) input.placeholder = all.value;
    all.required = [...own.values()].some((input) => !input.value);
  };
  applyDefault();
  form.oninput = applyDefault;
  form.onsubmit = (event) => {
    event.preventDefault();
    const places = [...own].map(([thing, input]) => [thing, input.value ? input.valueAsNumber : null]);
    pick({ at_most: all.value ? String(all.valueAsNumber) : "", places: JSON.stringify(places) });
  };
  return [make("p", {}, "How many people can each take, at most? Give one number for all, or one for each."), form];
}

/** @type {(pick: Pick) => HTMLElement[]} */
const aboutSense = (pick) =>
  asking(
    "Is a high number good, or a low one?",
    button("Low is good, as with ranks or costs", () => pick({ sense: "", is_sense_known: "yes" })),
    button("High is good, as with points", () => pick({ sense: "most", is_sense_known: "yes" })),
  );

/** The next thing to ask about a table, if there is one. What is good matters only if `isRanking`.
 * @type {(outline: Outline, settings: Settings, pick: Pick, isRanking: boolean) => HTMLElement[]} */
export function nextQuestion({ doubt, things, has_scores }, settings, pick, isRanking) {
  if (doubt) return aboutDoubt(doubt, pick);
  const places = placesIn(settings);
  const isSized = settings.at_most || things.every((thing) => Number.isInteger(places.get(thing)));
  if (!isSized) return aboutPlaces(things, settings, pick);
  const isSenseKnown = settings.sense || settings.is_sense_known;
  return isRanking && has_scores && !isSenseKnown ? aboutSense(pick) : [];
}

/** The places that things have been given by name, with a button that `show`s their form again.
 * @type {(outline: Outline, settings: Settings, pick: Pick, show: (form: HTMLElement[]) => void) => HTMLElement[]} */
export function placesSoFar({ things }, settings, pick, show) {
  if (!settings.places || things.length === 0) return [];
  const places = placesIn(settings);
  const named = things.slice(0, MOST_NAMED).map((thing) => `${thing} ${places.get(thing) ?? settings.at_most}`);
  const summary = `Places: ${named.join(", ")}${things.length > MOST_NAMED ? ", …" : "."} `;
  const change = button("Change", () => show(aboutPlaces(things, settings, pick)));
  return [make("p", {}, summary, change)];
}
