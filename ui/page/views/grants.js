// The list of grants. For the length of a visit each row keeps its place: one that ends
// stays and says so, and new ones come last.

import { api } from "../lib/api.js";
import { el, fill, wrapAtSlashes } from "../lib/dom.js";
import { button, counted, field } from "../lib/parts.js";
import { toastFailure } from "../lib/shell.js";
import { keepFocus } from "../lib/steady.js";
import { grantRow, matches } from "./grant-row.js";

/** @typedef {import("../lib/types.js").Overview} Overview */
/** @typedef {import("../lib/types.js").Grant} Grant */
/** @typedef {import("./grant-row.js").Listed} Listed */

/** A list this short needs no search. */
const fewRows = 5;

export function newGrantList() {
  /** @type {Map<string, Listed>} */
  const listed = new Map();
  /** @type {Overview} */
  let overview;
  let newestAtFirst = Infinity;
  let unloaded = 0;
  let wantsAll = false;
  let loading = false;
  let drawings = 0;

  const counts = el("p", { class: "detail", role: "status" });
  const search = field("Search grants", { type: "search", autocapitalize: "none", oninput: () => redraw(search.input.value !== "").catch(toastFailure) });
  const list = el("div", { class: "part" });
  const element = el("section", { class: "group grants" }, el("div", { class: "group-head" }, el("h2", {}, "Grants"), counts), search.element, list);

  /** @param {Overview} next @param {boolean} offline */
  async function prepare(next, offline) {
    const first = !overview;
    const oldest = Math.min(...[...listed.values()].filter(({ held }) => held).map(({ grant }) => Date.parse(grant.time)));
    const { grants, more } = await loadBackTo(next, offline ? Infinity : wantsAll ? -Infinity : oldest);
    if (first) newestAtFirst = Date.parse(grants[0]?.time ?? "") || 0;
    [overview, unloaded] = [next, more];
    const now = new Map(grants.map((grant) => [grant.id, grant]));
    for (const grant of grants) {
      const group = Date.parse(grant.time) > newestAtFirst ? "" : (grant.project ?? "Elsewhere");
      if (!listed.has(grant.id)) listed.set(grant.id, { grant, group, open: false });
    }
    for (const each of listed.values()) each.held = now.get(each.grant.id);
    if (first) search.element.hidden = grants.reduce((rows, { subjects }) => rows + subjects.length, 0) <= fewRows;
    return prepareRows();
  }

  async function prepareRows() {
    const drawing = ++drawings;
    const words = search.input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = [...listed.values()].filter((each) => matches(each, words));
    const groups = await Promise.all(grouped(found).map(async ([name, members]) => groupOf(name, members, await Promise.all(members.map(rowOf)))));
    /** @param {Listed} each */
    function rowOf(each) {
      return grantRow(overview, each, words, () => redraw(false));
    }
    return () => {
      if (drawing !== drawings) return;
      fill(counts, tally([...listed.values()], unloaded));
      const older = unloaded > 0 && el("p", { class: "centred" }, button(`Show older (${unloaded})`, () => redraw(true), { style: "quiet", key: "older" }));
      fill(list, groups, words.length > 0 && found.length === 0 && el("p", { class: "empty" }, "No grant matches."), older);
    };
  }

  /** @param {boolean} all Whether the older grants are needed too. */
  async function redraw(all) {
    keepFocus(await prepareRows());
    if (!all || unloaded === 0 || loading) return;
    [wantsAll, loading] = [true, true];
    keepFocus(await prepare(overview, false).finally(() => (loading = false)));
  }

  return { element, prepare };
}

/**
 * Loads further pages until they reach back to a time, so that a grant that has only slipped off the first is not taken for ended.
 * @param {Overview} overview @param {number} time
 */
async function loadBackTo({ in_force, more = 0 }, time) {
  const grants = [...(in_force ?? [])];
  while (more > 0 && Date.parse(grants[grants.length - 1].time) > time) {
    /** @type {Overview} */
    const older = await api("GET", `/v1/overview?skip=${grants.length}`);
    grants.push(...(older.in_force ?? []));
    more = older.more ?? 0;
  }
  return { grants, more };
}

/** @param {Listed[]} listed */
function grouped(listed) {
  const names = [...new Set(listed.map(({ group }) => group))].sort((a, b) => Number(a === "") - Number(b === ""));
  return names.map((name) => /** @type {const} */ ([name, listed.filter(({ group }) => group === name)]));
}

/** @param {string} name @param {Listed[]} members @param {HTMLElement[]} rows */
function groupOf(name, members, rows) {
  const count = members.filter(({ held }) => held).length;
  return [
    el("div", { class: "project" }, el("h3", {}, name ? wrapAtSlashes(name) : "New since you opened this page"), el("span", {}, counted(count, "grant"))),
    el("ul", { class: "card rows" }, rows),
  ];
}

/** @param {Listed[]} listed @param {number} unloaded */
function tally(listed, unloaded) {
  const held = listed.flatMap(({ held }) => held ?? []);
  const stopped = held.filter((grant) => grant.stopped).length;
  const inForce = held.length - stopped;
  if (held.length + unloaded === 0) return "Nothing is in force";
  return [`${inForce} in force`, stopped > 0 && `${stopped} stopped`, unloaded > 0 && `${unloaded} older`].filter(Boolean).join(", ");
}
