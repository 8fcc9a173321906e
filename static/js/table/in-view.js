// Scrolls to the part of the table that matters now.

import { byId } from "../dom.js";
import { isLarge } from "../text-size.js";

export function bringIntoView() {
  const start = document.querySelector(".round-end[open]") ?? document.querySelector("#felt > .middle");
  if (isLarge() && start) return start.scrollIntoView();
  // On a short screen the masthead gives way to the row that says whose hand it is.
  const below = byId("hand") ? byId("board").getBoundingClientRect().bottom + scrollY - innerHeight : 0;
  scrollTo(0, Math.min(below, document.querySelector(".masthead").offsetHeight));
}
