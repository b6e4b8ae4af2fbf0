// Lists decisions. Each has its own address, where people take part in it.

import { api, badge, group, row, timeAgo } from "../kit.js";
import { nameOf, questionOf } from "./decision-trace.js";

/** @typedef {import("./decision-trace.js").Decision} Decision */

/** @returns {Promise<Decision[]>} */
const loadDecisions = async () => (await api("GET", "/v1/decisions")).decisions;

/** @param {Decision} decision */
function isAsking({ trace }) {
  const round = trace.rounds[trace.rounds.length - 1];
  return Boolean(round.asked) && !round.closed;
}

/** @param {Decision} decision */
const isYourTurn = (decision) => Boolean(decision.awaits_you || decision.lent_to_you || (decision.you_decide && !isAsking(decision)));

/** @param {Decision} decision */
function decisionRow(decision) {
  const { id, trace, standing } = decision;
  return row({
    title: questionOf(decision),
    href: `/#decision/${id.slice(0, 12)}`,
    details: [isYourTurn(decision) && badge("Your turn", "warn"), nameOf(decision), [standing, " · opened ", timeAgo(trace.opened.time)]],
  });
}

/** @type {import("../lib/types.js").Section} */
export default {
  id: "decisions",
  title: "Decisions",
  summary: "Questions that your agents and people vote on",
  live: true,
  async render() {
    const decisions = await loadDecisions();
    /** @param {boolean} open */
    const rows = (open) => decisions.filter(({ result }) => (result === "open") === open).map(decisionRow);
    return [group("Open", rows(true), { empty: "No decision is open." }), group("Closed", rows(false), { empty: "None yet." })];
  },
};

/** @type {import("../lib/types.js").Section} */
export const yourTurn = {
  id: "your-turn",
  title: "Your turn",
  summary: "Decisions that wait for you",
  onStart: true,
  async render() {
    const rows = (await loadDecisions()).filter(isYourTurn).map(decisionRow);
    return rows.length > 0 ? group("Decisions", rows) : null;
  },
};
