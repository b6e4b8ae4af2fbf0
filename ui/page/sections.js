// The signed-in page's sections, in the order they appear.

import decisions, { yourTurn } from "./sections/decisions.js";
import log from "./sections/log.js";
import machines from "./sections/machines.js";
import memory from "./sections/memory.js";
import memoryProposals from "./sections/memory-proposals.js";
import notifications, { failedDelivery } from "./sections/notifications.js";
import paper, { pendingRecoveries } from "./sections/paper.js";
import people from "./sections/people.js";
import seats from "./sections/seats.js";
import setup from "./sections/setup.js";
import today, { todayLink } from "./sections/today.js";

/** @type {import("./lib/types.js").Section[]} */
export const sections = [
  { ...pendingRecoveries, urgency: "alarm" },
  { ...yourTurn, urgency: "waits" },
  { ...memoryProposals, urgency: "waits" },
  failedDelivery,
  setup,
  seats,
  todayLink,
  today,
  decisions,
  memory,
  log,
  notifications,
  people,
  machines,
  paper,
];
