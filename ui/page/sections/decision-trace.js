// Draws what is on record of one decision.

import { dateInWords, facts, note, textBlock } from "../kit.js";

/**
 * @typedef {{by: {name: string, claimed?: boolean}, time: string}} Stamp
 * @typedef {{text: string, repeats?: number, contradicts?: boolean}} Objection
 * @typedef {{verdict: string, reason?: string, points?: Objection[]}} Ballot
 * @typedef {Stamp & {runs?: {command: string[], exit: number, output?: string}[], source?: string, result?: string}} Ground
 * @typedef {{voice: string, due: string, missed?: {cause: string}[], replaced_by?: string, answered?: boolean}} Asked
 * @typedef {{state: string, grounds?: Ground[], asked?: Asked[], closed?: string}} Round
 * @typedef {{number: number, text: string, voice: string, open?: boolean, rulings?: {upheld: boolean, reason: string}[]}} Point
 *
 * @typedef {object} Trace
 * @property {string} kind
 * @property {string} [question]
 * @property {string} state
 * @property {string} [file]
 * @property {string} producer
 * @property {Stamp} opened
 * @property {{means: string, decider: string}} [rule]
 * @property {Round[]} rounds
 * @property {(Stamp & {voice: string, seal: string, round: number, ballot?: Ballot})[]} [answers]
 * @property {{voice: string, to: string}[]} [loans]
 * @property {Point[]} [points]
 * @property {Stamp & {reason?: string}} [closed]
 *
 * @typedef {object} Decision
 * @property {string} id
 * @property {string} team
 * @property {"open" | "yes" | "no" | "none"} result
 * @property {string} standing
 * @property {string[]} [notes]
 * @property {string[]} [dissent]
 * @property {Record<string, string>} [uncounted]
 * @property {boolean} [awaits_you]
 * @property {string[]} [lent_to_you]
 * @property {boolean} [you_decide]
 * @property {string[]} [you_may_close]
 * @property {string} [obstacle]
 * @property {Trace} trace
 */

/** @param {Stamp} stamp */
const who = ({ by }) => by.name.replace(/^person:/, "") + (by.claimed ? " (name not verified)" : "");

/** @param {Decision} decision */
export const questionOf = ({ trace }) => trace.question || `A decision of ${trace.kind}`;

/** @param {Decision} decision */
export const nameOf = ({ id, team, trace }) => `${trace.kind} ${id.slice(0, 12)} in ${team}`;

/** @param {Asked} asked */
function askedInWords({ due, missed = [], replaced_by, answered }) {
  const silence = missed.map(({ cause }) => `Missed a deadline: ${cause}. `).join("");
  if (answered) return `${silence}Answered.`;
  if (replaced_by) return `${silence}Replaced by ${replaced_by}.`;
  return missed.length > 1 ? silence : `${silence}Due ${dateInWords(due)}.`;
}

/** @param {Decision} decision */
export function drawTrace({ trace, standing, notes = [], dissent = [], uncounted = {} }) {
  const round = trace.rounds[trace.rounds.length - 1];
  const lines = [
    ["Asked by", who(trace.opened)],
    ["Standing", standing],
    ["On", `${trace.file ?? ""} ${trace.state}`.trim()],
    ["Work of", trace.producer],
    ...(round.asked ?? []).map((asked) => [`Asked ${asked.voice}`, askedInWords(asked)]),
    ...(trace.loans ?? []).map(({ voice, to }) => [`Vote of ${voice}`, `Lent to ${to}`]),
    ...(trace.answers ?? []).map((answer) => [
      `Round ${answer.round}: ${who(answer)}${[answer.voice, `person:${answer.voice}`].includes(answer.by.name) ? "" : ` for ${answer.voice}`}`,
      answerInWords(answer.ballot, uncounted[answer.seal]),
    ]),
    ...(trace.points ?? []).map(({ number, voice, text, rulings = [] }) => [
      `Point ${number}, from ${voice}`,
      [text, ...rulings.map(({ upheld, reason }) => `${upheld ? "Upheld" : "Rejected"}: ${reason}`)].join("\n"),
    ]),
    ["Reason", trace.closed?.reason],
    ["Dissent", dissent.join(", ")],
  ];
  return [
    facts(lines.flatMap(([label = "", value]) => (value ? [{ label, value }] : []))),
    notes.map((text) => note("warn", `Note: ${text}.`)),
    round.grounds?.slice(-1).map(drawGround),
  ];
}

/** @param {Ballot | undefined} ballot @param {string | undefined} uncounted */
function answerInWords(ballot, uncounted) {
  const verdict = (ballot?.verdict ?? "Sealed until the round closes") + (uncounted ? ` (not counted: ${uncounted})` : "");
  return [verdict, ballot?.reason, ...(ballot?.points ?? []).map(({ text }) => `- ${text}`)].filter(Boolean).join("\n");
}

/** @param {Ground} ground */
function drawGround(ground) {
  const reported = `as reported by ${who(ground)}`;
  return [
    ground.runs?.map(({ command, exit, output }) =>
      textBlock({ title: `Exit code ${exit}, ${reported}`, format: "code", text: `$ ${command.join(" ")}\n${output ?? ""}` }),
    ),
    ground.source && textBlock({ title: `Source, ${reported}`, format: "text", text: `${ground.source}\n${ground.result ?? ""}` }),
  ];
}
