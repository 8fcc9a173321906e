// How many games wait for this person: in the title, the tab's icon, the menu and the installed app's badge.

const icon = document.querySelector("link[rel=icon]");
const plainIcon = icon.href;
let shown = null;

function iconWith(count) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">
    <rect width="64" height="64" rx="14" fill="#f7c531"/>
    <text x="32" y="49" text-anchor="middle" font-family="sans-serif" font-size="46" font-weight="800" fill="#201e27"
      >${count > 9 ? "9+" : count}</text></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

export function showTitle(title) {
  document.title = (shown ? `(${shown}) ` : "") + title.replace(/^\(\d+\) /, "");
}

export function showWaiting(count) {
  if (count === shown) return;
  shown = count;
  showTitle(document.title);
  icon.href = count ? iconWith(count) : plainIcon;
  const inMenu = document.getElementById("waiting-count");
  if (inMenu) Object.assign(inMenu, { textContent: count, hidden: !count });
  navigator.setAppBadge?.(count).catch(() => {});
}
