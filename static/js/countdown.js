// Keeps every <time data-countdown> ticking, by the server's clock, which the page and then the socket tell it.

// The page tells whole seconds, and took a moment to come. So a clock that seems nearly right is taken as right.
const pageSkew = document.body.dataset.now * 1000 - Date.now();
let skew = Math.abs(pageSkew) > 5000 ? pageSkew : 0;
let lastLeft = null;

const HURRY = 5;

export function setServerTime(seconds) {
  skew = seconds * 1000 - Date.now();
}

function unit(value, name) {
  return value.toLocaleString(document.documentElement.lang, { style: "unit", unit: name, unitDisplay: "short" });
}

function span(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${unit(Math.floor(hours / 24), "day")} ${unit(hours % 24, "hour")}`;
  if (hours) return `${unit(hours, "hour")} ${unit(minutes % 60, "minute")}`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

// A short clock's ring runs down, and turns urgent for its last fifth, or at least ten seconds.
function runDown(ring, left) {
  const whole = Number(ring.dataset.span);
  ring.querySelector("circle + circle").setAttribute("stroke-dasharray", `${Math.min(100, (100 * left) / whole)} 100`);
  ring.toggleAttribute("data-urgent", left <= Math.max(10, whole / 5));
  if (left !== lastLeft && left > 0 && left <= HURRY) document.dispatchEvent(new Event("hurry"));
  lastLeft = left;
}

export function tick() {
  for (const clock of document.querySelectorAll("time[data-countdown]")) {
    const left = Math.max(0, Math.round((Date.parse(clock.dateTime) - Date.now() - skew) / 1000));
    const text = span(left);
    if (clock.textContent !== text) clock.textContent = text;
    const ring = clock.closest("[data-span]");
    if (ring) runDown(ring, left);
  }
}

tick();
setInterval(tick, 500);
