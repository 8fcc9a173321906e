// Things that lie over the page for a moment. They have a layer of their own, which redrawing leaves alone.

import { make } from "../dom.js";

const EASING = "cubic-bezier(.2, .7, .3, 1)";
const CONFETTI = ["red", "blue", "yellow", "green"];

export const mayMove = () => !matchMedia("(prefers-reduced-motion: reduce)").matches && !document.hidden;

const layer = make("div", "effects");
document.body.append(layer);

export function boxOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { left: left + scrollX, top: top + scrollY, width, height };
}

// Puts the element with its middle on the box's, as far as the page's width allows.
export function lay(element, { left, top, width, height }) {
  element.classList.add("effect");
  if (!element.matches("button")) element.setAttribute("aria-hidden", "true");
  layer.style.height = `${document.body.offsetHeight}px`;
  layer.append(element);
  const own = element.getBoundingClientRect();
  const furthest = layer.clientWidth - own.width - 4;
  element.style.left = `${Math.max(4, Math.min(furthest, left + (width - own.width) / 2))}px`;
  element.style.top = `${top + (height - own.height) / 2}px`;
  return element;
}

function briefly(element, frames, timing) {
  const animation = element.animate(frames, { fill: "both", ...timing });
  animation.onfinish = animation.oncancel = () => element.remove();
}

function shift(from, to) {
  const x = from.left + from.width / 2 - to.left - to.width / 2;
  const y = from.top + from.height / 2 - to.top - to.height / 2;
  return `translate(${x}px, ${y}px)`;
}

export function arrive(element, from, delay = 0) {
  const frames = { transform: [`${shift(from, boxOf(element))} scale(.6)`, "none"] };
  element.animate(frames, { duration: 320, easing: EASING, fill: "backwards", delay });
}

export function copyOf(card, box) {
  const copy = card.cloneNode(true);
  copy.style.width = `${box.width}px`;
  return lay(copy, box);
}

export function deal(to, delay = 0) {
  const pile = document.querySelector("#draw-pile .card");
  const frames = { transform: ["none", `${shift(to, boxOf(pile))} scale(.4)`] };
  briefly(copyOf(pile, boxOf(pile)), frames, { duration: 320, easing: EASING, delay });
}

export function stamp(content, box, delay = 0) {
  const frames = [
    { opacity: 0, transform: "scale(2.2) rotate(-14deg)" },
    { opacity: 1, transform: "rotate(-6deg)", offset: 0.18 },
    { opacity: 1, transform: "rotate(-6deg)", offset: 0.8 },
    { opacity: 0, transform: "rotate(-6deg)" },
  ];
  briefly(lay(make("div", "stamp", content), box), frames, { duration: 1000, delay });
}

export function confetti(box) {
  for (let piece = 0; piece < 48; piece++) {
    const start = { left: box.left + Math.random() * box.width, top: box.top, width: 0, height: 0 };
    const fall = `translate(${Math.random() * 80 - 40}px, ${box.height}px) rotate(${Math.random() * 900}deg)`;
    const frames = { transform: ["none", fall], opacity: [0, 1, 1, 1, 0] };
    const timing = { duration: 1400 + Math.random() * 1000, delay: Math.random() * 600, easing: "ease-in" };
    briefly(lay(make("div", `confetti tint-${CONFETTI[piece % CONFETTI.length]}`), start), frames, timing);
  }
}
