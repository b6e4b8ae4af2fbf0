// What the sections about passkeys, people, machines and recovery share.

import { actions, api, button, el, Failure, note, openRequest } from "../kit.js";
import { rememberAsked } from "../lib/signed/asked.js";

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
 * @param {{kind: string, target?: string, since?: string, paper_key?: string, insist?: boolean}} change
 */
export async function askFor(change) {
  const request = await api("POST", "/v1/authority", change);
  const { insist, ...asked } = change;
  rememberAsked(request.id, asked);
  openRequest(request);
}

/** The verifier's answer to a change that would lock a signing rule. */
const mustInsist = 428;

/** @param {string} label @param {string} about @param {{kind: string, target?: string}} change */
export function changeButton(label, about, change) {
  const element = button(label, ask, { style: "danger", about, key: JSON.stringify(change) });
  async function ask() {
    try {
      await askFor(change);
    } catch (error) {
      if (!(error instanceof Failure) || error.status !== mustInsist) throw error;
      offerToInsist(element, error.message, () => askFor({ ...change, insist: true }));
    }
  }
  return element;
}

/** @param {HTMLElement} pressed @param {string} warning @param {() => Promise<void>} insist */
function offerToInsist(pressed, warning, insist) {
  document.getElementById("insist")?.remove();
  function leave() {
    card.remove();
    pressed.focus();
  }
  const card = el(
    "div",
    { id: "insist", class: "form", role: "alert", tabindex: "-1" },
    note("warn", warning),
    el("p", { class: "detail" }, "To avoid that, first change the rule with the command “assent rules set”, while its people can still sign."),
    actions(button("Leave it", leave), button("Lock the rule anyway", insist, { style: "danger" })),
  );
  pressed.closest("li, section")?.append(card);
  card.focus();
}
