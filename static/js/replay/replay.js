// The replay viewer: steps without reloading, while each step keeps its own address.

import { byId, make } from "../dom.js";
import { abortAfter } from "../live.js";
import { morph, parse } from "../morph.js";

const PATIENCE = 30000; // a long record may first have to be played through

const { base, query } = byId("replay").dataset;
const board = byId("step");
const last = Number(board.dataset.last);
let wanted = Number(board.dataset.step);
let loading = false;
let autoplay = null;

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
  byId("point-of-view").action = `${base}${step}/`;
  byId("announcer").textContent = [byId("latest"), document.querySelector("#opinion:not(.help)")]
    .map((told) => told?.textContent ?? "")
    .join(" ");
  history.replaceState(null, "", address);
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
// The chart of chances is a second slider, for its round.
function followPointer({ target, buttons, clientX }) {
  const chart = target.closest("#chance-chart");
  if (!chart || !buttons) return;
  const [from, to] = [chart.dataset.first, chart.dataset.last].map(Number);
  const { left, width } = chart.getBoundingClientRect();
  // In a match, the move that ends a round is shown with the next.
  const end = to === last ? to : to - 1;
  goByHand(Math.max(from, Math.min(end, Math.round(from + ((clientX - left) / width) * (to - from)))));
}

byId("lesson").addEventListener("pointermove", followPointer);
byId("lesson").addEventListener("click", ({ target, clientX }) => followPointer({ target, clientX, buttons: 1 }));
byId("slider").addEventListener("input", ({ target }) => goByHand(Number(target.value)));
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

setAutoplay(false);
markMove();
