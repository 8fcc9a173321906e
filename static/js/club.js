// A club's page: its chat is sent and read in place, and a live deal takes its players to their table.

import { showMessages } from "./chat.js";
import { live } from "./list.js";
import { accepted, postQuietly } from "./posting.js";

const chat = document.getElementById("chat");
const myLiveTable = () => document.querySelector("#my-table[data-live]")?.href;
let knownTable = myLiveTable();
let pressed = null; // iOS before 15.4 does not say which button submitted a form
let sending = false;

document.addEventListener("redrawn", () => {
  const message = showMessages();
  if (message) document.getElementById("announcer").textContent = message.querySelector("p").textContent;
  const table = myLiveTable();
  if (table && table !== knownTable) location.assign(table);
  knownTable = table;
});

chat.addEventListener("click", ({ target }) => (pressed = target.closest("button")));
chat.addEventListener("submit", async (event) => {
  const form = event.target;
  const body = new URLSearchParams(new FormData(form));
  if (pressed?.form === form && pressed.name) body.append(pressed.name, pressed.value);
  event.preventDefault();
  if (sending) return;
  sending = true;
  const wasAccepted = await postQuietly(form, body);
  sending = false;
  if (!wasAccepted) return;
  accepted(form, body);
  live.refresh();
});
