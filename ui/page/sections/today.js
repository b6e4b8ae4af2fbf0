// What agents asked, changed and cost, as `assent summary` shows it.

import { api, badge, counted, dateInWords, el, group, note, prose, reasonInWords, row, ruleInWords, setBehind } from "../kit.js";
import { addressQuery, daysAgo, periodLinks } from "./period.js";
import { chart, costInWords, dollars, figures, tokensInWords } from "./today-figures.js";

/** @typedef {import("./today-figures.js").Totals} Totals */
/** @typedef {{result: string, what: string, why?: string, rule?: string, reason?: string, count: number}} Outcome */
/**
 * @typedef {object} Session
 * @property {string} id
 * @property {string} [program]
 * @property {string} [seat]
 * @property {string} first
 * @property {string} last
 * @property {Totals} totals
 * @property {Outcome[]} [outcomes]
 * @property {{model: string, total_tokens: number, cost?: number}[]} [models]
 * @property {{id: string, subject?: string}[]} [commits]
 * @property {string[]} [files]
 * @property {string[]} [hosts]
 */
/** @typedef {{project: string, team?: string, machine: string, totals: Totals, sessions: Session[]}} Project */
/** @typedef {{project: string, team?: string, what: string, count: number, signed: number, advice: string}} Question */
/** @typedef {{totals: Totals, projects: Project[], days: import("./today-figures.js").Day[], questions: Question[], prices_date: string, notes?: string[]}} Summary */

const summary = "What your agents asked, changed and cost";

const periods = [
  { label: "Today", name: "", back: 0 },
  { label: "Since yesterday", name: "yesterday", back: 1 },
  { label: "7 days", name: "week", back: 6 },
];

const programs = new Map([["claude", "Claude Code"], ["codex", "Codex"], ["gemini", "Gemini CLI"], ["cursor", "Cursor"]]);

/** @type {Record<string, "good" | "warn" | "bad">} */
const tones = { signed: "good", waiting: "warn", unanswered: "warn", declined: "bad", refused: "bad" };

/** @type {import("../lib/types.js").Section} */
export default {
  id: "today",
  title: "Today",
  summary,
  async render() {
    const period = periods.find(({ name }) => name === addressQuery().get("since")) ?? periods[0];
    const query = new URLSearchParams({ today: daysAgo(0), since: daysAgo(period.back) });
    /** @type {Summary} */
    const { totals, projects, days, questions, prices_date, notes = [] } = await api("GET", `/v1/summary?${query}`);
    setBehind(true); // no signal tells of each action, so the corner offers Refresh and never says Live
    return [
      periodLinks(periods.map(({ label, name }) => ({ label, href: name ? `/#today?since=${name}` : "/#today", current: name === period.name }))),
      projects.length > 0 ? figures(totals) : el("p", { class: "empty" }, "No agent has worked in this time."),
      chart(days),
      questions.length > 0 && group("Asked most often", questions.map(questionRow)),
      projects.map(projectGroup),
      notes.map((text) => note("info", text)),
      el("p", { class: "detail" }, `As of ${clock(new Date().toISOString())}. Tokens, commits and files are each machine's own report. Cost is an estimate at the list prices of ${prices_date}, or at your own.`),
    ];
  },
};

/** @type {import("../lib/types.js").Section} */
export const todayLink = {
  id: "today",
  title: "Today",
  summary,
  onStart: true,
  render: async () => el("ul", { class: "card rows" }, row({ title: "Today", details: [summary], href: "/#today" })),
};

/** @param {Question} question */
function questionRow({ project, team, what, count, signed, advice }) {
  return row({ title: prose(what), details: [`${count} times in ${team ?? project}, ${signed} signed`, el("span", { class: "advice" }, prose(advice))] });
}

/** @param {Project} project */
function projectGroup({ project, team, machine, totals, sessions }) {
  const overall = row({ title: prose(`${project} on ${machine}`), details: sessions.length > 1 ? totalsInWords(totals) : [] });
  return group(team ?? project.split("/").at(-1) ?? project, [overall, ...sessions.map(sessionRow)]);
}

/** @param {Session} session */
function sessionRow({ id, program, seat, first, last, totals, outcomes = [], models = [], commits = [], files = [], hosts = [] }) {
  const programName = programs.get(program ?? "");
  const name = programName ? `${seat ?? "An agent"} in ${programName}` : (seat ?? "Commands");
  const moreFiles = totals.files_changed > files.length ? `, and ${totals.files_changed - files.length} more` : "";
  const heading = el(
    "summary",
    {},
    el("span", { class: "row-title" }, name),
    [`${clock(first)} to ${clock(last)}`, ...totalsInWords(totals)].map((line) => el("span", { class: "detail" }, line)),
  );
  const items = [
    ...outcomes.map(outcomeItem),
    ...commits.map((commit) => [badge("commit"), " ", el("span", { class: "mono" }, commit.id.slice(0, 7)), ` ${commit.subject ?? ""}`]),
    files.length > 0 && [badge("changed"), " ", prose(files.join(", ") + moreFiles)],
    hosts.length > 0 && [badge("reached"), " ", prose(hosts.join(", "))],
    ...models.map(({ model, total_tokens, cost }) => [badge("model"), ` ${model}: ${counted(total_tokens, "token")}, ${cost === undefined ? "no price known" : dollars(cost)}`]),
    id && el("a", { href: `/#log?${new URLSearchParams({ run: id })}` }, "See this session in the log"),
  ];
  return el("li", {}, el("details", { class: "session" }, heading, el("ul", {}, items.map((item) => item && el("li", {}, item)))));
}

/** @param {Outcome} outcome */
function outcomeItem({ result, what, why, rule, reason, count }) {
  const because = why ?? (rule && ruleInWords(rule)) ?? (reason && reasonInWords(reason));
  return [badge(count > 1 ? `${result} ${count} times` : result, tones[result]), " ", prose(what), because && el("p", { class: "detail" }, prose(because))];
}

/** @param {Totals} totals */
function totalsInWords(totals) {
  const { allowed, refused, asked, signed, waited_seconds, commits, files_changed, total_tokens } = totals;
  const waited = waited_seconds >= 60 ? `, ${Math.round(waited_seconds / 60)} min waiting` : "";
  const lines = [
    [allowed && `${counted(allowed, "action")} allowed`, refused && `${refused} refused`, asked && `${signed} of ${counted(asked, "question")} signed${waited}`],
    [commits && counted(commits, "commit"), files_changed && `${counted(files_changed, "file")} changed`, total_tokens && `${tokensInWords(total_tokens)} tokens, ${costInWords(totals)}`],
  ];
  return lines.map((parts) => parts.filter(Boolean).join(" · ")).filter(Boolean);
}

/** Leaves out today's date. @param {string} time */
function clock(time) {
  if (Date.parse(time) < Date.parse(daysAgo(0))) return dateInWords(time);
  return new Date(time).toLocaleTimeString("en", { timeStyle: "short" }).replace(/\s/g, " ");
}
