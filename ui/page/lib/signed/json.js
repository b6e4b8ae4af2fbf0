// Reads JSON as strictly as the verifier and every checker do, so that all of them read the same thing.

import { shapes } from "./shapes.js";

const maxDepth = 32;

/** @param {string} source @returns {any} */
export function readJSON(source) {
  const ambiguous = new Error("it could be read in two ways");
  /** @type {Set<string>[]} The keys so far of each open object or list. */
  const open = [];
  const value = parse(source);
  for (let at = 0, text = ""; at < source.length; at++) {
    const character = source[at];
    if (character === '"') {
      const start = at;
      for (at++; source[at] !== '"'; at++) if (source[at] === "\\") at++;
      text = JSON.parse(source.slice(start, at + 1));
      if (/\p{Surrogate}/u.test(text)) throw ambiguous;
    } else if (character === ":") {
      const keys = open[open.length - 1];
      if (keys.has(text)) throw ambiguous;
      keys.add(text);
    } else if (character === "{" || character === "[") {
      if (open.push(new Set()) > maxDepth) throw ambiguous;
    } else if (character === "}" || character === "]") {
      open.pop();
    } else if (character === "n" || /^\d[.eE]$/.test(source[at - 1] + character)) {
      throw ambiguous;
    }
  }
  return value;
}

/** @param {string} source */
function parse(source) {
  try {
    return JSON.parse(source);
  } catch {
    throw new Error("a part of it cannot be read");
  }
}

/** What a newer verifier could have meant honestly. */
export class Unknown extends Error {}

/**
 * Throws unless a value has the fields of its shape, and no others. shapes.js explains the notation.
 * @param {any} value
 * @param {any} shape
 */
export function checkShape(value, shape) {
  const malformed = () => new Error("a part of it is missing or of the wrong sort");
  if (typeof shape === "string") {
    if (Object.hasOwn(shapes, shape)) checkShape(value, shapes[shape]);
    else if (typeof value !== shape) throw malformed();
    return;
  }
  if (typeof value !== "object" || Array.isArray(value) !== Array.isArray(shape)) throw malformed();
  if (Array.isArray(shape) || "*" in shape) {
    for (const item of Object.values(value)) checkShape(item, shape[0] ?? shape["*"]);
    return;
  }
  for (const [name, item] of Object.entries(value)) {
    const field = [`${name}!`, `${name}?`].find((each) => Object.hasOwn(shape, each));
    if (!field) throw new Unknown(`it has a part that this page does not know, ${quoted(name)}`);
    checkShape(item, shape[field]);
  }
  if (Object.keys(shape).some((field) => field.endsWith("!") && !Object.hasOwn(value, field.slice(0, -1)))) throw malformed();
}

/** A name of the verifier's choosing, cut too short to pass for a sentence of the page's. @param {string} name */
export function quoted(name) {
  return `“${name.replace(/[^\w.-]/g, "?").slice(0, 24)}”`;
}
