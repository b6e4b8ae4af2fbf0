// The pieces that views and sections are made of.

import { el, icon, prose } from "./dom.js";
import { clearToast, toastFailure } from "./shell.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * The action runs within the tap itself, as Safari demands of a passkey call. Until it
 * ends the button ignores further taps; if it fails, the page says why.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{style?: "primary" | "danger" | "quiet", key?: string, about?: string}} [options]
 *   The key keeps focus across a redraw; about tells a screen reader what the button acts on.
 */
export function button(label, action, { style, key, about } = {}) {
  const element = el(
    "button",
    { type: "button", class: `button ${style ?? ""}`, "data-key": key, "aria-description": about, onclick },
    label,
  );
  async function onclick() {
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    clearToast();
    try {
      await action();
    } catch (error) {
      toastFailure(error);
    } finally {
      element.removeAttribute("aria-busy");
    }
  }
  return element;
}

/** @param {...Child} buttons */
export function actions(...buttons) {
  return el("div", { class: "actions" }, buttons);
}

/**
 * A titled list of rows, or a sentence when there are none.
 * @param {string} title
 * @param {HTMLElement[]} rows
 * @param {{empty?: string, action?: Child}} [options]
 */
export function group(title, rows, { empty, action } = {}) {
  return el(
    "section",
    { class: "group" },
    el("div", { class: "group-head" }, el("h2", {}, title), action),
    rows.length > 0 ? el("ul", { class: "card rows" }, rows) : empty && el("p", { class: "empty" }, empty),
  );
}

/**
 * One row of a group: a link if it has an href, otherwise text with any buttons beside it.
 * @param {{title: Child, details?: Child[], action?: Child, href?: string}} row
 */
export function row({ title, details = [], action, href }) {
  const words = el(
    "div",
    { class: "row-words" },
    el("p", { class: "row-title" }, title),
    details.map((detail) => detail && el("p", { class: "detail" }, detail)),
  );
  if (href) return el("li", {}, el("a", { class: "row", href, "data-key": href }, words, icon("next")));
  return el("li", {}, el("div", { class: "row" }, words, action && el("div", { class: "row-action" }, action)));
}

/** @param {string} text @param {"good" | "warn" | "bad"} [tone] */
export function badge(text, tone) {
  return el("span", { class: `badge ${tone ?? ""}` }, text);
}

/** @type {Map<string, {symbol: import("./dom.js").IconName, spoken: string}>} */
const tones = new Map([
  ["widen", { symbol: "plus", spoken: "Allows more: " }],
  ["narrow", { symbol: "minus", spoken: "Allows less: " }],
  ["warn", { symbol: "warn", spoken: "Warning: " }],
]);

/** @param {string} tone One of widen, narrow, warn and info. @param {...Child} content */
export function note(tone, ...content) {
  const known = tones.get(tone);
  return el(
    "div",
    { class: `note ${known ? tone : "info"}` },
    icon(known?.symbol ?? "info"),
    el("p", {}, known && el("span", { class: "unseen" }, known.spoken), content),
  );
}

/** @param {{label: string, value: string}[]} list */
export function facts(list) {
  const items = list.map(({ label, value }) => el("div", { class: value.length > 120 ? "wide" : undefined }, el("dt", {}, label), el("dd", {}, prose(value))));
  return items.length > 0 && el("dl", { class: "card facts" }, items);
}

/**
 * @param {string} label
 * @param {import("./dom.js").Attributes} [attributes] For the input.
 */
export function field(label, attributes = {}) {
  const input = el("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
  return { input, element: el("label", { class: "field" }, el("span", {}, label), input) };
}

/**
 * A field for a local date and time. Its time() is in RFC 3339, or undefined while it is empty.
 * @param {string} label
 */
export function timeField(label) {
  const { input, element } = field(label, { type: "datetime-local" });
  return { input, element, time: () => (input.value ? new Date(input.value).toISOString() : undefined) };
}

/** @param {number} count @param {string} one @param {string} [many] */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
