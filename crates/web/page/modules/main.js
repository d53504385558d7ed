// Shows the part that the address names: `#play`, `#play=PUZZLE`, `#watch` or `#solve`.

import { find } from "#dom";
import * as play from "#play";
import * as solve from "#solve";
import * as watch from "#watch";

function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const part = ["watch", "solve"].find((name) => address.has(name)) ?? "play";
  for (const link of document.querySelectorAll("a")) {
    const name = link.hash.slice(1);
    link.ariaCurrent = name === part ? "page" : null;
    link.onclick = () => name !== part;
    find(name, HTMLElement).hidden = name !== part;
  }
  if (part !== "watch") watch.pause();
  if (part === "watch") watch.enter();
  else if (part === "solve") solve.enter();
  else void play.enter(address.get("play") ?? "");
}

addEventListener("hashchange", route);
route();
