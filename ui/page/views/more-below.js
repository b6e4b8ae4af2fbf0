// Approve is always in reach, so the page says when the text goes on past the screen.

import { el, icon } from "../lib/dom.js";
import { region } from "../lib/shell.js";

/** With more screens than this to go, the hint leads to the end, where a long text would hide its sting. */
const longScreens = 4;

/** @param {HTMLElement} reading Its last child is the fine print, which does not count as more. */
export function moreBelow(reading) {
  const label = el("span");
  const hint = el("button", { type: "button", class: "more", hidden: true, onclick: advance }, label, icon("down"));
  const screen = () => Math.min(innerHeight, region("dock").getBoundingClientRect().top);
  const remaining = () => (reading.lastElementChild?.getBoundingClientRect().top ?? 0) - screen();
  const isLong = () => remaining() > longScreens * screen();

  function advance() {
    if (isLong()) reading.lastElementChild?.scrollIntoView();
    else scrollBy(0, screen() * 0.8);
  }
  function watch() {
    if (!reading.isConnected) return stop();
    hint.hidden = remaining() <= 16;
    label.textContent = isLong() ? "Long text: skip to the end" : "More below";
  }
  const resizing = new ResizeObserver(watch);
  function stop() {
    resizing.disconnect();
    removeEventListener("scroll", watch);
  }
  resizing.observe(reading);
  addEventListener("scroll", watch, { passive: true });
  return hint;
}
