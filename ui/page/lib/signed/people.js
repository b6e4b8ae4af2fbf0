// Changes of people, keys, machines and signing rules.

import { fromBase64url, sha256, toHex } from "../bytes.js";
import { counted } from "../parts.js";
import { agree, agreeOnFacts, agreeOnTitle, minute } from "./agree.js";

/** @typedef {import("./kinds.js").Reader} Reader */
/** @typedef {import("./kinds.js").Reading} Reading */

/** @type {Record<string, Reader>} */
const changes = {
  genesis: (r) => `the first owner, ${r.content.person.name}, with ${newKey(r)}`,
  "person.add"(r) {
    const { name, role } = r.content.person;
    agreeOnTitle(r.shown, "the person", name, role);
    return `a new ${role}, ${name}, with ${newKey(r)}`;
  },
  "key.add": (r) => `adding ${newKey(r)}`,
  "key.retire": async (r) => `retiring the passkey ${await oldKey(r)}`,
  "key.stolen": async (r) => `a report that the passkey ${await oldKey(r)} is stolen, since ${minute(r.content.since)}`,
  "person.remove": () => "removing a person",
  "machine.add"({ content: { machine }, shown }) {
    agreeOnTitle(shown, "the machine", machine.name);
    agreeOnFacts(shown, "the machine", { Code: machine.token });
    return `admitting the machine ${machine.name}`;
  },
  "machine.revoke": () => "revoking a machine",
  "rule.set"({ content: { rule }, shown }) {
    agreeOnTitle(shown, "the rule", rule.name);
    const covers = rule.covers.length > 0 ? `, for ${rule.covers.join(", ").replaceAll(":", " ")}` : "";
    return `the signing rule ${rule.name}: ${rule.need} of ${counted(rule.people.length, "person", "people")}${covers}; whoever asks ${rule.asker_counts ? "counts" : "does not count"}`;
  },
  "rule.remove"({ content: { target }, shown }) {
    agreeOnTitle(shown, "the rule", target);
    return `removing the signing rule ${target}`;
  },
  "paper.set": ({ asked }) => `a paper key, made on ${asked.paper_key ? "this" : "another"} device`,
  "recovery.start"(r) {
    const { lost = [], since } = r.content;
    return `a recovery that adds ${newKey(r)}, and removes ${counted(lost.length, "passkey")}${since ? `, stolen since ${minute(since)}` : ""}`;
  },
  "recovery.cancel": () => "cancelling a recovery",
  "verifier.replace": () => "a new key for the verifier",
  epoch({ content, shown }) {
    agreeOnFacts(shown, "the backup", { "Backup made": minute(content.backup_time) });
    return `accepting the backup of ${minute(content.backup_time)}`;
  },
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
  return `the passkey ${key.name}, made on ${asked.attestation ? "this" : "another"} device`;
}

/** The short name that lists of passkeys give. @param {Reading} reading */
async function oldKey({ content, shown }) {
  const handle = toHex(await sha256(fromBase64url(content.target))).slice(0, 8);
  agreeOnTitle(shown, "the passkey", handle);
  return handle;
}
