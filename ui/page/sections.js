// The signed-in page's sections, in the order they appear.

import log from "./sections/log.js";
import notifications, { failedDelivery } from "./sections/notifications.js";
import seats from "./sections/seats.js";

/** @type {import("./lib/types.js").Section[]} */
export const sections = [log, notifications, failedDelivery, seats];
