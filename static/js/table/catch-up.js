// On opening a table, the moves since one's own last play out on the felt. The real table is underneath all the
// while, so the hand can be used at once.

import { byId, kept, make } from "../dom.js";
import { arrive, boxOf, copyOf, lay, mayMove } from "./effects.js";
import { accompany, placeOf } from "./motion.js";
import { settleFelt } from "./steady.js";

const MOST_MOVES = 10;
const LONGEST = 4000;
const SLOWEST_MOVE = 900;

const root = document.documentElement;
let timer = null;
let props = [];

export function stopCatchingUp() {
  clearTimeout(timer);
  // A tap that was meant to skip must not fall on what the cover was hiding.
  if (props.length) settleFelt();
  for (const prop of props) prop.remove();
  props = [];
  root.classList.remove("catching-up");
}

// The version that this tab has shown, so that a reload plays nothing twice.
export const seen = (version) => Number(kept(location.pathname, version, "sessionStorage") ?? 0);

function put(card) {
  props.push(copyOf(card, boxOf(byId("top-card"))));
  return props[props.length - 1];
}

function cover(skipWords) {
  const caption = make("span", "");
  const button = Object.assign(make("button", "catch-up", caption, make("small", "", skipWords)), { id: "skip" });
  const box = boxOf(byId("felt"));
  Object.assign(button.style, { width: `${box.width}px`, height: `${box.height}px` });
  button.addEventListener("click", stopCatchingUp);
  props.push(lay(button, box));
  return caption;
}

export function catchUp(skipWords) {
  const { lastMove, version } = byId("table").dataset;
  const since = Math.max(seen(), Number(lastMove ?? version), version - MOST_MOVES);
  seen(version);
  const lines = [...document.querySelectorAll("#recap li")];
  const missed = lines.filter((line) => line.dataset.move > since);
  if (!missed.length || !mayMove() || document.querySelector(".round-end[open]")) return;

  const cardBefore = lines.filter((line) => line.dataset.move <= since && line.querySelector(".card")).pop();
  const anyPlayed = missed.some((line) => line.querySelector(".card"));
  const underneath = anyPlayed ? cardBefore : byId("top-card");
  put((underneath ?? byId("draw-pile")).querySelector(".card"));
  const caption = cover(skipWords);
  root.classList.add("catching-up");

  const moves = [...new Set(missed.map((line) => line.dataset.move))];
  const pace = Math.min(SLOWEST_MOVE, LONGEST / moves.length);
  function next() {
    const move = moves.shift();
    if (!move) return stopCatchingUp();
    const told = missed.filter((line) => line.dataset.move === move);
    caption.textContent = told[0].textContent;
    for (const line of told) {
      if (line.querySelector(".card")) arrive(put(line.querySelector(".card")), placeOf(line));
      accompany(line, 150);
    }
    timer = setTimeout(next, pace);
  }
  timer = setTimeout(next, 250);
}

// A tap on the felt only skips. Any other also does what it always does.
document.addEventListener("pointerdown", ({ target }) => target.closest("#skip") || stopCatchingUp());
document.addEventListener("keydown", stopCatchingUp);
addEventListener("resize", () => props.length && props[1].offsetWidth !== byId("felt").offsetWidth && stopCatchingUp());
