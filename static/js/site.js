// What every page gets. All of it is a convenience: the site works without scripts.

import { showWaiting } from "./badge.js";
import "./countdown.js";
import { byId } from "./dom.js";
import "./once.js";
import "./popups.js";
import "./text-size.js";

document.documentElement.classList.add("scripts");
document.documentElement.classList.toggle("shares", "share" in navigator);
showWaiting(Number(document.body.dataset.waiting));

// Why a form was refused. Autofocus alone does nothing on iOS before 15.4, or in a closed fold.
const reason = document.querySelector("[autofocus][tabindex]");
if (reason) {
  // A fragment would take the focus and the page away again.
  history.replaceState(null, "", location.pathname + location.search);
  reason.closest("details")?.setAttribute("open", "");
  reason.focus();
  reason.scrollIntoView({ block: "center" });
}

const zone = document.querySelector("[data-detect-zone]");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;

async function copy(field, button) {
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Over plain HTTP on a home network there is no clipboard API, and a browser inside another app may refuse it.
    field.select();
    if (!document.execCommand("copy")) return;
    button.focus();
  }
  const label = button.textContent;
  if (label === button.dataset.done) return;
  button.textContent = document.getElementById("announcer").textContent = button.dataset.done;
  setTimeout(() => (button.textContent = label), 1500);
}

document.addEventListener("click", (event) => {
  if (event.target.closest("#draw-pile")) byId("draw")?.click();
  const button = event.target.closest("[data-copy], [data-share], [data-words]");
  const { copy: copied, share, words } = button?.dataset ?? {};
  if (copied) copy(byId(copied), button);
  if (!(share || words) || !navigator.share) return;
  event.preventDefault();
  navigator.share(share ? { url: byId(share).value } : { text: words }).catch(() => {}); // the person declined
});

let byKeyboard = false;

document.addEventListener("keydown", () => (byKeyboard = true));
document.addEventListener("pointerdown", () => (byKeyboard = false));

document.addEventListener("change", ({ target }) => {
  const form = target.closest("form[data-applies]");
  if (!form) return;
  // An arrow key changes a select at once. The fragment brings the focus back to it on the next page.
  if (byKeyboard) form.action = `${form.action.split("#")[0]}#${target.id}`;
  form.querySelector("button.unscripted").click();
});

// Back must not bring a choice that the page does not show.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[data-applies]")) form.reset();
});

// A message that lies over the page goes when it is tapped.
document.addEventListener("click", ({ target }) => target.closest(".live #alerts")?.replaceChildren());

// The second half of a double click would land on whatever the first one put in its place.
document.addEventListener(
  "click",
  (event) => {
    const control = event.target.closest("form[method=post] button, #table :is(button, a, #draw-pile)");
    if (event.detail > 1 && control) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);
