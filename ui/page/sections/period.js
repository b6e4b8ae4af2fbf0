// Choosing a stretch of time. The choice is kept in the address, so that it survives a reload.

import { el } from "../kit.js";

/** What follows the ? in the section's address. */
export function addressQuery() {
  return new URLSearchParams(location.hash.split("?")[1]);
}

/** The midnight that began a day on this device. @param {number} days */
export function daysAgo(days) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - days).toISOString();
}

/** @param {{label: string, href: string, current: boolean}[]} periods */
export function periodLinks(periods) {
  return el("nav", { class: "periods", "aria-label": "Time" }, periods.map(({ label, href, current }) => el("a", { href, "aria-current": current && "true" }, label)));
}
