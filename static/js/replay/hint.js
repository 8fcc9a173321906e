// Fetches a hint without leaving the table. It lies over the page until the next move, a tap or Escape.

import { abortAfter } from "../live.js";
import { parse } from "../morph.js";
import { complain } from "../posting.js";

const PATIENCE = 10000;

const alerts = document.getElementById("alerts");
const version = (page) => page.getElementById("table")?.dataset.version;

// How far the hint reaches over the buttons or the hand.
function overlap() {
  alerts.style.transform = "";
  if (!document.getElementById("hint")) return 0;
  const tops = [...document.querySelectorAll("#actions, #hand")].map((part) => part.getBoundingClientRect().top);
  return Math.max(0, alerts.getBoundingClientRect().bottom - Math.min(...tops));
}

// Scrolling to them pushes the hint out of the way.
function giveWay() {
  const pixels = overlap();
  if (pixels) alerts.style.transform = `translateY(${-pixels}px)`;
}

function show(fresh) {
  alerts.replaceChildren(...fresh.children);
  scrollBy(0, -overlap());
}

addEventListener("scroll", giveWay);
new MutationObserver(giveWay).observe(alerts, { childList: true });
document.addEventListener("click", async (event) => {
  const asks = event.target.closest("#ask-hint");
  if (!asks) return;
  event.preventDefault();
  try {
    const response = await fetch(asks.href, { headers: { "X-Live": "look" }, signal: abortAfter(PATIENCE) });
    const page = parse(await response.text());
    if (!version(page)) throw new Error(`no table: ${response.status}`);
    if (version(page) === version(document)) show(page.getElementById("alerts"));
  } catch {
    complain(alerts.dataset.failed);
  }
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && document.getElementById("hint")?.remove());
