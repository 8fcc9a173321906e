// “My games” and the lobby: when the server says they are stale, they fetch themselves again.

import { keepLive } from "./live.js";
import { morph } from "./morph.js";

const games = document.getElementById("games");
let planned = null;

const live = keepLive({
  socketPath: games.dataset.socket,
  pageUrl: location.pathname + location.search,
  stamp: () => null,
  onMessage({ stale }) {
    // A burst of changes costs one fetch.
    if (!stale || planned) return;
    planned = setTimeout(() => {
      planned = null;
      live.refresh();
    }, 250);
  },
  onPage: (page) => morph(games, page.getElementById("games")),
});
