// A round's end stays closed once it has been closed in this tab.

import { focusInPlace, kept } from "../dom.js";
import { isLarge } from "../text-size.js";
import { bringIntoView } from "./in-view.js";
import { settle, settleFelt } from "./steady.js";

const closed = (panel, now) => kept(location.pathname + panel.id, now, "sessionStorage");
for (const panel of document.querySelectorAll(".round-end")) panel.open = !closed(panel);

document.addEventListener("click", ({ target }) => {
  const panel = target.closest(".round-end summary")?.parentElement;
  if (!panel) return;
  // It disappears, and would take the focus with it.
  focusInPlace(document.getElementById("status"));
  settleFelt();
  closed(panel, true);
  if (!isLarge()) return;
  settle(); // the whole table is about to move under the finger
  requestAnimationFrame(bringIntoView);
});
