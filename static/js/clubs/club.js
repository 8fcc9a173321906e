// A club's page: its chat is sent and read in place.

import { showMessages } from "../people/chat.js";
import { live } from "../list.js";
import { accepted, bodyOf, postQuietly } from "../posting.js";

const chat = document.getElementById("chat");
let sending = false;

if (location.hash === "#chat") chat.closest("details").open = true;

document.addEventListener("redrawn", () => {
  const message = showMessages();
  if (message) document.getElementById("announcer").textContent = message.querySelector("p").textContent;
});

chat.addEventListener("submit", async (event) => {
  const form = event.target;
  const body = bodyOf(form);
  event.preventDefault();
  if (sending) return;
  sending = true;
  const wasAccepted = await postQuietly(form, body);
  sending = false;
  if (!wasAccepted) return;
  accepted(form, body);
  live.refresh();
});
