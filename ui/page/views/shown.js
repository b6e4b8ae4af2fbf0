// Draws what one checked statement says. Nothing here comes from outside that statement.

import { el, icon, prose } from "../lib/dom.js";
import { facts, note } from "../lib/parts.js";
import { baseName } from "../lib/signed/agree.js";
import { textBlock } from "./block.js";
import { fileIndex } from "./file-index.js";

/**
 * @param {import("../lib/statement.js").Choice} choice
 * @param {import("../lib/dom.js").Child} [lead] Goes under the title.
 */
export function drawChoice({ meaning, shown, whole, reason, id, source }, lead) {
  const fine = shown.blocks.filter(({ format }) => format === "detail");
  // A change is read first. Only what cannot alarm may follow it, since a long one pushes the rest off the screen.
  const hasDiff = shown.blocks.some(({ format }) => format === "diff");
  const later = shown.notes.filter(({ tone }) => hasDiff && tone === "info");
  const texts = shown.blocks.filter((block) => !fine.includes(block));
  const drawn = texts.map(textBlock);
  return [
    el("p", { class: "meaning" }, icon("key"), el("span", {}, `You sign ${meaning}.`)),
    el("h1", { class: shown.title.length > 80 ? "long" : undefined }, shown.title),
    lead,
    facts(shown.facts),
    notes(shown.notes.filter((each) => !later.includes(each))),
    fileIndex(texts, drawn),
    drawn.map((element, at) => [element, whole.filter(({ title }) => title === texts[at].title).map(wholeText)]),
    whole.filter(({ title }) => !texts.some((block) => block.title === title)).map(wholeText),
    notes(later),
    reason && claim(reason),
    el(
      "details",
      { class: "source" },
      el("summary", {}, "Details"),
      fine.map(textBlock),
      el("p", { class: "detail" }, "Your passkey signs this id. It is a checksum of the text below, which in turn covers all that is shown above."),
      el("p", { class: "mono" }, id),
      el("p", { class: "mono" }, source),
    ),
  ];
}

/** It is drawn only when opened, since it may be long. @param {import("../lib/types.js").Block} block */
function wholeText(block) {
  const details = el("details", { class: "whole" }, el("summary", {}, `Whole text of ${baseName(block.title)}`));
  details.addEventListener("toggle", () => details.append(textBlock(block)), { once: true });
  return details;
}

/** @param {{tone: string, text: string}[]} list */
function notes(list) {
  return list.length > 0 && el("div", { class: "notes" }, list.map(({ tone, text }) => note(tone, prose(text))));
}

/**
 * Comes after the facts, so that however long it is, it cannot push them off the screen.
 * @param {string} reason
 */
function claim(reason) {
  return el(
    "figure",
    { class: "claim" },
    el("figcaption", {}, "The reason given with the request (not verified)"),
    el("blockquote", {}, prose(reason)),
  );
}
