// Where people answer, lend their vote and decide. Each step opens a request, to be read and signed.

import { api } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { actions, button, field } from "../lib/parts.js";
import { openRequest } from "../lib/shell.js";

/** @typedef {import("../sections/decision-trace.js").Decision} Decision */
/** @typedef {import("../sections/decision-trace.js").Point} Point */

/**
 * What was typed outlasts a redraw, and the trip to sign another step. It is never stored, since answers are sealed.
 * @type {Map<string, string>}
 */
const typed = new Map();

const closings = new Map([
  ["no", "Decide no"],
  ["yes", "Decide yes"],
  ["none", "Withdraw"],
]);

/** @param {Decision} decision */
export function decisionForms(decision) {
  const openPoints = (decision.trace.points ?? []).filter(({ open }) => open);
  return [
    decision.awaits_you && [answerForm(decision), lendForm(decision)],
    decision.lent_to_you?.map((voice) => answerForm(decision, voice)),
    decision.you_decide && [openPoints.map((point) => rulingForm(decision, point)), closingForm(decision)],
  ];
}

/**
 * @template {{input: HTMLInputElement | HTMLTextAreaElement, element: HTMLElement}} Field
 * @param {Decision} decision
 * @param {Field} made
 * @param {string} [voice] Tells apart the same field in two forms.
 */
function kept({ id, trace }, made, voice = "") {
  const key = [id, trace.rounds.length, voice, made.element.textContent].join(" ");
  made.input.value = typed.get(key) ?? "";
  made.input.dataset.key = key;
  made.input.addEventListener("input", () => typed.set(key, made.input.value));
  return made;
}

/** @param {Decision} decision @param {string} label @param {string} [voice] */
const reasonField = (decision, label, voice) => kept(decision, field(label, { spellcheck: "true" }), voice);

/** @param {Decision} decision @param {object} event @param {object} [ballot] */
async function step({ id }, event, ballot) {
  openRequest(await api("POST", `/v1/decisions/${id}/requests`, { event, ballot }));
}

/** @param {string} title @param {...import("../lib/dom.js").Child} children */
const form = (title, ...children) => el("section", { class: "group" }, el("h2", {}, title), el("div", { class: "card form" }, children));

/**
 * The fields in which a voter raises a point, or holds to a decided one.
 * @param {Decision} decision @param {string} [voice]
 */
function pointFields(decision, voice) {
  const input = el("textarea", { rows: "3" });
  const fresh = kept(decision, { input, element: el("label", { class: "field" }, el("span", {}, "New points, one a line"), input) }, voice);
  const earlier = (decision.trace.points ?? []).map(({ number }) => ({
    repeats: number,
    repeat: reasonField(decision, `Why point ${number} still holds`, voice),
    reopen: reasonField(decision, `Or how this state contradicts itself, or the ruling on point ${number}`, voice),
  }));
  /** @returns {import("../sections/decision-trace.js").Objection[]} */
  const read = () =>
    [
      ...input.value.split("\n").map((text) => ({ text })),
      ...earlier.map(({ repeats, repeat, reopen }) => ({ repeats, text: reopen.input.value || repeat.input.value, contradicts: reopen.input.value !== "" })),
    ].filter(({ text }) => text.trim());
  return { read, elements: [fresh.element, earlier.map(({ repeat, reopen }) => [repeat.element, reopen.element])] };
}

/** @param {Decision} decision @param {string} [voice] The lender, for a lent vote. */
function answerForm(decision, voice) {
  const reason = reasonField(decision, "Reason", voice);
  const points = decision.trace.rule?.means === "rounds" ? pointFields(decision, voice) : null;
  /** @param {string} verdict */
  const answer = (verdict) => step(decision, { answer: { voice, state: decision.trace.state } }, { verdict, reason: reason.input.value, points: points?.read() });
  return form(
    voice ? `Your answer for ${voice}` : "Your answer",
    reason.element,
    points?.elements,
    actions(
      button("Answer no", () => answer("no")),
      button("Answer yes", () => answer("yes")),
    ),
  );
}

/** @param {Decision} decision */
function lendForm(decision) {
  const to = kept(decision, field("A seat, or person:NAME", { autocapitalize: "none" }));
  return form("Or lend your vote", to.element, actions(button("Lend", () => step(decision, { loan: { to: to.input.value.trim() } }))));
}

/** @param {Decision} decision @param {Point} point */
function rulingForm(decision, { number, text }) {
  const reason = reasonField(decision, `Reason for point ${number}`);
  /** @param {boolean} upheld */
  const rule = (upheld) => step(decision, { ruling: { point: number, upheld, reason: reason.input.value } });
  return form(
    `Decide point ${number}`,
    el("p", {}, text),
    reason.element,
    actions(
      button("Reject", () => rule(false)),
      button("Uphold", () => rule(true)),
    ),
  );
}

/** @param {Decision} decision */
function closingForm(decision) {
  const { obstacle, you_may_close = [], trace } = decision;
  const reason = reasonField(decision, "Reason for the decision");
  /** @param {string} verdict */
  const close = (verdict) => step(decision, { close: { state: trace.state, verdict, reason: reason.input.value } });
  return form(
    "Your decision",
    obstacle && el("p", { class: "detail" }, `It cannot close with a yes now: ${obstacle}.`),
    reason.element,
    actions(you_may_close.map((verdict) => button(closings.get(verdict) ?? verdict, () => close(verdict)))),
  );
}
