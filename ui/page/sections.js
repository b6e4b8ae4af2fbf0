// The signed-in page's sections, in the order they appear.

import log from "./sections/log.js";
import machines from "./sections/machines.js";
import notifications, { failedDelivery } from "./sections/notifications.js";
import paper, { pendingRecoveries } from "./sections/paper.js";
import people from "./sections/people.js";
import seats from "./sections/seats.js";

/** @type {import("./lib/types.js").Section[]} */
export const sections = [pendingRecoveries, log, notifications, people, machines, paper, failedDelivery, seats];
