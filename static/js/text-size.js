// A media query does not see text that is enlarged by a style, or by some phones' settings. So the page measures it.
import { byId, make } from "./dom.js";

const NARROW = 19.5; // rem, as in the link to large.css
const WIDE = 56; // as in table.css

const rem = make("i", "rem");
document.body.append(rem);

export function isLarge() {
  const width = document.documentElement.clientWidth / rem.offsetWidth;
  return width < NARROW || (width < WIDE - 2 && matchMedia(`(min-width: ${WIDE}rem)`).matches);
}

function follow() {
  const large = document.documentElement.classList.toggle("large", isLarge());
  const styles = byId("large");
  if (styles && matchMedia(styles.media).matches !== large) styles.media = large ? "all" : "not all";
}

follow(); // at once, since the table's scripts measure the page as they start
const watcher = new ResizeObserver(follow);
watcher.observe(rem);
watcher.observe(document.documentElement);
