// The table: sends moves without leaving the page, and shows what the socket brings.

import { focusInPlace } from "./focus.js";
import { abortAfter, keepLive } from "./live.js";
import { morph, parse } from "./morph.js";
import { animate } from "./motion.js";
import { closePopup } from "./popups.js";

// Longer than the server waits for its database, so that its own reason is heard.
const PATIENCE = 25000;

const byId = (id) => document.getElementById(id);
const room = document.querySelector(".room");
const table = byId("table");
const alerts = byId("alerts");
const sending = new Set();
// iOS before 15.4 does not say which button submitted a form. Enter in a field clicks one too.
let pressed = null;

const live = keepLive({
  socketPath: room.dataset.socket,
  pageUrl: room.dataset.page + location.search,
  stamp: () => table.dataset.stamp,
  onMessage({ html, elsewhere }) {
    const before = table.dataset.status;
    if (html) showTable(parse(html).getElementById("table"));
    const offered = Number(byId("next-game")?.querySelector(".count").textContent ?? 0);
    const nextGameChanged = elsewhere !== undefined && elsewhere !== offered && canOfferNextGame();
    const chatBehind = byId("chat-log") && byId("chat-log").dataset.last !== table.dataset.chat;
    // The chat waits until it is looked at, because fetching it marks it as read.
    if ((chatBehind && !document.hidden) || nextGameChanged || before !== table.dataset.status) live.refresh();
  },
  onPage: showPage,
});

function canOfferNextGame() {
  return !("myTurn" in table.dataset) && Boolean(byId("actions") ?? byId("ending"));
}

// Each piece of news is added as a line of its own, so that one arriving right behind another does not cut it off.
function announce(texts) {
  const announcer = byId("announcer");
  const line = Object.assign(document.createElement("p"), { textContent: texts.map((text) => text.trim()).join(" ") });
  announcer.append(line);
  if (announcer.childNodes.length > 3) announcer.firstChild.remove();
}

function showTable(fresh) {
  if (Number(fresh.dataset.revision) < Number(table.dataset.revision)) return;
  const { version, status } = table.dataset;
  const hadFocus = table.contains(document.activeElement);
  const held = new Set([...table.querySelectorAll("#hand li")].map((card) => card.id));
  try {
    morph(table, fresh);
  } catch (error) {
    // Whoever has just moved must not be left with a table half drawn.
    if (sending.has("move")) location.assign(room.dataset.page);
    throw error;
  }
  // The card just played has gone, and the keyboard would otherwise start again from the top of the page.
  if (hadFocus && !table.contains(document.activeElement)) focusInPlace(byId("status"));
  if (table.dataset.version === version && table.dataset.status === status) return;
  sending.delete("move");
  if (alerts.contains(document.activeElement)) focusInPlace(byId("status"));
  alerts.replaceChildren();
  const news = [...table.querySelectorAll("#recap li")].filter(
    (line) => status === "waiting" || Number(line.dataset.move) > Number(version),
  );
  announce([...news, byId("status"), byId("prompt")].filter(Boolean).map((part) => part.textContent));
  animate(news, held);
}

function showPage(page) {
  const lastMessage = byId("messages")?.firstElementChild.id;
  for (const region of document.querySelectorAll("[data-region]")) {
    const fresh = page.getElementById(region.id);
    if (fresh && region === table) showTable(fresh);
    else if (fresh && !(document.hidden && region.id === "chat-log")) morph(region, fresh);
  }
  const newest = byId("messages")?.firstElementChild;
  if (newest && newest.id !== lastMessage && !newest.classList.contains("mine")) {
    announce([...newest.querySelectorAll("b, .said")].map((part) => part.textContent));
  }
}

function complain(text) {
  const reason = Object.assign(document.createElement("p"), { className: "note error", textContent: text });
  reason.tabIndex = -1;
  alerts.replaceChildren(reason);
  // Somebody who is typing stays in the field, to correct it.
  if (!document.activeElement.matches("input[type=text]")) focusInPlace(reason);
}

async function send(form, body) {
  const name = form.getAttribute("id");
  const { revision, version } = table.dataset;
  sending.add(name);
  try {
    closePopup();
    const options = { method: "POST", body, headers: { "X-Live": "look" }, signal: abortAfter(PATIENCE) };
    const response = await fetch(form.getAttribute("action"), options);
    if (response.status === 204) {
      alerts.replaceChildren();
      // The same words again are now meant, unlike a second try after a lost reply.
      if (form.elements.once) form.elements.once.value = Math.random();
      for (const field of form.querySelectorAll("input[type=text]")) {
        const sent = body.get(field.name);
        if (field.value.startsWith(sent)) field.setRangeText("", 0, sent.length);
      }
      // The push is normally here already. If it is not on its way, ask.
      setTimeout(() => table.dataset.revision === revision && live.refresh(), live.isOpen() ? 400 : 0);
      // A move stays locked until the table it made is shown.
      if (name === "move" && table.dataset.version === version) return void setTimeout(() => sending.delete(name), 2000);
    } else if (response.redirected || response.status === 403) {
      location.assign(room.dataset.page);
    } else {
      const page = parse(await response.text());
      showPage(page);
      complain(page.getElementById("alerts")?.textContent || alerts.dataset.failed);
    }
  } catch {
    complain(alerts.dataset.failed);
    live.beat();
  }
  sending.delete(name);
}

room.addEventListener("submit", (event) => {
  const form = event.target;
  if (!("quiet" in form.dataset)) return;
  const body = new URLSearchParams(new FormData(form));
  if (pressed?.form === form && pressed.name) body.append(pressed.name, pressed.value);
  // Only now, so that after a failure above the browser still posts the form itself.
  event.preventDefault();
  if (!sending.has(form.getAttribute("id"))) send(form, body);
});

room.addEventListener("click", ({ target }) => (pressed = target.closest("button")));

// The UNO box looks like a button, so Enter presses it too.
room.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.id === "uno") {
    event.preventDefault();
    event.target.click();
  }
});
