// Where people answer, lend their voice and decide. Each step opens a request, to be read and signed.

import { actions, api, badge, button, el, field, fill, group, openRequest, refresh, row, timeAgo } from "../kit.js";
import { drawTrace } from "./decision-trace.js";

/** @typedef {import("./decision-trace.js").Decision} Decision */
/** @typedef {import("./decision-trace.js").Objection} Objection */
/** @typedef {import("./decision-trace.js").Point} Point */

/** @returns {Promise<Decision[]>} */
const loadDecisions = async () => (await api("GET", "/v1/decisions")).decisions;

/** @param {Decision} decision */
const titleOf = ({ id, team, trace }) => `${trace.kind} ${id.slice(0, 12)} in ${team}`;

/** @param {Decision} decision */
function isAsking({ trace }) {
  const round = trace.rounds[trace.rounds.length - 1];
  return Boolean(round.asked) && !round.closed;
}

/** @param {Decision} decision */
const isYourTurn = (decision) => Boolean(decision.awaits_you || decision.lent_to_you || (decision.you_decide && !isAsking(decision)));

/** @param {Decision} decision @param {object} event @param {object} [ballot] */
async function step({ id }, event, ballot) {
  openRequest(await api("POST", `/v1/decisions/${id}/requests`, { event, ballot }));
}

/** @param {string} title @param {...import("../lib/dom.js").Child} children */
const form = (title, ...children) => el("section", { class: "group" }, el("h2", {}, title), el("div", { class: "card form" }, children));

/**
 * The fields in which a voice raises a point, or holds to a decided one.
 * @param {Point[]} points
 */
function pointFields(points) {
  const fresh = el("textarea", { rows: "3" });
  const earlier = points.map(({ number }) => ({
    repeats: number,
    repeat: field(`Why point ${number} still holds`),
    reopen: field(`Or how this state contradicts itself, or the ruling on point ${number}`),
  }));
  /** @returns {Objection[]} */
  const read = () =>
    [
      ...fresh.value.split("\n").map((text) => ({ text })),
      ...earlier.map(({ repeats, repeat, reopen }) => ({ repeats, text: reopen.input.value || repeat.input.value, contradicts: reopen.input.value !== "" })),
    ].filter(({ text }) => text.trim());
  const label = el("label", { class: "field" }, el("span", {}, "New points, one a line"), fresh);
  return { read, elements: [label, earlier.map(({ repeat, reopen }) => [repeat.element, reopen.element])] };
}

/** @param {Decision} decision @param {string} [voice] The lender, for a lent voice. */
function answerForm(decision, voice) {
  const reason = field("Reason", { spellcheck: "true" });
  const points = decision.trace.rule?.means === "rounds" ? pointFields(decision.trace.points ?? []) : null;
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
  const to = field("A seat, or person:NAME", { autocapitalize: "none" });
  return form("Or lend your vote", to.element, actions(button("Lend", () => step(decision, { loan: { to: to.input.value.trim() } }))));
}

/** @param {Decision} decision @param {Point} point */
function rulingForm(decision, { number }) {
  const reason = field(`Reason for point ${number}`, { spellcheck: "true" });
  /** @param {boolean} upheld */
  const rule = (upheld) => step(decision, { ruling: { point: number, upheld, reason: reason.input.value } });
  return form(
    `Decide point ${number}`,
    reason.element,
    actions(
      button("Reject", () => rule(false)),
      button("Uphold", () => rule(true)),
    ),
  );
}

/** @param {Decision} decision */
function closingForm(decision) {
  const reason = field("Reason for the decision", { spellcheck: "true" });
  /** @param {string} label @param {string} verdict */
  const close = (label, verdict) => button(label, () => step(decision, { close: { state: decision.trace.state, verdict, reason: reason.input.value } }));
  return form(
    "Your decision",
    reason.element,
    !isAsking(decision) && actions(close("Decide no", "no"), close("Decide yes", "yes")),
    actions(close("Withdraw", "none")),
  );
}

/** @param {Decision} decision */
function drawDecision(decision) {
  const openPoints = (decision.trace.points ?? []).filter(({ open }) => open);
  return [
    el("h2", {}, titleOf(decision)),
    drawTrace(decision),
    decision.awaits_you && [answerForm(decision), lendForm(decision)],
    decision.lent_to_you?.map((voice) => answerForm(decision, voice)),
    decision.you_decide && [openPoints.map((point) => rulingForm(decision, point)), closingForm(decision)],
    actions(button("All decisions", refresh, { style: "quiet" })),
  ];
}

/** @param {Decision} decision */
function summaryOf(decision) {
  const { trace, standing } = decision;
  const mark = isYourTurn(decision) && badge("Your turn", "warn");
  return { title: titleOf(decision), details: [mark, trace.question, [standing, " · opened ", timeAgo(trace.opened.time)]] };
}

/** @type {import("../lib/types.js").Section} */
export default {
  id: "decisions",
  title: "Decisions",
  summary: "Questions that your agents and people vote on",
  async render() {
    const decisions = await loadDecisions();
    const place = el("article", { class: "request" });
    /** @param {Decision} decision */
    async function read({ id }) {
      fill(place, drawDecision(await api("GET", `/v1/decisions/${id}`)));
      scrollTo(0, 0);
    }
    /** @param {boolean} open */
    const rows = (open) =>
      decisions
        .filter(({ result }) => (result === "open") === open)
        .map((decision) => row({ ...summaryOf(decision), action: button("Read", () => read(decision), { about: titleOf(decision) }) }));
    fill(place, group("Open", rows(true), { empty: "No decision is open." }), group("Closed", rows(false), { empty: "None yet." }));
    return place;
  },
};

/** @type {import("../lib/types.js").Section} */
export const yourTurn = {
  id: "your-turn",
  title: "Your turn",
  summary: "Decisions that wait for you",
  onStart: true,
  async render() {
    const rows = (await loadDecisions()).filter(isYourTurn).map((decision) => row({ ...summaryOf(decision), href: "/#decisions" }));
    return rows.length > 0 ? group("Decisions", rows) : null;
  },
};
