// A hint, one reason at a time.

/** @import { Remark } from "../protocol.js" */
/** @import { Message } from "#message" */
import { make, sentence } from "#dom";

/** Shows a hint, with buttons that go through it. The buttons are the same at every step, so none takes another's place.
 * @param {Message} message
 * @param {Remark[]} remarks the last is the entry, and the others are what it depends on
 * @param {(remark: Remark) => void} mark shows a remark on the board
 * @param {() => void} follow makes the entry */
export function offerHint(message, remarks, mark, follow) {
  let shown = 0;
  const text = make("p");
  const previous = make("button", { id: "previous", onclick: () => turnTo(shown - 1) }, "Previous");
  const next = make("button", { id: "next", onclick: () => turnTo(shown + 1) }, "Next");
  const fill = make("button", { id: "follow", onclick: follow }, "Fill it in");
  const hasSteps = remarks.length > 1;

  /** @param {number} step */
  function turnTo(step) {
    const remark = remarks[step];
    if (!remark) return;
    shown = step;
    const place = hasSteps ? `Step ${step + 1} of ${remarks.length}. ` : "";
    text.textContent = place + sentence(remark.text);
    // A button that was really disabled would lose the focus.
    previous.ariaDisabled = String(step === 0);
    next.ariaDisabled = String(step === remarks.length - 1);
    mark(remark);
  }

  turnTo(0);
  const bar = hasSteps ? [previous, next, fill] : [make("strong", {}, "Hint"), fill];
  message.say("plain", text, make("div", { className: "turns" }, ...bar));
}
