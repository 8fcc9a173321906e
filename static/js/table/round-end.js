// A round's end stays closed once it has been closed in this tab.

import { focusInPlace, kept } from "../dom.js";
import { settle } from "./steady.js";

const closed = (panel, now) => kept(location.pathname + panel.id, now, "sessionStorage");
for (const panel of document.querySelectorAll(".round-end")) panel.open = !closed(panel);

document.addEventListener("click", ({ target }) => {
  const panel = target.closest(".round-end summary")?.parentElement;
  if (!panel) return;
  // It disappears, and would take the focus with it.
  focusInPlace(document.getElementById("status"));
  settle(document.querySelectorAll("#draw-pile, #tools > *"));
  closed(panel, true);
});
