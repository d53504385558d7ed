// Shows the part that the address names: `#play`, `#play=PUZZLE`, `#watch` or `#solve`.

import { find } from "#dom";
import { linkedPuzzle } from "#link";
import * as play from "#play";
import * as solve from "#solve";
import * as watch from "#watch";

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const part = ["watch", "solve"].find((name) => address.has(name)) ?? "play";
  for (const link of document.querySelectorAll("a")) {
    const name = link.hash.slice(1);
    const isCurrent = name === part;
    link.ariaCurrent = isCurrent ? "page" : null;
    // Following the link to the present part would take the puzzle out of the address.
    link.onclick = isCurrent ? (event) => event.preventDefault() : null;
    find(name, HTMLElement).hidden = !isCurrent;
  }

  if (part !== "watch") watch.pause();
  if (part === "watch") watch.enter();
  else if (part === "solve") solve.enter();
  else void play.enter(linkedPuzzle(location.hash));
}

addEventListener("hashchange", route);
route();
