// The page writes its own revocations, so taking something back needs no request and no session.

import { fromText, toBase64url } from "./bytes.js";
import { asFailure, Failure } from "./failure.js";
import { button } from "./parts.js";
import { keysHere, sign } from "./passkey.js";
import { toast } from "./shell.js";
import { challengeFor } from "./statement.js";
import { deliver } from "./witness.js";

/** @typedef {import("./types.js").Overview} Overview */
/** @typedef {import("./types.js").Subject} Subject */

/**
 * A button that signs and delivers a revocation or a stop. Its statement is hashed ahead of the tap.
 * Only an owner can take things back, so anyone else gets no button.
 * @param {Overview} overview
 * @param {{label: string, kind: "revoke" | "stop", subjects: Subject[], title: string}} what
 */
export async function revokeButton(overview, { label, kind, subjects, title }) {
  if (overview.person.role !== "owner") return null;
  const statement = write(overview, kind, subjects);
  const challenge = await challengeFor(statement);
  async function signAndDeliver() {
    const proof = await sign(challenge, keysHere(overview.keys));
    await deliver(overview.ledger, { title, statement: toBase64url(statement), proof }).catch(explain);
    if (kind === "stop") toast("Stopped.", { next: "Only a signature resumes." });
    else toast("Revoked.", { next: title });
  }
  return button(label, signAndDeliver, { style: "danger", key: JSON.stringify([kind, subjects]), about: title });
}

/** @param {Overview} overview @param {string} kind @param {Subject[]} subjects */
function write({ ledger, head, now, person }, kind, subjects) {
  return fromText(
    JSON.stringify({
      kind,
      version: 1,
      ledger,
      subjects,
      seen: { epoch: head.epoch, size: head.size, root: head.root },
      asker: { person: person.id },
      deadline: new Date(now).toISOString().replace(/\.\d+/, ""),
      nonce: toBase64url(crypto.getRandomValues(new Uint8Array(32))),
      content: {},
    }),
  );
}

/** @param {unknown} error */
function explain(error) {
  if (asFailure(error).reason !== "unreachable") throw error;
  throw new Failure("Signed, but not delivered.", "It is not in effect yet. Keep this page open and it will keep trying.");
}
