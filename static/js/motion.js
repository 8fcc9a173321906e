// Short animations that show what moved: a card from its player to the discards, cards from the pile to a hand.

const TIMING = { duration: 320, easing: "cubic-bezier(.2, .7, .3, 1)", fill: "backwards" };
const byId = (id) => document.getElementById(id);

function offset(from, to) {
  const [a, b] = [from, to].map((element) => element.getBoundingClientRect());
  return `translate(${a.x + a.width / 2 - b.x - b.width / 2}px, ${a.y + a.height / 2 - b.y - b.height / 2}px)`;
}

function arrive(element, from, delay) {
  element.animate({ transform: [`${offset(from, element)} scale(.6)`, "none"] }, { ...TIMING, delay });
}

function dealTo(seat, delay) {
  const pile = byId("draw-pile");
  const card = pile.querySelector(".card").cloneNode(true);
  const { x, y } = pile.getBoundingClientRect();
  card.classList.add("flying");
  card.setAttribute("aria-hidden", "true");
  Object.assign(card.style, { left: `${x}px`, top: `${y}px` });
  document.body.append(card);
  const flight = card.animate({ transform: ["none", `${offset(seat, pile)} scale(.4)`] }, { ...TIMING, delay });
  flight.onfinish = flight.oncancel = () => card.remove();
}

// `lines` are the recap's new lines; `held` the ids of the cards that were in the hand before.
export function animate(lines, held) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches || document.hidden || !byId("top-card")) return;
  const seatOf = (line) => byId(`seat-${line.dataset.seat}`);
  const played = lines.filter((line) => line.dataset.kind === "play").pop();
  if (played) arrive(byId("top-card"), seatOf(played) ?? byId("hand") ?? byId("state"), 0);
  const delay = played ? 200 : 0;
  for (const line of lines.slice(-6)) {
    if (["draw", "penalty"].includes(line.dataset.kind) && seatOf(line)) dealTo(seatOf(line), delay);
  }
  const drawn = [...document.querySelectorAll("#hand li")].filter((card) => !held.has(card.id));
  drawn.forEach((card, place) => arrive(card, byId("draw-pile"), delay + 25 * Math.min(place, 8)));
}
