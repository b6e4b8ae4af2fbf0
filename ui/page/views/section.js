// Renders one section so that its failure cannot take Revoke off the page.

import { el, withCode } from "../lib/dom.js";
import { asFailure } from "../lib/failure.js";
import { note } from "../lib/parts.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").Section} Section */

/** @type {Map<Section, Child>} What each section of the start page last showed, to show while the verifier does not answer. */
const lastShown = new Map();

/**
 * @param {Section} section
 * @param {import("../lib/types.js").Overview} overview
 * @returns {Promise<{content: Child, failed: boolean}>}
 */
export async function renderSection(section, overview) {
  try {
    const content = await section.render(overview);
    if (section.onStart) lastShown.set(section, content);
    return { content, failed: false };
  } catch (error) {
    const { message, next, reason } = asFailure(error);
    if (reason === "unreachable" && lastShown.has(section)) return { content: lastShown.get(section), failed: true };
    return { content: el("div", { class: "failed" }, note("warn", `${section.title}: ${message} `, withCode(next))), failed: true };
  }
}
