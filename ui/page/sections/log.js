// The ledger and the activity log together, newest first, as `assent log` shows them.

import { actions, api, badge, button, dateInWords, el, field, fill, group, navigate, note, prose, reasonInWords, refresh, row, ruleInWords, setBehind, whoDidIt } from "../kit.js";
import { withCode } from "../lib/dom.js";
import { asFailure } from "../lib/failure.js";
import { addressQuery, daysAgo, periodLinks } from "./period.js";

/**
 * @typedef {object} Line
 * @property {string} time
 * @property {string} by
 * @property {"seen" | "told" | "claimed"} how
 * @property {string} result
 * @property {string} title
 * @property {string} [reason]
 * @property {string} [agreement]
 * @property {string} [run]
 * @property {string} [rule]
 * @property {string} [why]
 */
/** @typedef {{lines: Line[], older?: string, newer: string}} Page */

const textLabels = { team: "Team", seat: "Seat", run: "Run", person: "Person" };
const timeLabels = { since: "Since", until: "Until" };

const pageLines = 50;
/** Following starts afresh beyond this many lines, so that the page stays quick. */
const mostLines = 500;
const restMillis = 500;
const retryMillis = 3000;

/** @type {Record<string, "good" | "warn" | "bad">} */
const tones = { allowed: "good", signed: "good", asked: "warn", refused: "bad", unverifiable: "bad" };

/** @type {import("../lib/types.js").Section} */
export default {
  id: "log",
  title: "Log",
  summary: "What was signed, allowed and refused",
  follows: true,
  async render() {
    const filters = addressQuery();
    const list = el("div");
    const watching = new AbortController();
    addEventListener("popstate", () => watching.abort(), { once: true });
    await showLog(list, withTimes(filters), watching.signal).catch((error) => {
      if (watching.signal.aborted) return;
      const { message, next } = asFailure(error);
      setBehind(true);
      fill(list, note("warn", `${message} `, withCode(next)), actions(button("Try again", refresh)));
    });
    return [periods(filters), filterForm(filters), list];
  },
};

/** @param {URLSearchParams} filters */
function addressOf(filters) {
  return filters.toString() ? `/#log?${filters}` : "/#log";
}

/**
 * The address has times as they were typed, and "today" as that word.
 * @param {URLSearchParams} filters
 */
function withTimes(filters) {
  const query = new URLSearchParams();
  for (const [name, value] of filters) {
    const time = name in timeLabels && (value === "today" ? daysAgo(0) : new Date(value).toJSON());
    if (name in textLabels || name in timeLabels || name === "result") query.set(name, time || value);
  }
  return query;
}

/** @param {URLSearchParams} filters */
function periods(filters) {
  const links = Object.entries({ "Any time": "", Today: "today" }).map(([label, since]) => {
    const chosen = new URLSearchParams([...filters].filter(([name]) => !(name in timeLabels)));
    if (since) chosen.set("since", since);
    return { label, href: addressOf(chosen), current: (filters.get("since") ?? "") === since && !filters.has("until") };
  });
  return periodLinks(links);
}

/** @param {URLSearchParams} filters */
function filterForm(filters) {
  const fields = [
    ...Object.entries(textLabels).map(([name, label]) => field(label, { name, autocapitalize: "none" })),
    ...Object.entries(timeLabels).map(([name, label]) => field(label, { name, type: "datetime-local" })),
  ];
  for (const { input } of fields) if (input.name !== "since" || filters.get("since") !== "today") input.value = filters.get(input.name) ?? "";
  const choices = ["allowed", "refused", "asked", "ended", "signed", "recorded"].map((result) => el("option", {}, result));
  const result = el("select", { name: "result" }, el("option", { value: "" }, "any"), choices);
  result.value = filters.get("result")?.toLowerCase() ?? "";
  function apply() {
    const chosen = new URLSearchParams(filters.get("since") === "today" ? { since: "today" } : {});
    for (const { name, value } of [...fields.map(({ input }) => input), result]) if (value.trim()) chosen.set(name, value.trim());
    navigate(addressOf(chosen));
  }
  const form = el(
    "div",
    { class: "card form" },
    el("label", { class: "field" }, el("span", {}, "Result"), result),
    fields.map(({ element }) => element),
    actions(button("Show", apply, { style: "primary" })),
  );
  const inForce = [...filters].map(([name, value]) => `${name} ${value}`).join(", ");
  /** @type {HTMLElement} */
  const closed = el(
    "div",
    { class: "group" },
    actions(button("Filter", () => closed.replaceWith(form)), inForce && button("Show all", () => navigate("/#log"))),
    inForce && el("p", { class: "detail" }, inForce),
  );
  return closed;
}

/**
 * Fills the list, and then keeps it current until the signal ends.
 * @param {HTMLElement} list @param {URLSearchParams} filters @param {AbortSignal} signal
 */
async function showLog(list, filters, signal) {
  /** @type {(cursor: string) => Promise<Page>} */
  const read = (cursor) => api("GET", `/v1/log?${filters}&limit=${pageLines}${cursor}`, undefined, { signal });
  let { lines, older, newer } = await read("");
  let readingBack = false;

  function draw() {
    const empty = older ? "Nothing recent matches." : "Nothing matches.";
    fill(list, group("Newest first", [...lines].reverse().map(lineRow), { empty }), older && actions(button("Look further back", lookBack)));
  }
  async function lookBack() {
    const page = await read(`&before=${older}`);
    [lines, older, readingBack] = [[...page.lines, ...lines], page.older, true];
    draw();
  }
  async function advance() {
    const page = await read(`&after=${newer}`);
    [lines, newer] = [[...lines, ...page.lines], page.newer];
    if (!readingBack && (page.lines.length === pageLines || lines.length > mostLines)) ({ lines, older, newer } = await read(""));
    if (page.lines.length > 0) draw();
  }
  draw();
  follow(advance, signal);
}

/** @param {() => Promise<void>} advance @param {AbortSignal} signal */
async function follow(advance, signal) {
  while (!signal.aborted) {
    const followed = await advance().then(() => true, () => false);
    if (!signal.aborted) setBehind(!followed);
    const rest = followed ? restMillis : retryMillis;
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

/** A pattern of choices would bury the sentence. @param {string | undefined} why @param {string} rule */
function saysEnough(why, rule) {
  return why && (why.includes(rule) || rule.includes("{"));
}

/** @param {Line} line */
function lineRow({ time, by, how, result, title, reason, agreement, run, rule, why }) {
  return row({
    title: [badge(reason ? `${result}: ${reasonInWords(reason)}` : result, tones[result]), " ", prose(title)],
    details: [
      why && prose(why),
      rule && !saysEnough(why, rule) && `Rule: ${ruleInWords(rule)}`,
      `${whoDidIt(by, how)}${run ? `; run ${run}` : ""}`,
      [dateInWords(time), agreement && [", agreement ", el("span", { class: "mono" }, agreement.slice(0, 12))]],
    ],
  });
}
