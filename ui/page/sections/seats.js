import { api, badge, group, prose, revokeButton, row, timeAgo } from "../kit.js";

/**
 * @typedef {object} SeatAtWork
 * @property {"running" | "silent" | "hooked"} state
 * @property {string} team
 * @property {string} seat
 * @property {string} machine
 * @property {string} checkout
 * @property {boolean} contained
 * @property {boolean} [stopped]
 * @property {boolean} [revoked]
 * @property {string} [started]
 * @property {string} heard
 * @property {import("../lib/types.js").Subject} subject
 */

/** @param {SeatAtWork} seat */
function describe(seat) {
  if (seat.stopped || seat.revoked) {
    return [badge(seat.stopped ? "Stopped" : "Revoked", "bad"), ["Last heard ", timeAgo(seat.heard), ". Its actions are refused, but it may still be running."]];
  }
  switch (seat.state) {
    case "running":
      return [badge("Running", "good"), [seat.contained ? "Contained" : "Not contained", ", started ", timeAgo(seat.started ?? seat.heard)]];
    case "silent":
      return [badge("Out of touch", "bad"), ["Last heard ", timeAgo(seat.heard), ". Its actions are refused until it reports again, but it may still be running. Look at its machine."]];
    default:
      return [badge("Checked, not contained", "warn"), ["Last heard ", timeAgo(seat.heard), ". A stop refuses its actions, but cannot end it."]];
  }
}

/** @type {import("../lib/types.js").Section} */
export default {
  id: "seats",
  title: "Seats",
  summary: "Agents at work",
  onStart: true,
  async render(overview) {
    /** @type {{seats: SeatAtWork[]}} */
    const { seats } = await api("GET", "/v1/runs");
    if (seats.length === 0) return null;
    const rows = seats.map(async (seat) =>
      row({
        title: `Agent ${seat.seat} in ${seat.team}`,
        details: [...describe(seat), prose(`${seat.checkout} on ${seat.machine}`)],
        action:
          !seat.stopped &&
          !seat.revoked &&
          (await revokeButton(overview, { label: "Stop team", kind: "stop", subjects: [seat.subject], title: `The team ${seat.team} (${seat.subject.name} on ${seat.machine})` })),
      }),
    );
    return group("Seats", await Promise.all(rows));
  },
};
