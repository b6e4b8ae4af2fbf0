// The frame around every view: its address, main area, dock under the thumb, and messages.

import { el, fill, icon, withCode } from "./dom.js";
import { asFailure } from "./failure.js";
import { spellHidden } from "./hidden.js";
import { addressOf, here } from "./link.js";

/** @typedef {import("./dom.js").Child} Child */

let visit = new AbortController();

/** @param {"main" | "dock" | "corner" | "toast" | "alarm" | "announcer"} id */
export function region(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Ends whatever the last view was doing. The signal ends with the next visit. */
export function beginVisit() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

/** @param {string} address */
export function navigate(address) {
  const { pathname, hash } = here();
  history.pushState({ from: pathname === "/" ? `/${hash}` : "/" }, "", addressOf(address));
  refresh();
}

/** Loads and draws the current view again. */
export function refresh() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Opens a request that the signed-in page has just started, to be read and signed like any other.
 * @param {{id: string}} view
 */
export function openRequest(view) {
  navigate(`/r/${view.id}`);
}

/**
 * Replaces the whole view, and starts a screen reader at its heading.
 * @param {{title: string, main: Child, dock?: Child, corner?: Child}} view
 */
export function show({ title, main, dock, corner }) {
  document.title = `${spellHidden(title.slice(0, 200))} · Assent`;
  fill(region("main"), main);
  fill(region("dock"), dock);
  fill(region("corner"), corner);
  clearToast();
  scrollTo(0, 0);
  const heading = region("main").querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

/** @param {string} text For screen readers only. */
export function announce(text) {
  fill(region("announcer"), text);
}

/**
 * Shows a message above the dock. Good news leaves by itself; bad news stays until dismissed.
 * @param {string} message
 * @param {{next?: string, bad?: boolean}} [options]
 */
export function toast(message, { next, bad } = {}) {
  const box = el(
    "div",
    { class: bad ? "toast bad" : "toast" },
    icon(bad ? "warn" : "check"),
    el("p", {}, el("strong", {}, message), next && [" ", bad ? withCode(next) : next]),
    el("button", { type: "button", "aria-label": "Dismiss", onclick: clearToast }, icon("cross")),
  );
  fill(region("toast"), box);
  if (!bad) setTimeout(() => box.remove(), 8000);
}

/** @param {unknown} error */
export function toastFailure(error) {
  const { message, next } = asFailure(error);
  toast(message, { next, bad: true });
}

export function clearToast() {
  fill(region("toast"));
}

/**
 * How long to wait before trying again: a little at first, and up to a minute in a long outage.
 * @param {number} failures In a row.
 */
export function retryMillis(failures) {
  return Math.min(60_000, 1000 * Math.max(3, failures));
}

/**
 * Waits, but less if the page returns to view, the network comes back or the visit ends.
 * @param {number} millis
 * @param {AbortSignal} signal
 */
export function pause(millis, signal) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    const until = { signal: listening.signal };
    setTimeout(resolve, millis);
    addEventListener("online", resolve, until);
    document.addEventListener("visibilitychange", resolve, until);
    signal.addEventListener("abort", resolve, until);
  }).finally(() => listening.abort());
}
