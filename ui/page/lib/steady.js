// Changes the page without moving what the owner is about to tap.

import { region, toast } from "./shell.js";

/** How long a button ignores taps after it has taken the place of another. */
const settleMillis = 1000;
const longestPressMillis = 2000;

/** @type {Map<string, number>} Until when each such button does, by key. */
const settling = new Map();
let press = Promise.resolve();

addEventListener("pointerdown", () => {
  press = new Promise((resolve) => {
    // The click follows the lift, and must find its button still there.
    const lifted = () => setTimeout(resolve, 50);
    addEventListener("pointerup", lifted, { once: true });
    addEventListener("pointercancel", lifted, { once: true });
    setTimeout(resolve, longestPressMillis);
  });
});
addEventListener("click", dropTapMeantForAnother, { capture: true });
addEventListener("popstate", () => document.body.style.removeProperty("min-height"));

/** Resolves once no finger is on the page. */
export function fingerUp() {
  return press;
}

/**
 * Makes a change that the owner asked for. The focus returns to the element with the same data-key.
 * @param {() => void} change
 */
export function keepFocus(change) {
  const focused = document.activeElement;
  const top = scrollY;
  change();
  scrollTo(0, top);
  if (!focused?.isConnected) withKey(focused?.getAttribute("data-key"))?.focus({ preventScroll: true });
}

/**
 * Makes a change that came unasked, and keeps the first row in view where it was.
 * @param {() => void} change
 * @param {{urgent?: boolean}} [options] What is urgent may push the rows down, if the top of the page is in view.
 */
export function holdStill(change, { urgent } = {}) {
  const anchor = urgent && scrollY === 0 ? undefined : (inView("li[data-key]")[0] ?? inView(".row[data-key], .row [data-key]")[0]);
  const dangers = inView(".danger[data-key]");
  keepFocus(change);
  if (anchor) putBack(anchor);
  for (const { key, box } of inView(".danger[data-key]")) {
    if (dangers.some((before) => before.key !== key && overlap(before.box, box))) settling.set(key, performance.now() + settleMillis);
  }
}

/** @param {MouseEvent} event */
function dropTapMeantForAnother(event) {
  const key = event.target instanceof Element && event.target.closest(".danger")?.getAttribute("data-key");
  if (!key || performance.now() >= (settling.get(key) ?? 0)) return;
  event.stopPropagation();
  toast("The list moved just then.", { next: "Nothing was done. Look at the row, and tap again.", bad: true });
}

/** @param {{key: string, box: DOMRect}} anchor */
function putBack({ key, box }) {
  const element = withKey(key);
  if (!element) return;
  // Where the page cannot scroll far enough, empty room makes up the rest.
  const list = element.closest("section");
  list?.style.removeProperty("padding-top");
  const target = scrollY + element.getBoundingClientRect().top - box.top;
  if (target < 0) list?.style.setProperty("padding-top", `${-target}px`);
  document.body.style.setProperty("min-height", `${Math.max(target, 0) + innerHeight}px`);
  scrollTo(0, target);
}

/** @param {string} selector */
function inView(selector) {
  return [...region("main").querySelectorAll(selector)]
    .map((element) => ({ element, key: element.getAttribute("data-key") ?? "", box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > 0 && box.top < innerHeight);
}

/** @param {string | null | undefined} key */
function withKey(key) {
  const element = key && region("main").querySelector(`[data-key="${CSS.escape(key)}"]`);
  return element instanceof HTMLElement ? element : undefined;
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  return a.top < b.bottom && b.top < a.bottom && a.left < b.right && b.left < a.right;
}
