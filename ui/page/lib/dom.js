// Builds elements. A string always becomes text, with its hidden characters as escapes.

import { spellHidden, splitHidden } from "./hidden.js";
import { addressOf } from "./link.js";

/** @typedef {Node | string | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * An attribute such as onclick takes a function; false and undefined leave an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (typeof value === "string" && name === "href") element.setAttribute(name, addressOf(value));
    else if (typeof value === "string") element.setAttribute(name, name.startsWith("aria-") ? spellHidden(value) : value);
    else if (value) element.setAttribute(name, "");
  }
  append(element, children);
  return element;
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) child.forEach((each) => append(parent, each));
  else if (typeof child === "string") appendText(parent, child);
  else if (child) parent.append(child);
}

/** @param {Element} parent @param {string} text */
function appendText(parent, text) {
  for (const part of splitHidden(text)) {
    // The box is what no text can imitate.
    parent.append(typeof part === "string" ? part : el("mark", { class: "escape" }, part.escape));
  }
}

/**
 * Text whose line breaks are kept as line breaks.
 * @param {string} text
 */
export function prose(text) {
  return el("span", { class: "prose" }, text.split("\n").map((line, index) => [index > 0 && el("br"), wrapAtSlashes(line)]));
}

/**
 * For advice, never for what is signed: draws `a command` as code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
}

/**
 * Lets a path wrap after a slash rather than inside a name.
 * @param {string} line
 */
export function wrapAtSlashes(line) {
  return (line.match(/\/*[^/]+\/*|\/+/g) ?? []).map((part, index) => [index > 0 && el("wbr"), part]);
}

const iconPaths = {
  check: "M5 12.5l4.5 4.5L19 7.5",
  cross: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  clock: "M12 7.5V12l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  info: "M12 11v5M12 8v.01M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  warn: "M12 10v4M12 17v.01M10.3 4.5L2.7 17.5a2 2 0 0 0 1.7 3h15.2a2 2 0 0 0 1.7-3L13.7 4.5a2 2 0 0 0-3.4 0",
  key: "M11 12l9-9M16 7l3 3M12.5 15.5a4.75 4.75 0 1 1-9.5 0 4.75 4.75 0 0 1 9.5 0",
  offline: "M3 3l18 18M12 19v.01M8.5 15.5a5 5 0 0 1 6-.8M5 12a10 10 0 0 1 4.5-2.6M15 9.5a10 10 0 0 1 4 2.5",
  next: "M9 6l6 6-6 6",
  back: "M15 6l-6 6 6 6",
  down: "M6 9l6 6 6-6",
  home: "M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z",
  menu: "M4 7h16M4 12h16M4 17h16",
};

/** @typedef {keyof typeof iconPaths} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", iconPaths[name]);
  return svg;
}
