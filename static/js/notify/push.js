// Turning notifications on for this device, and keeping them on. The root's `data-push` says how things stand, and
// the styles show the words for that, so a page that is redrawn meanwhile stays right.

import { kept } from "../dom.js";
import { morph, parse } from "../morph.js";

const ANSWERED = "push-offer-declined"; // or accepted: either way it is not made again
const PATIENCE = 20000;

const root = document.documentElement;
const form = () => document.getElementById("turn-on");
const supported = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
let busy = false;
let checking = false;
let checked; // the site's latest word on this device: "on", "failing", "lost" or "off"

function standing() {
  if (!isSecureContext) return "insecure";
  // An iPad calls itself a Mac.
  const onIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  if (!supported) return onIos ? "home-screen" : "unsupported";
  if (Notification.permission === "denied") return "denied";
  const known = checked ? checked === "on" : form()?.hasAttribute("data-known");
  return Notification.permission === "granted" && known ? "on" : "off";
}

function bytes(base64url) {
  return Uint8Array.from(atob(base64url.replace(/-/g, "+").replace(/_/g, "/")), (letter) => letter.charCodeAt(0));
}

async function subscribe({ worker, key }) {
  await navigator.serviceWorker.register(worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  // One left from before may have been ended by its service, or made with another site's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  return (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes(key) })).toJSON();
}

function subscribeInTime() {
  return Promise.race([subscribe(form().dataset), new Promise((_, reject) => setTimeout(reject, PATIENCE))]);
}

async function turnOn() {
  // First, because iOS asks only straight after a tap.
  if ((await Notification.requestPermission()) !== "granted") {
    root.dataset.push = standing();
    return endOffer();
  }
  const { endpoint, keys } = await subscribeInTime();
  kept(ANSWERED, true);
  for (const [name, value] of Object.entries({ endpoint, ...keys })) {
    form().append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  form().submit();
}

// None, if it could show nothing.
async function subscription() {
  if (Notification.permission !== "granted") return;
  const found = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  const key = found?.options.applicationServerKey;
  if (!key || String(new Uint8Array(key)) === String(bytes(form().dataset.key))) return found?.toJSON();
}

async function report({ endpoint = "", keys } = {}) {
  const { csrfmiddlewaretoken } = Object.fromEntries(new FormData(form()));
  const body = new URLSearchParams({ csrfmiddlewaretoken, endpoint, ...keys });
  checked = (await (await fetch(form().dataset.check, { method: "POST", body })).json()).device;
  if (checked === "on") root.dataset.push = "on"; // also after a failure
  show();
}

// A browser can change or drop its subscription and tell nobody. Only the site knows if it is still wanted.
async function check() {
  const before = checked ?? (form().hasAttribute("data-known") ? "on" : "off");
  await report(await subscription());
  const renews = checked === "lost" && Notification.permission === "granted";
  if (renews) await subscribeInTime().then(report, () => (root.dataset.push = "failed"));
  if (renews || (before === "on") !== (checked === "on")) await redrawLists();
}

async function redrawLists() {
  const lists = document.querySelectorAll("#ways, #devices, #warning-line");
  if (!lists.length) return;
  const page = parse(await (await fetch(location.href, { headers: { "X-Live": "refresh" } })).text());
  for (const list of lists) morph(list, page.getElementById(list.id) ?? list);
}

// Whoever looks at a table has no more use for its notification.
async function closeNotification() {
  const tag = document.querySelector("[data-game]")?.dataset.game;
  if (!supported || !tag || document.hidden) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications({ tag })) ?? []) notification.close();
}

function show() {
  if (root.dataset.push !== "failed") root.dataset.push = standing();
  root.classList.toggle("offers-push", ["off", "failed"].includes(root.dataset.push) && !kept(ANSWERED));
  root.classList.toggle("push-answered", Boolean(kept(ANSWERED)));
}

function endOffer() {
  kept(ANSWERED, true);
  show();
}

async function look() {
  show();
  closeNotification().catch(() => {}); // it then stays until it is tapped
  if (!supported || !form()?.dataset.check || document.hidden || busy || checking) return;
  checking = true;
  await check().catch(() => {}); // the next visit tries again
  checking = false;
}

document.addEventListener("click", async ({ target }) => {
  if (target.closest("#no-push, #no-telling")) endOffer();
  if (!target.closest("#push-on") || busy) return;
  busy = true;
  await turnOn().catch(() => (root.dataset.push = "failed"));
  busy = false;
});

// They may come back from the browser's settings.
document.addEventListener("visibilitychange", look);
look();
