// The start page's three lists: what is waiting, what is in force, and what happened.

import { api } from "../lib/api.js";
import { el, wrapAtSlashes } from "../lib/dom.js";
import { badge, button, group, row } from "../lib/parts.js";
import { revokeButton } from "../lib/revoke.js";
import { timeAgo, timeLeft } from "../lib/time.js";
import { whoDidIt } from "../lib/words.js";

/** @typedef {import("../lib/types.js").Overview} Overview */

const historyStep = 5;
let historyExpanded = false;
let grantPages = 1;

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
export async function inForceGroup(overview) {
  const { grants, more } = await grantsToShow(overview);
  const rows = await Promise.all(grants.map((grant) => grantRow(overview, grant)));
  const action = await revokeButton(overview, {
    label: "Stop everything",
    kind: "stop",
    subjects: [{ type: "ledger" }],
    title: "Everything in force",
  });
  const heading = grants.some((grant) => grant.stopped) ? "In force, or stopped" : "In force";
  const element = group(heading, rows, { empty: "Nothing is in force.", action });
  async function showOlder() {
    grantPages++;
    element.replaceWith(await inForceGroup(overview));
  }
  if (more) element.append(el("p", { class: "centred" }, button(`Show older (${more})`, showOlder, { style: "quiet" })));
  return element;
}

/** @param {Overview} overview */
async function grantsToShow({ in_force, more }) {
  const grants = [...(in_force ?? [])];
  for (let page = 1; page < grantPages && more; page++) {
    /** @type {Overview} */
    const older = await api("GET", `/v1/overview?skip=${grants.length}`);
    grants.push(...(older.in_force ?? []));
    more = older.more;
  }
  return { grants, more };
}

/** @param {Overview} overview @param {import("../lib/types.js").Grant} grant */
async function grantRow(overview, { title, where, subjects, signed_by, time, expires, stopped }) {
  const signers = signed_by?.length ? `${signed_by.join(", ")} · ` : "";
  return row({
    title: [title, stopped && [" ", badge("Stopped", "warn")]],
    details: [where && wrapAtSlashes(where), [signers, timeAgo(time), expires && [" · ", timeLeft(expires)]]],
    action: await revokeButton(overview, { label: "Revoke", kind: "revoke", subjects, title }),
  });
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
  return row({ title, details: [[whoDidIt(by, how), " · ", timeAgo(time)]] });
}
