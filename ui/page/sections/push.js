// This browser's Web Push subscription.

import { Failure, fromBase64url, toBase64url } from "../kit.js";

const script = new URL("../sw.js", import.meta.url).pathname;

/** @type {{createScriptURL(address: string): string} | undefined} */
let policy;

/** The service worker's registration, or null where there is no Web Push. */
export async function pushWorker() {
  if (!("serviceWorker" in navigator && "PushManager" in window)) return null;
  policy ??= /** @type {any} */ (window).trustedTypes?.createPolicy("service-worker", { createScriptURL: () => script });
  try {
    await navigator.serviceWorker.register(policy?.createScriptURL("") ?? script);
  } catch {
    return null; // as in a private window
  }
  return navigator.serviceWorker.ready;
}

/**
 * Returns the subscription's endpoint, after dropping one that can no longer be used.
 * @param {ServiceWorkerRegistration} worker
 * @param {string} pushKey
 * @param {(string | undefined)[]} ended The endpoints that their push service has ended.
 */
export async function currentEndpoint(worker, pushKey, ended) {
  const subscription = await worker.pushManager.getSubscription();
  if (!subscription) return null;
  if (encode(subscription.options.applicationServerKey) === pushKey && !ended.includes(subscription.endpoint)) return subscription.endpoint;
  await subscription.unsubscribe();
  return null;
}

/**
 * Safari only asks for permission if this is the first thing that a tap does.
 * @param {ServiceWorkerRegistration} worker
 * @param {string} pushKey
 */
export async function subscribe(worker, pushKey) {
  try {
    const subscription = await worker.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: fromBase64url(pushKey) });
    return { type: "push", url: subscription.endpoint, secret: encode(subscription.getKey("auth")), key: encode(subscription.getKey("p256dh")) };
  } catch (error) {
    if (error instanceof DOMException && error.name === "NotAllowedError") {
      throw new Failure("Notifications are not allowed for this page.", "Allow them in this device's settings, then try again.");
    }
    throw new Failure("This browser could not reach its push service.", "Try again, or use an ntfy topic instead.");
  }
}

/** @param {ArrayBuffer | null} buffer */
function encode(buffer) {
  return toBase64url(new Uint8Array(buffer ?? new ArrayBuffer(0)));
}
