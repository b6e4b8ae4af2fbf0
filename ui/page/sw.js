// Shows pushes as notifications. It caches nothing and answers no fetch, so the
// page that is read and signed always comes from the verifier.

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("push", (event) => {
  const { id, title, body, link, head } = read(event.data);
  // A push that shows nothing costs the subscription, so even a broken one is shown.
  event.waitUntil(
    self.registration.showNotification(title || "Assent has news for you", {
      body: [body, head && `Ledger head: ${head.slice(0, head.lastIndexOf(":") + 13)}`].filter(Boolean).join("\n"),
      tag: id,
      icon: "/icon-192.png",
      data: { path: pathOf(link), head },
    }),
  );
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data?.path ?? "/"));
});

function read(data) {
  try {
    return data.json() ?? {};
  } catch {
    return {};
  }
}

/** A tap never leaves this origin, whatever the link says. */
function pathOf(link) {
  return /\/r\/[0-9a-f]+$/.exec(link ?? "")?.[0] ?? "/";
}

async function open(path) {
  const [page] = await self.clients.matchAll({ type: "window" });
  try {
    await page.focus();
    await page.navigate(path);
  } catch {
    await self.clients.openWindow(path);
  }
}
