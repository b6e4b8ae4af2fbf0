// What the sections about passkeys, people, machines and recovery share.

import { api, button, openRequest } from "../kit.js";

/**
 * @typedef {object} Devices
 * @property {{id: string, name: string, role: string, keys: import("../lib/types.js").NamedKey[], paper_key: boolean}[]} people
 * @property {{id: string, name: string, person: string}[]} machines
 * @property {{name: string, need: number, people: string[], covers?: string[], asker_counts?: boolean}[]} rules
 * @property {{id: string, key: {name: string, person: string}, lost?: string[], due: string}[]} recoveries
 */

/** @returns {Promise<Devices>} */
export function loadDevices() {
  return api("GET", "/v1/devices");
}

/** @param {Devices} devices @param {string} id */
export function personName({ people }, id) {
  return people.find((person) => person.id === id)?.name ?? "someone who was removed";
}

/**
 * Changes nothing by itself: it opens a request, to be read and signed.
 * @param {{kind: string, target?: string, since?: string, paper_key?: string}} change
 */
export async function askFor(change) {
  openRequest(await api("POST", "/v1/authority", change));
}

/** @param {string} label @param {string} about @param {{kind: string, target?: string}} change */
export function changeButton(label, about, change) {
  return button(label, () => askFor(change), { style: "danger", about, key: JSON.stringify(change) });
}
