// The ledger and the activity log together, newest first, as `assent log` shows them.

import { actions, api, badge, button, dateInWords, el, field, fill, group, reasonInWords, row, whoDidIt } from "../kit.js";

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
 */
/** @typedef {{lines: Line[], older?: string, newer: string}} Page */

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
  async render() {
    const list = el("div");
    let watching = new AbortController();
    addEventListener("popstate", () => watching.abort(), { once: true });
    /** @param {URLSearchParams} filters */
    function show(filters) {
      watching.abort();
      watching = new AbortController();
      return showLog(list, filters, watching.signal);
    }
    await show(new URLSearchParams());
    return [filterForm(show), list];
  },
};

/** @param {(filters: URLSearchParams) => Promise<void>} show */
function filterForm(show) {
  const texts = Object.entries({ team: "Team", seat: "Seat", run: "Run", person: "Person" }).map(([name, label]) => field(label, { name, autocapitalize: "none" }));
  const times = Object.entries({ since: "Since", until: "Until" }).map(([name, label]) => field(label, { name, type: "datetime-local" }));
  const choices = ["allowed", "refused", "asked", "ended", "signed", "recorded"].map((result) => el("option", {}, result));
  const result = el("select", {}, el("option", { value: "" }, "any"), choices);
  function apply() {
    const filters = new URLSearchParams(result.value ? { result: result.value } : {});
    for (const { input } of texts) if (input.value.trim()) filters.set(input.name, input.value.trim());
    for (const { input } of times) if (input.value) filters.set(input.name, new Date(input.value).toISOString());
    form.replaceWith(closed);
    return show(filters).then(() => fill(summary, [...filters].map(([name, value]) => `${name} ${value}`).join(", ")));
  }
  const form = el(
    "div",
    { class: "card form" },
    texts.map(({ element }) => element),
    el("label", { class: "field" }, el("span", {}, "Result"), result),
    times.map(({ element }) => element),
    actions(button("Show", apply, { style: "primary" })),
  );
  const summary = el("p", { class: "detail" });
  /** @type {HTMLElement} */
  const closed = el("div", {}, actions(button("Filter", () => closed.replaceWith(form))), summary);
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
    // The frame tells of a lost connection or session.
    const rest = await advance().then(() => restMillis, () => retryMillis);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

/** @param {Line} line */
function lineRow({ time, by, how, result, title, reason, agreement, run }) {
  return row({
    title: [badge(reason ? `${result}: ${reasonInWords(reason)}` : result, tones[result]), " ", title],
    details: [
      `${whoDidIt(by, how)}${run ? `; run ${run}` : ""}`,
      [dateInWords(time), agreement && [", agreement ", el("span", { class: "mono" }, agreement.slice(0, 12))]],
    ],
  });
}
