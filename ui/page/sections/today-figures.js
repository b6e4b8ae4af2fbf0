// The figures and the chart at the top of the Today screen.

import { counted, el } from "../kit.js";

/** @typedef {Record<"allowed" | "refused" | "asked" | "signed" | "declined" | "unanswered" | "waiting" | "waited_seconds" | "commits" | "files_changed" | "total_tokens" | "cost" | "unpriced_tokens", number>} Totals */
/** @typedef {{start: string, totals: Totals}} Day */

const halfDayMillis = 12 * 3600 * 1000;

/** @param {Totals} totals */
export function figures(totals) {
  const { allowed, refused, asked, waited_seconds, commits, files_changed, total_tokens, unpriced_tokens, cost } = totals;
  const answers = /** @type {const} */ (["signed", "declined", "unanswered", "waiting"]).filter((each) => totals[each] > 0).map((each) => `${totals[each]} ${each}`);
  const tiles = [
    ["Actions allowed", allowed.toLocaleString("en"), `${refused} refused`],
    ["Questions", String(asked), answers.join(", ")],
    ["Time waiting", waitInWords(waited_seconds), ""],
    ["Commits", String(commits), `${counted(files_changed, "file")} changed`],
    ["Tokens", total_tokens > 0 ? tokensInWords(total_tokens) : "None reported", ""],
    ["Cost", unpriced_tokens < total_tokens ? dollars(cost) : "Not known", unpriced_tokens > 0 ? `${tokensInWords(unpriced_tokens)} tokens unpriced` : ""],
  ];
  return el("dl", { class: "card figures" }, tiles.map(([label, value, more]) => el("div", {}, el("dt", {}, label), el("dd", {}, el("strong", {}, value), el("span", {}, more)))));
}

/** Draws tokens or, where none were reported, actions. @param {Day[]} days */
export function chart(days) {
  const ofTokens = days.some(({ totals }) => totals.total_tokens > 0);
  /** @param {Day} day */
  const size = ({ totals }) => (ofTokens ? totals.total_tokens : totals.allowed);
  const most = Math.max(...days.map(size));
  if (most <= 0) return null;
  const columns = days.map((day) => {
    const bar = el("span", { class: "bar" });
    bar.style.height = `${Math.ceil((64 * size(day)) / most)}px`;
    // Noon has the right date also where the clocks were changed.
    const weekday = new Date(Date.parse(day.start) + halfDayMillis).toLocaleDateString("en", { weekday: "short" });
    return el("li", {}, el("span", {}, tokensInWords(size(day))), bar, el("span", {}, weekday));
  });
  return el("section", { class: "group" }, el("div", { class: "group-head" }, el("h2", {}, ofTokens ? "Tokens by day" : "Actions by day")), el("ol", { class: "card chart" }, columns));
}

/** @param {number} count */
export function tokensInWords(count) {
  return count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/** @param {number} millionths */
export function dollars(millionths) {
  return millionths > 0 && millionths < 5000 ? "under $0.01" : `$${(millionths / 1e6).toFixed(2)}`;
}

/** @param {Totals} totals */
export function costInWords({ cost, total_tokens, unpriced_tokens }) {
  if (unpriced_tokens === total_tokens) return "no price known";
  return dollars(cost) + (unpriced_tokens > 0 ? " for those with a price" : "");
}

/** @param {number} seconds */
function waitInWords(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
