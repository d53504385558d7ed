// A hint, one reason at a time.

/** @import { Remark } from "../protocol.js" */
/** @import { Message } from "#message" */
import { make, sentence } from "#dom";

/** The last remark is the entry, and the others are what it depends on.
 * @param {Message} message
 * @param {Remark[]} remarks
 * @param {(remark: Remark) => void} mark shows a remark on the board
 * @param {() => void} follow makes the entry */
export function offerHint(message, remarks, mark, follow) {
  /** @param {number} at */
  function turnTo(at) {
    const [remark, hadFocus] = [remarks[at], document.activeElement?.closest(".turns")];
    if (!remark) return;
    /** @type {(id: string, words: string, to: number) => HTMLElement[]} */
    const turn = (id, words, to) => (remarks[to] ? [make("button", { id, onclick: () => turnTo(to) }, words)] : []);
    const buttons = [
      ...turn("next", "Next", at + 1),
      make("button", { id: "follow", onclick: follow }, "Fill it in"),
      ...turn("previous", "Previous", at - 1),
    ];
    const place = remarks.length > 1 ? `Step ${at + 1} of ${remarks.length}. ` : "";
    message.say("plain", place + sentence(remark.text), make("div", { className: "bar turns" }, ...buttons));
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
    mark(remark);
  }
  turnTo(0);
}
