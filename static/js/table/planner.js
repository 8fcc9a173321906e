// Opens and closes the planner, and saves each tap in it. Only the person closes it, never a turn that arrives:
// until then the hand that makes moves is out of reach.

import { byId, focusInPlace } from "../dom.js";
import { closePopup } from "../popups.js";
import { bodyOf, postQuietly } from "../posting.js";
import { settle } from "./steady.js";

const room = document.querySelector(".room");
const alerts = byId("alerts");
let saved = Promise.resolve();
let unanswered = 0; // taps
const dropped = new Map(); // for each card, where among its twins one was last tapped out

export const isPlanning = () => room.classList.contains("planning");
// An update brings the table alone. The planner comes with the whole page.
export const isPlannerBehind = () => isPlanning() && byId("planner")?.dataset.version !== byId("table").dataset.version;

function show(open) {
  room.classList.toggle("planning", open);
  settle();
  if (!open && location.search) history.replaceState(null, "", location.pathname);
  focusInPlace(open ? byId("planner-heading") : (byId("open-plan") ?? byId("status")));
}

// The site marks the first of equal cards. Here the one that was tapped out of the plan is the one left unmarked.
function showDropped() {
  for (const [card, place] of dropped) {
    const twins = [...document.querySelectorAll(`#plan-cards > [id^="plan-${card}-"]`)];
    const free = twins.find((twin) => !twin.querySelector(".rank"));
    if (twins.indexOf(free) > place) twins[place].before(free);
  }
}

export function plannerRedrawn() {
  showDropped();
  if (isPlanning() && !byId("planner")) show(false);
}

export function planQuietly(live, afterClosing) {
  // In the order of the taps, which is the plan's.
  async function save(form, button) {
    const body = bodyOf(form);
    const card = button.value.split(/[ :#]/)[0];
    const twins = [...form.querySelectorAll(`li[id^="plan-${card}-"]`)];
    if (button.name === "drop") dropped.set(card, twins.indexOf(button.parentElement));
    else dropped.delete(card);
    button.setAttribute("data-sent", "");
    if (button.closest(".choice")) settle(); // a second tap would fall through to the cards
    closePopup();
    if (!unanswered++) alerts.replaceChildren(); // a failure stays through the taps that were behind it
    room.classList.add("unsaved");
    saved = saved.then(() => postQuietly(form, body));
    await saved;
    if (!--unanswered && !alerts.firstChild) room.classList.remove("unsaved");
    await live.refresh();
    button.removeAttribute("data-sent");
  }

  room.addEventListener("click", (event) => {
    const button = event.target.closest("#planner button, #open-plan, #close-plan");
    if (!button) return;
    event.preventDefault();
    if (button.form) return void save(button.form, button);
    if (button.id === "open-plan") {
      show(true);
      return void live.refresh();
    }
    // Not before every tap is answered, or leaving the page would lose the rest.
    saved.then(() => show(false)).then(afterClosing);
  });

  // No update is sent about a plan, so one made elsewhere has to be fetched.
  document.addEventListener("visibilitychange", () => !document.hidden && byId("planner") && live.refresh());
}
