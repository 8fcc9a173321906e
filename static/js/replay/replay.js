// The replay viewer: steps without reloading, while each step keeps its own address.

import { byId, make } from "../dom.js";
import { abortAfter } from "../live.js";
import { morph, parse } from "../morph.js";

const PATIENCE = 30000; // a long record may first have to be played through
// Safari throws after 100 changes of address in 30 seconds. These allow 80.
const ADDRESS_BURST = 20;
const ADDRESS_EVERY = 500;
const SIDEWAYS = 10; // pixels, before a finger counts as sliding

const { base, query } = byId("replay").dataset;
const board = byId("step");
const last = Number(board.dataset.last);
let wanted = Number(board.dataset.step);
let loading = false;
let autoplay = null;
let addressesLeft = ADDRESS_BURST;
let unshownAddress = null;
let finger = null;

function markMove() {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-go="${board.dataset.step}"]`);
  current.setAttribute("aria-current", "step");
  // Only the list scrolls, not the page, and not under the finger that picked a move in sight.
  const top = current.offsetTop - list.scrollTop;
  if (top < 0 || top + current.clientHeight > list.clientHeight) {
    list.scrollTop = current.offsetTop - list.clientHeight / 2 + current.clientHeight / 2;
  }
}

function showAddress() {
  if (!unshownAddress || !addressesLeft) return;
  history.replaceState(null, "", unshownAddress);
  unshownAddress = null;
  addressesLeft--;
}

// Changing the language, or logging in, leads back to this step.
function moveTo(address) {
  for (const field of document.querySelectorAll("[name=next]")) field.value = address;
  for (const link of document.querySelectorAll("a[href*='?next=']")) {
    link.search = new URLSearchParams({ next: address });
  }
  unshownAddress = address;
  showAddress();
}

async function load(step) {
  const address = `${base}${step}/${query}`;
  const response = await fetch(`${address}${query ? "&" : "?"}listed=${board.dataset.listed}`, {
    headers: { "X-Live": "look" },
    signal: abortAfter(PATIENCE),
  });
  // No longer shared, or logged out: let the server say which.
  if (response.redirected || response.status === 404) location.assign(address);
  if (!response.ok || response.redirected) throw new Error(`step ${step}: ${response.status}`);
  const page = parse(await response.text());
  for (const id of ["step", "lesson", "step-scores", "move-list"]) {
    if (page.getElementById(id)) morph(byId(id), page.getElementById(id));
  }
  byId("alerts").replaceChildren();
  markMove();
  byId("cursor").setAttribute("transform", `translate(${board.dataset.cursor})`);
  byId("announcer").textContent = [byId("latest"), document.querySelector("#opinion:not(.help)")]
    .map((told) => told?.textContent ?? "")
    .join(" ");
  moveTo(address);
}

// However fast steps are asked for, one request runs at a time and the last wish wins.
async function go(step) {
  wanted = byId("slider").value = Math.max(0, Math.min(step, last));
  if (loading) return;
  loading = true;
  try {
    while (wanted !== Number(board.dataset.step)) await load(wanted);
  } catch {
    setAutoplay(false);
    wanted = byId("slider").value = Number(board.dataset.step);
    byId("alerts").replaceChildren(make("p", "note error", byId("alerts").dataset.failed));
  }
  loading = false;
}

function setAutoplay(on) {
  clearTimeout(autoplay);
  byId("autoplay").setAttribute("aria-pressed", on);
  autoplay = on ? setTimeout(advance, Number(byId("speed").value)) : null;
}

function advance() {
  go(wanted + 1);
  setAutoplay(wanted < last);
}

function goByHand(step) {
  setAutoplay(false);
  go(step);
}

byId("replay").addEventListener("click", (event) => {
  const link = event.target.closest("[data-go], [data-by]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goByHand(link.dataset.by ? wanted + Number(link.dataset.by) : Number(link.dataset.go));
});

// A finger on the chart or the slider may only be scrolling the page. It steps once it slides sideways, or lifts.
const mayBeScrolling = () => finger && !finger.slides;

document.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
  finger = pointerType === "mouse" ? null : { x: clientX, y: clientY, slides: false };
});
document.addEventListener("pointermove", (event) => {
  if (finger)
    finger.slides ||= Math.abs(event.clientX - finger.x) > Math.max(SIDEWAYS, Math.abs(event.clientY - finger.y));
  if (event.buttons && !mayBeScrolling()) followOnChart(event);
});
document.addEventListener("pointerup", ({ target }) => {
  if (finger && target.id === "slider") goByHand(Number(target.value));
  finger = null;
});
// A touch that became a scroll has no pointerup, and may have moved the slider's thumb.
for (const type of ["touchend", "touchcancel"]) {
  document.addEventListener(type, () => {
    finger = null;
    byId("slider").value = wanted;
  });
}

// The chart of chances is a second slider, for its round.
function followOnChart({ target, clientX }) {
  const chart = target.closest("#chance-chart");
  if (!chart) return;
  const [from, to] = [chart.dataset.first, chart.dataset.last].map(Number);
  const { left, width } = chart.getBoundingClientRect();
  // In a match, the move that ends a round is shown with the next.
  const end = to === last ? to : to - 1;
  goByHand(Math.max(from, Math.min(end, Math.round(from + ((clientX - left) / width) * (to - from)))));
}

byId("lesson").addEventListener("click", followOnChart);
byId("slider").addEventListener("input", ({ target }) => mayBeScrolling() || goByHand(Number(target.value)));
byId("move-list").addEventListener("toggle", markMove);
byId("autoplay").addEventListener("click", () => {
  if (!autoplay && wanted === last) go(0);
  setAutoplay(!autoplay);
});
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.metaKey || event.target.closest("input, select")) return;
  event.preventDefault();
  goByHand(wanted + by);
});

// Somebody who comes Back to this page and plays on means a new try-out.
addEventListener("pageshow", () => (byId("try").elements.once.value = Math.random()));
setInterval(() => {
  addressesLeft = Math.min(addressesLeft + 1, ADDRESS_BURST);
  showAddress();
}, ADDRESS_EVERY);

// Safari does not open a fold for a fragment inside it.
if (location.hash === "#sharing" && byId("sharing")) {
  byId("share-fold").open = true;
  byId("sharing").scrollIntoView();
}
setAutoplay(false);
markMove();
