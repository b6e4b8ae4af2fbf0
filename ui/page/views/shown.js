// Draws what one checked statement says. Nothing here comes from outside that statement.

import { el, prose } from "../lib/dom.js";
import { facts, note } from "../lib/parts.js";
import { textBlock } from "./block.js";

/**
 * @param {import("../lib/statement.js").Choice} choice
 * @param {import("../lib/dom.js").Child} [lead] Goes under the title.
 */
export function drawChoice({ shown, reason, id, source }, lead) {
  return [
    el("h1", { class: shown.title.length > 80 ? "long" : undefined }, shown.title),
    lead,
    facts(shown.facts),
    shown.notes.length > 0 && el("div", { class: "notes" }, shown.notes.map(({ tone, text }) => note(tone, prose(text)))),
    shown.blocks.map(textBlock),
    reason && claim(reason),
    el(
      "details",
      { class: "source" },
      el("summary", {}, "The exact statement"),
      el("p", { class: "detail" }, "Your passkey signs this id. It covers the statement below and, by digest, all that is shown above."),
      el("p", { class: "mono" }, id),
      el("p", { class: "mono" }, source),
    ),
  ];
}

/**
 * Comes after the facts, so that however long it is, it cannot push them off the screen.
 * @param {string} reason
 */
function claim(reason) {
  return el(
    "figure",
    { class: "claim" },
    el("figcaption", {}, "The asker's claim, not checked"),
    el("blockquote", {}, prose(reason)),
  );
}
