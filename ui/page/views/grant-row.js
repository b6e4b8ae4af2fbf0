// One grant's row. Files that were agreed together open into a row each.

import { el, icon, wrapAtSlashes } from "../lib/dom.js";
import { badge, row } from "../lib/parts.js";
import { revokeButton } from "../lib/revoke.js";
import { timeAgo, timeLeft } from "../lib/time.js";

/** @typedef {import("../lib/types.js").Overview} Overview */
/** @typedef {import("../lib/types.js").Grant} Grant */
/** @typedef {import("../lib/types.js").Subject} Subject */

/**
 * @typedef {object} Listed
 * @property {Grant} grant As it was when first listed, so that its row keeps its size.
 * @property {Grant} [held] As it is now, unless it has ended.
 * @property {string} group Its project, or "" if it came during this visit.
 * @property {boolean} open
 */

/** @param {Listed} listed @param {string[]} words In lower case. */
export function matches({ grant }, words) {
  return matching(grant, words).length > 0;
}

/** @param {Grant} grant @param {string[]} words */
function matching({ title, where, project, signed_by, subjects }, words) {
  return subjects.filter(({ type, name }) => {
    const text = [type === "file" ? name : title, where, project, signed_by].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** @param {Overview} overview @param {Listed} listed @param {string[]} words @param {() => unknown} redraw */
export async function grantRow(overview, listed, words, redraw) {
  const { grant, held, group } = listed;
  const several = grant.subjects.length > 1;
  const found = matching(grant, words);
  // A button for all of them would reach files that the search hides.
  const whole = found.length === grant.subjects.length;
  const signers = grant.signed_by?.length ? `${grant.signed_by.join(", ")} · ` : "";
  const element = row({
    title: several ? `${grant.subjects.length} files agreed together` : grant.title,
    details: [
      grant.where !== group && grant.where && wrapAtSlashes(grant.where),
      [held?.stopped && [badge(held.once ? "Stopped for good" : "Stopped", "bad"), " "], signers, timeAgo(grant.time), grant.expires && [" · ", timeLeft(grant.expires)]],
    ],
    action: held ? whole && (await revoke(overview, several ? "Revoke all" : "Revoke", held.subjects, `${held.title} (${held.where})`)) : ended(),
  });
  element.dataset.key = grant.id;
  element.classList.toggle("ended", !held);
  if (!several) return element;

  const open = listed.open || !whole;
  function toggle() {
    listed.open = !listed.open;
    redraw();
  }
  const opener = { type: "button", class: "opener", "data-key": `open ${grant.id}`, "aria-expanded": String(open), onclick: toggle };
  if (whole) element.append(el("button", opener, open ? "Hide the files" : "Show each file", icon("down")));
  if (open) element.append(el("ul", { class: "rows files" }, await Promise.all(found.map((file) => fileRow(overview, listed, file)))));
  return element;
}

/** @param {Overview} overview @param {Listed} listed @param {Subject} file */
async function fileRow(overview, { grant, held }, file) {
  const path = file.name ?? "";
  const name = path.slice(path.lastIndexOf("/") + 1);
  const folder = path.slice(0, path.lastIndexOf("/")) || "/";
  const holds = held?.subjects.some((subject) => subject.name === path);
  const element = row({ title: name, details: [wrapAtSlashes(folder)], action: holds ? await revoke(overview, "Revoke", [file], `${name} (${folder})`) : ended() });
  element.dataset.key = grant.id + path;
  element.classList.toggle("ended", !holds);
  return element;
}

/** @param {Overview} overview @param {string} label @param {Subject[]} subjects @param {string} title */
function revoke(overview, label, subjects, title) {
  return revokeButton(overview, { label, kind: "revoke", subjects, title });
}

function ended() {
  return el("span", { class: "over" }, "Ended");
}
