// The start page's lists of what is waiting, and of what happened.

import { el } from "../lib/dom.js";
import { button, group, row } from "../lib/parts.js";
import { timeAgo, timeLeft } from "../lib/time.js";
import { whoDidIt } from "../lib/words.js";

/** @typedef {import("../lib/types.js").Overview} Overview */

const historyStep = 5;
let historyExpanded = false;

/** @param {Overview} overview */
export function waitingList({ waiting }) {
  const rows = (waiting ?? []).map(({ id, title, asker, deadline, signed_by, need }) =>
    row({
      title,
      href: `/r/${id}`,
      details: [asker, [timeLeft(deadline), need > 1 && ` · ${signed_by?.length ?? 0} of ${need} signed`]],
    }),
  );
  return rows.length > 0 && el("ul", { class: "card rows waiting" }, rows);
}

/** @param {Overview} overview */
export function historyGroup({ history }) {
  const rows = [...(history ?? [])].sort((a, b) => b.position - a.position).map(entryRow);
  const element = group("History", historyExpanded ? rows : rows.slice(0, historyStep), { empty: "Nothing has happened yet." });
  element.classList.add("history");
  if (historyExpanded || rows.length <= historyStep) return element;
  function expand() {
    historyExpanded = true;
    element.querySelector("ul")?.append(...rows.slice(historyStep));
    more.remove();
    rows[historyStep].tabIndex = -1;
    rows[historyStep].focus();
  }
  const more = el("p", { class: "centred" }, button(`Show ${rows.length - historyStep} earlier`, expand, { style: "quiet", key: "earlier" }));
  element.append(more);
  return element;
}

/** @param {import("../lib/types.js").Entry} entry */
function entryRow({ title, time, by, how }) {
  return row({ title, details: [[whoDidIt(by ?? "", how), " · ", timeAgo(time)]] });
}
