// Where an owner reads, accepts and removes what teams remember.

import { actions, api, badge, button, counted, el, group, openRequest, row, timeAgo } from "../kit.js";

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} team
 * @property {"proposed" | "accepted" | "replaced" | "removed"} state
 * @property {string} level
 * @property {boolean} [private]
 * @property {{text: string, source: string}} words
 * @property {{by: string, time: string}} proposed
 * @property {{by: string}} [accepted]
 * @property {string} [overrides]
 * @property {string} [replaces]
 * @property {string} [withheld]
 * @property {boolean} [old]
 */

/** One signature covers no more entries than this. */
const mostAtOnce = 100;

/** @param {string} label @param {Entry[]} entries @param {boolean} remove */
function change(label, entries, remove) {
  const body = { team: entries[0].team, entries: entries.map(({ id }) => id), remove };
  const about = entries.length === 1 ? entries[0].words.text : counted(entries.length, "entry", "entries");
  return button(label, async () => openRequest(await api("POST", "/v1/memory/requests", body)), { key: label + entries[0].id, about });
}

/** @param {Entry} entry */
function entryRow(entry) {
  const { words, proposed, state, withheld } = entry;
  const marks = [entry.id.slice(0, 12), entry.level, entry.private ? "private" : "public"];
  if (entry.overrides) marks.push(`overrides ${entry.overrides.slice(0, 12)}`);
  if (entry.replaces) marks.push(`corrects ${entry.replaces.slice(0, 12)}`);
  return row({
    title: words.text,
    details: [
      withheld && [badge("Withheld", "bad"), ` ${withheld}`],
      entry.old && badge("Old: still true?", "warn"),
      marks.join(", "),
      `Source: ${words.source}`,
      [`Proposed by ${proposed.by} `, timeAgo(proposed.time), state === "accepted" && `, accepted by ${entry.accepted?.by}`],
    ],
    action: [state === "proposed" && !withheld && change("Accept", [entry], false), change("Remove", [entry], true)],
  });
}

/** @param {{team: string, entries: Entry[]}} memory */
function drawTeam({ team, entries }) {
  const proposed = entries.filter(({ state }) => state === "proposed");
  const accepted = entries.filter(({ state }) => state === "accepted");
  const sound = proposed.filter(({ withheld }) => !withheld);
  const old = accepted.filter((entry) => entry.old);
  return [
    proposed.length > 0 && group(`Proposed in ${team}`, proposed.map(entryRow)),
    sound.length > 1 && actions(change("Accept all", sound, false)),
    group(`Remembered in ${team}`, accepted.map(entryRow), { empty: "Nothing yet." }),
    old.length > 1 && actions(change(old.length > mostAtOnce ? `Remove ${mostAtOnce} of ${old.length} old` : "Remove all old", old.slice(0, mostAtOnce), true)),
  ];
}

/** @type {import("../lib/types.js").Section} */
export default {
  id: "memory",
  title: "Memory",
  summary: "What teams are told at the start",
  live: true,
  async render({ person }) {
    if (person.role !== "owner") return el("p", { class: "empty" }, "Only an owner can read and change what teams remember.");
    const { teams } = await api("GET", "/v1/memory/teams");
    return teams.length > 0 ? teams.map(drawTeam) : el("p", { class: "empty" }, "Nothing has been proposed.");
  },
};
