// Changes of people, keys, machines and signing rules.

import { fromBase64url, sha256, toHex } from "../bytes.js";
import { counted } from "../parts.js";
import { agree, agreeOnFacts, agreeOnTitle, minute } from "./agree.js";

/** @typedef {import("./kinds.js").Reader} Reader */
/** @typedef {import("./kinds.js").Reading} Reading */

/** @type {Record<string, Reader>} */
const changes = {
  genesis: (r) => `to make ${r.content.person.name} the first owner, with ${newKey(r)}`,
  "person.add"(r) {
    const { name, role } = r.content.person;
    agreeOnTitle(r.shown, "the person", name, role);
    return `a new ${role}, ${name}, with ${newKey(r)}`;
  },
  "key.add": (r) => `to add ${newKey(r)}`,
  "key.retire": async (r) => `to retire the passkey ${await oldKey(r)}`,
  "key.stolen": async (r) => `a report that the passkey ${await oldKey(r)} is stolen, since ${minute(r.content.since)}`,
  "person.remove": () => "to remove a person",
  "machine.add"({ content: { machine }, shown }) {
    agreeOnTitle(shown, "the machine", machine.name);
    agreeOnFacts(shown, "the machine", { Code: machine.token });
    return `to admit the machine ${machine.name}`;
  },
  "machine.revoke": () => "to revoke a machine",
  "rule.set"({ content: { rule }, shown }) {
    agreeOnTitle(shown, "the rule", rule.name);
    const covers = rule.covers.length > 0 ? `, for ${rule.covers.join(", ").replaceAll(":", " ")}` : "";
    return `the signing rule ${rule.name}: ${rule.need} of ${counted(rule.people.length, "person", "people")}${covers}; whoever asks ${rule.asker_counts ? "counts" : "does not count"}`;
  },
  "rule.remove"({ content: { target }, shown }) {
    agreeOnTitle(shown, "the rule", target);
    return `to remove the signing rule ${target}`;
  },
  "paper.set": ({ asked }) => `a paper key, made ${asked.paper_key ? "on this device" : "elsewhere"}`,
  "recovery.start"(r) {
    const { lost = [], since } = r.content;
    return `a recovery that adds ${newKey(r)}, and removes ${counted(lost.length, "passkey")}${since ? `, stolen since ${minute(since)}` : ""}`;
  },
  "recovery.cancel": () => "to cancel a recovery",
  "verifier.replace": () => "a new key for the verifier",
  epoch: ({ content }) => `to accept the backup of ${minute(content.backup_time)}`,
};

/** @type {Record<string, Reader>} */
export const peopleReaders = Object.fromEntries(
  Object.entries(changes).map(([kind, read]) => [
    kind,
    (/** @type {Reading} */ reading) => {
      // No such change comes with a file or a command, so one that does is dressed up as something else.
      agree(reading.shown.blocks.every(({ format }) => format === "text"), "the change");
      return read(reading);
    },
  ]),
);

/** @param {Reading} reading */
function newKey({ content: { key, person }, shown, asked }) {
  agreeOnFacts(shown, "the passkey", { Passkey: key.name, Where: key.origin, ...(person && { Who: person.name }) });
  return `the passkey ${key.name}, made ${asked.attestation ? "on this device" : "elsewhere"}`;
}

/** The short name that lists of passkeys give. @param {Reading} reading */
async function oldKey({ content, shown }) {
  const handle = toHex(await sha256(fromBase64url(content.target))).slice(0, 8);
  agreeOnTitle(shown, "the passkey", handle);
  return handle;
}
