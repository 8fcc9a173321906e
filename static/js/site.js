// What every page gets. All of it is a convenience: the site works without scripts.

import { showWaiting } from "./badge.js";
import "./countdown.js";

document.documentElement.classList.add("scripts");
document.documentElement.classList.toggle("shares", "share" in navigator);
showWaiting(Number(document.body.dataset.waiting));

const zone = document.querySelector("[data-detect-zone]");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

async function copy(field, button) {
  field.select();
  // Over plain HTTP on a home network there is no clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  const label = button.textContent;
  if (label === button.dataset.done) return;
  button.textContent = document.getElementById("announcer").textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 1500);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy], [data-share]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy ?? button.dataset.share);
  // Either fails only when the person declines; the link stays there to copy by hand.
  (button.dataset.copy ? copy(field, button) : navigator.share({ url: field.value })).catch(() => {});
});

document.addEventListener("change", ({ target }) => target.closest("form[data-applies]")?.requestSubmit());

// The second click of a double click would land on whatever the first one put in its place.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button, #draw-pile")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
