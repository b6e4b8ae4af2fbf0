// Browser storage can be full, forbidden or erased. What it refuses is kept for this visit only.

import { verifierKey } from "./link.js";

/** One static page can serve several verifiers, and none may be shown another's session or revocations. */
const prefix = verifierKey ? `assent.${verifierKey}.` : "assent.";

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name @returns {any} Null when nothing readable is stored. */
export function load(name) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(prefix + name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function save(name, value) {
  const json = JSON.stringify(value);
  try {
    localStorage.setItem(prefix + name, json);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, json);
  }
}
