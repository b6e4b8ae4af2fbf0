import { api, counted, group, row } from "../kit.js";

/** @type {import("../lib/types.js").Section} */
export default {
  id: "memory-proposals",
  title: "Memory",
  summary: "",
  onStart: true,
  async render({ person, refusal }) {
    if (person.role !== "owner" || refusal) return null;
    /** @type {{teams: {team: string, entries: {state: string}[]}[]}} */
    const { teams } = await api("GET", "/v1/memory/teams");
    const rows = teams.flatMap(({ team, entries }) => {
      const proposed = entries.filter(({ state }) => state === "proposed").length;
      return proposed > 0 ? row({ title: `${counted(proposed, "proposal")} in ${team}`, details: ["For the team to remember"], href: "/#memory" }) : [];
    });
    return rows.length > 0 && group("Memory", rows);
  },
};
