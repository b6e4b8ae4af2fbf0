// Shows pushes as notifications. It caches nothing and answers no fetch, so the
// page that is read and signed always comes from its host.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const root = new URL(".", worker.location.href);
const tapMillis = 15_000;

/** @type {{path: string, at: number} | undefined} */
let tap;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("push", (event) => {
  const { id, title, body, link, head } = read(event.data);
  // A push that shows nothing costs the subscription, so even a broken one is shown.
  event.waitUntil(
    worker.registration.showNotification(title || "Assent has news for you", {
      body: [body, head && `Record checkpoint: ${head.slice(0, head.lastIndexOf(":") + 13)}`].filter(Boolean).join("\n"),
      tag: id,
      icon: "icon-192.png",
      data: { path: pathOf(link), head },
    }),
  );
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  tap = { path: event.notification.data?.path ?? root.pathname, at: Date.now() };
  event.waitUntil(open(tap.path));
});

// A page that was opened at the wrong address asks for the right one. Each tap is told once.
worker.addEventListener("message", (event) => {
  if (tap && Date.now() - tap.at < tapMillis) event.source?.postMessage({ tapped: tap.path });
  tap = undefined;
});

/** @param {PushMessageData | null} data */
function read(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/**
 * A tap never leaves this origin, whatever the link says.
 * @param {string | undefined} link
 */
function pathOf(link) {
  return root.pathname + (/\/(r\/[0-9a-f]+|#[\w./-]+)$/.exec(link ?? "")?.[1] ?? "");
}

/** @param {string} path */
async function open(path) {
  const [page] = await worker.clients.matchAll({ type: "window" });
  try {
    await page.focus();
    await page.navigate(path);
  } catch {
    await worker.clients.openWindow(path);
  }
}
