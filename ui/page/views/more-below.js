// Approve is always in reach, so the page says when the text goes on past the screen.

import { el, icon } from "../lib/dom.js";
import { region } from "../lib/shell.js";

/** With more screens of one text than this to go, the hint leads to its end, where a long text would hide its sting. */
const longScreens = 4;
/** The share of the screen by which one tap moves on. */
const stride = 0.8;

/** @param {HTMLElement} reading Its last child is the fine print, which does not count as more. */
export function moreBelow(reading) {
  const label = el("span");
  const hint = el("button", { type: "button", class: "more", hidden: true, onclick: advance }, label, icon("down"));
  const screen = () => Math.min(innerHeight, region("dock").getBoundingClientRect().top);
  const remaining = () => (reading.lastElementChild?.getBoundingClientRect().top ?? 0) - screen();

  /** Only the rest of a text that has begun is skipped: never a summary, and never the next file. */
  function longText() {
    const fold = screen();
    return [...reading.querySelectorAll(":scope > .block > .lines:not(.text)")]
      .map((lines) => lines.getBoundingClientRect())
      .find(({ top, bottom }) => top < fold && bottom - fold > longScreens * fold);
  }
  function advance() {
    const text = longText();
    scrollBy(0, text ? text.bottom - screen() * stride : screen() * stride);
  }
  function watch() {
    if (!reading.isConnected) return stop();
    hint.hidden = remaining() <= 16;
    label.textContent = longText() ? "Long text: skip to its end" : "More below";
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
