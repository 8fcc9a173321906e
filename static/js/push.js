// Turning notifications on for this device. The root's `data-push` says how things stand, and the styles show the
// words for that, so a page that is redrawn meanwhile stays right.

const NOT_NOW = "push-offer-declined";
const ASK_AGAIN_AFTER = 30 * 24 * 3600 * 1000;
const PATIENCE = 20000;

const root = document.documentElement;
const form = () => document.getElementById("turn-on");
const supported = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
let busy = false;

function standing() {
  if (!isSecureContext) return "insecure";
  // An iPad calls itself a Mac.
  const onIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
  if (!supported) return onIos ? "home-screen" : "unsupported";
  if (Notification.permission === "denied") return "denied";
  return Notification.permission === "granted" && form()?.hasAttribute("data-known") ? "on" : "off";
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

async function turnOn() {
  // First, because iOS asks only straight after a tap.
  if ((await Notification.requestPermission()) !== "granted") return void (root.dataset.push = standing());
  const giveUp = new Promise((_, reject) => setTimeout(reject, PATIENCE));
  const { endpoint, keys } = await Promise.race([subscribe(form().dataset), giveUp]);
  for (const [name, value] of Object.entries({ endpoint, ...keys })) {
    form().append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  form().submit();
}

// A browser may refuse all storage.
function declined(now = false) {
  try {
    if (now) localStorage.setItem(NOT_NOW, Date.now());
    return Date.now() - localStorage.getItem(NOT_NOW) < ASK_AGAIN_AFTER;
  } catch {
    return now;
  }
}

// Whoever looks at a table has no more use for its notification.
async function closeNotification() {
  const tag = document.querySelector("[data-game]")?.dataset.game;
  if (!supported || !tag || document.hidden) return;
  const registration = await navigator.serviceWorker.getRegistration();
  for (const notification of (await registration?.getNotifications({ tag })) ?? []) notification.close();
}

function look() {
  if (root.dataset.push !== "failed") root.dataset.push = standing();
  root.classList.toggle("offers-push", root.dataset.push !== "on" && !declined());
  closeNotification().catch(() => {}); // it then stays until it is tapped
}

document.addEventListener("click", async ({ target }) => {
  if (target.closest("#not-now")) root.classList.toggle("offers-push", !declined(true));
  if (!target.closest("#push-on") || busy) return;
  busy = true;
  await turnOn().catch(() => (root.dataset.push = "failed"));
  busy = false;
});

// They may come back from the browser's settings.
document.addEventListener("visibilitychange", look);
look();
