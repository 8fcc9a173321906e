// Shows pushes, and nothing else: it keeps no copy of any page.

addEventListener("install", () => skipWaiting());

// iOS ends a subscription whose pushes show nothing, so the server alone decides whether to send one.
addEventListener("push", (event) => {
  const { title, url, ...options } = read(event.data);
  // Without `renotify`, one that replaces another of its game would make no sound.
  event.waitUntil(registration.showNotification(title, { ...options, renotify: true, data: url }));
});

function read(data) {
  const plain = { title: "UNO", tag: "other", url: "/games/" };
  try {
    return { ...plain, ...data.json() };
  } catch {
    return plain;
  }
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(new URL(event.notification.data, location.origin).pathname));
});

async function openPage(path) {
  const pages = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((page) => new URL(page.url).pathname === path);
  return open ? open.focus() : clients.openWindow(path);
}
