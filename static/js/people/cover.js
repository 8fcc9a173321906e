// Empties a page that was drawn for whoever had this device before: a tab that slept, or one that Back brings from
// the browser's memory. Every switch and every login changes the CSRF cookie, the only one that a script can read.

const token = () => String(document.cookie.match(/csrftoken=\w+/g));
const drawnFor = token();

function coverIfHandedOn() {
  if (token() === drawnFor) return;
  document.body.hidden = true;
  location.replace(document.querySelector("[data-page]")?.dataset.page ?? location.pathname + location.search);
}

addEventListener("pageshow", coverIfHandedOn);
document.addEventListener("visibilitychange", () => document.hidden || coverIfHandedOn());
