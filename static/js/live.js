// Keeps a page current. The socket only hurries things up: the page also catches up when it connects, when it is
// looked at again, on every heartbeat, and by fetching itself for as long as there is no socket.

import { showTitle, showWaiting } from "./badge.js";
import { setServerTime } from "./countdown.js";
import { make } from "./dom.js";
import { parse } from "./morph.js";

const HEARTBEAT = 15000;
const PATIENCE = 5000;
const NOT_ALLOWED = 4003;

export function abortAfter(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export function keepLive({ socketPath, pageUrl, stamp, onMessage, onPage }) {
  const banner = document.getElementById("connection");
  let socket, silence, retry, nextFetch;
  let lastFetch = Promise.resolve();
  let failures = 0;
  let countsHeard = 0;
  let leaving = false;

  const isOpen = () => socket?.readyState === WebSocket.OPEN;

  function showLost(lost) {
    if (lost === banner.hasChildNodes()) return;
    banner.replaceChildren(...(lost ? [make("p", "note", banner.dataset.lost)] : []));
  }

  async function fetchPage() {
    const countsBefore = countsHeard;
    try {
      const response = await fetch(pageUrl, {
        headers: { "X-Live": document.hidden ? "refresh" : "look" },
        signal: abortAfter(2 * PATIENCE),
      });
      // Logged out, or no longer at this table: let the server say which.
      if (!leaving && (response.redirected || response.status === 404)) {
        depart();
        location.replace(pageUrl);
      } else if (response.ok) {
        const page = parse(await response.text());
        // A count that the socket brought meanwhile may be newer than this page's.
        if (countsHeard === countsBefore) showWaiting(Number(page.body.dataset.waiting));
        showTitle(page.title);
        onPage(page);
        return true;
      }
    } catch {
      showLost(!leaving);
    }
    return false;
  }

  // One fetch runs at a time, and one more waits for all who have asked meanwhile. Resolves to whether it worked.
  function refresh() {
    nextFetch ??= lastFetch = lastFetch.then(() => {
      nextFetch = null;
      return !leaving && fetchPage();
    });
    return nextFetch;
  }

  function beat() {
    if (!isOpen()) return;
    socket.send(JSON.stringify({ stamp: stamp(), visible: !document.hidden }));
    // After a laptop's sleep a socket can look open and be dead.
    silence ??= setTimeout(lose, PATIENCE);
  }

  function heard() {
    clearTimeout(silence);
    silence = null;
  }

  function lose(event) {
    heard();
    socket.onclose = socket.onmessage = socket.onopen = null;
    socket.close();
    if (leaving) return;
    // Logged out or unseated: asking for the page finds out which. Another socket would only be refused.
    if (event?.code === NOT_ALLOWED) return void refresh().then(retrySoon);
    showLost(true);
    retrySoon();
  }

  // After an outage a clock has TIME_TO_RETURN left (sweep/downtime.py), which must cover this wait and PATIENCE.
  function retrySoon() {
    clearTimeout(retry);
    retry = setTimeout(reconnect, Math.min(500 * 2 ** failures++, 4000) * (1 + Math.random() / 2));
  }

  function reconnect() {
    clearTimeout(retry);
    if (leaving || socket.readyState <= WebSocket.OPEN) return;
    if (failures > 1) refresh();
    connect();
  }

  function connect() {
    socket = new WebSocket(location.origin.replace("http", "ws") + socketPath);
    silence = setTimeout(lose, PATIENCE);
    socket.onclose = lose;
    socket.onopen = () => {
      heard();
      failures = 0;
      beat();
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      heard();
      showLost(false);
      setServerTime(message.now);
      if ("waiting" in message) {
        countsHeard++;
        showWaiting(message.waiting);
      }
      if (!message.go) return onMessage(message);
      if (!leaving) location.assign(message.go);
      depart();
    };
  }

  function wake() {
    leaving = false;
    if (isOpen()) beat();
    else reconnect();
  }

  // The page is on its way elsewhere, and must not overtake itself. Should it still be here later, it carries on.
  function depart() {
    leaving = true;
    setTimeout(wake, HEARTBEAT);
  }

  connect();
  setInterval(beat, HEARTBEAT);
  // A table that is no longer in view says so at once, since notifications wait while it is.
  document.addEventListener("visibilitychange", () => (document.hidden ? beat() : wake()));
  addEventListener("submit", (event) => event.defaultPrevented || depart());
  addEventListener("online", wake);
  addEventListener("offline", () => isOpen() && lose());
  addEventListener("pageshow", ({ persisted }) => persisted && wake());
  addEventListener("pagehide", () => {
    leaving = true;
    lose();
  });

  return { refresh, beat, isOpen };
}
