// Posts a form without leaving the page, and shows why if it is refused.

import { focusInPlace, make } from "./dom.js";
import { abortAfter } from "./live.js";
import { parse } from "./morph.js";

// Longer than the server waits for its database, so that its own reason is heard.
const PATIENCE = 25000;

const room = document.querySelector("[data-page]");
const alerts = document.getElementById("alerts");

// iOS before 15.4 does not say which button submitted a form. Enter in a field clicks one too.
export let pressed = null;
document.addEventListener("click", ({ target }) => (pressed = target.closest("button")), { capture: true });

export function bodyOf(form) {
  const body = new URLSearchParams(new FormData(form));
  if (pressed?.form === form && pressed.name) body.append(pressed.name, pressed.value);
  return body;
}

export function post(form, body) {
  const options = { method: "POST", body, headers: { "X-Live": "look" }, signal: abortAfter(PATIENCE) };
  const send = () => fetch(form.getAttribute("action"), options);
  // A form with `once` can safely be sent again, which also finds out whether the first one arrived.
  return body.has("once") ? send().catch(send) : send();
}

export function complain(text) {
  const reason = Object.assign(make("p", "note error", text), { tabIndex: -1 });
  alerts.replaceChildren(reason);
  // Somebody who is typing stays in the field, to correct it.
  if (!document.activeElement.matches("input[type=text]")) focusInPlace(reason);
}

export function accepted(form, body) {
  alerts.replaceChildren();
  // The same words again are now meant, unlike a second try after a lost reply.
  if (form.elements.once) form.elements.once.value = Math.random();
  for (const field of form.querySelectorAll("input[type=text]")) {
    const sent = body.get(field.name);
    if (field.value.startsWith(sent)) field.setRangeText("", 0, sent.length);
  }
  // What was just said is on the chat's first page.
  if (form.closest("#chat") && !document.getElementById("chat-log").dataset.seenAt) {
    location.assign(`${room.dataset.page}#chat`);
  }
}

// For a form whose caller shows the result. Only a failure is told here. Resolves to whether it was accepted.
export async function postQuietly(form, body) {
  try {
    const response = await post(form, body);
    if (response.status === 204) return true;
    if (response.redirected || response.status === 403) return location.assign(room.dataset.page);
    const reason = parse(await response.text()).getElementById("alerts");
    complain(reason?.textContent.trim() || room.dataset.unsure);
  } catch {
    complain(navigator.onLine ? room.dataset.unsure : alerts.dataset.failed);
  }
}
