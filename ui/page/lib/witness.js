// The phone as witness. It remembers each ledger's highest head and the revocations signed here,
// notices when the ledger loses its past, and hands those revocations in again.

import { api } from "./api.js";
import { isPrefix } from "./consistency.js";
import { asFailure } from "./failure.js";
import { load, save } from "./storage.js";

/** @typedef {import("./types.js").Head} Head */
/** @typedef {{title: string, statement: string, proof: import("./types.js").Proof}} Revocation */
/** @typedef {Revocation & {state: "due" | "recorded" | "refused"}} Kept */
/** @typedef {{what: "back" | "fork" | "restored" | "replaced", saw: Head, now: Head}} Alarm */
/** @typedef {{head?: Head, revocations: Kept[], alarm?: Alarm}} Memory */

const maxRevocations = 500;

/** Fires "change" when the memory, or the ledger it is about, changes. */
export const witnessEvents = new EventTarget();

/** @returns {string} The ledger last seen at this address. */
function knownLedger() {
  return load("ledger") ?? "";
}

/** @returns {Memory} */
export function memory(ledger = knownLedger()) {
  return load(`witness.${ledger}`) ?? { revocations: [] };
}

/** @param {string} ledger @param {(memory: Memory) => Partial<Memory>} change */
function remember(ledger, change) {
  const before = memory(ledger);
  save(`witness.${ledger}`, { ...before, ...change(before) });
  witnessEvents.dispatchEvent(new Event("change"));
}

let turn = Promise.resolve();

/** Checks run one at a time, so that a slow answer is never compared with a newer head. */
export function checkLedger() {
  // A verifier that cannot be reached is the view's to report; the next check tries again.
  turn = turn.then(compareAndHandIn).catch(() => {});
  return turn;
}

/** @returns {Promise<void>} */
async function compareAndHandIn() {
  const known = knownLedger();
  const saw = memory(known).head;
  const answer = await api("GET", `/v1/head?size=${saw?.size ?? 0}`, undefined, { anonymous: true });
  const ledger = answer.ledger ?? "";
  const now = answer.head;
  if (ledger !== known) {
    save("ledger", ledger);
    if (saw) remember(ledger, () => ({ alarm: { what: "replaced", saw, now } }));
    if (!memory(ledger).head && now.size > 0) remember(ledger, () => ({ head: now }));
    else if (ledger) return compareAndHandIn();
  } else if (saw && !(await isPrefix(saw, now, answer.proof ?? []))) {
    raise(ledger, saw, now);
  } else if (now.size > (memory(ledger).head?.size ?? 0)) {
    remember(ledger, () => ({ head: now }));
  }
  await handInDue(ledger);
}

/**
 * The alarm stays until the owner dismisses it. The new head is watched from here on, so a second loss is noticed too.
 * @param {string} ledger @param {Head} saw @param {Head} now
 */
function raise(ledger, saw, now) {
  const lost = now.size < saw.size ? "back" : "fork";
  remember(ledger, ({ revocations }) => ({
    head: now,
    alarm: { what: now.epoch > saw.epoch ? "restored" : lost, saw, now },
    revocations: revocations.map((each) => ({ ...each, state: "due" })),
  }));
}

export function dismissAlarm() {
  remember(knownLedger(), () => ({ alarm: undefined }));
}

/** @param {string} ledger */
async function handInDue(ledger) {
  const due = memory(ledger).revocations.filter(({ state }) => state === "due");
  for (const revocation of due) await handIn(ledger, revocation).catch(() => {});
  // The head that holds them must be remembered, or losing them again would go unseen.
  const stillDue = memory(ledger).revocations.filter(({ state }) => state === "due");
  if (stillDue.length < due.length) await compareAndHandIn();
}

/**
 * Keeps a revocation before sending it, so that one that cannot be delivered now is delivered later.
 * @param {string} ledger
 * @param {Revocation} revocation
 */
export async function deliver(ledger, revocation) {
  remember(ledger, ({ revocations }) => ({
    revocations: [...revocations.filter((each) => each.statement !== revocation.statement), { ...revocation, state: "due" }],
  }));
  await handIn(ledger, revocation);
  remember(ledger, ({ revocations }) => ({ revocations: revocations.slice(-maxRevocations) }));
  await checkLedger();
}

/** @param {string} ledger @param {Revocation} revocation */
async function handIn(ledger, { statement, proof }) {
  /** @param {Kept["state"]} state */
  const mark = (state) =>
    remember(ledger, ({ revocations }) => ({
      revocations: revocations.map((each) => (each.statement === statement ? { ...each, state } : each)),
    }));
  try {
    await api("POST", "/v1/revocations", { statement, proof }, { anonymous: true });
    mark("recorded");
  } catch (error) {
    const { status } = asFailure(error);
    if (status >= 400 && status < 500 && status !== 408 && status !== 429) mark("refused");
    throw error;
  }
}
