// The phone as witness. It remembers each ledger's highest head and the revocations signed here,
// notices when the ledger loses its past, and hands those revocations in again.

import { api } from "./api.js";
import { isPrefix } from "./consistency.js";
import { asFailure } from "./failure.js";
import { relay } from "./link.js";
import { load, save } from "./storage.js";

/** @typedef {import("./types.js").Head} Head */
/** @typedef {{title: string, statement: string, proof: import("./types.js").Proof}} Revocation */
/**
 * Awaited is when it was signed, and is kept until the owner has been told what became of it.
 * Ended is the verifier's list of what it took out of force.
 * @typedef {Revocation & {state: "due" | "recorded" | "refused", awaited?: string, ended?: string[]}} Kept
 */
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
  turn = turn.then(compareAndHandIn).catch(leaveAtRelay).catch(() => {});
  return turn;
}

/** A relay keeps a revocation for a verifier that is away, but only for some hours, and may lose it. */
async function leaveAtRelay() {
  if (relay) await handInMissing(knownLedger());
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
  await handInMissing(ledger);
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

/**
 * Refused ones are tried again too: a verifier that refuses today may take them once it is repaired.
 * @param {string} ledger
 */
async function handInMissing(ledger) {
  const missing = memory(ledger).revocations.filter(({ state }) => state !== "recorded");
  let anyRecorded = false;
  for (const revocation of missing) {
    try {
      const { ended } = await handIn(revocation);
      amend(ledger, revocation, { state: "recorded", ended });
      anyRecorded = true;
    } catch (error) {
      if (isRefusal(error)) amend(ledger, revocation, { state: "refused" });
    }
  }
  // The head that holds them must be remembered, or losing them again would go unseen.
  if (anyRecorded) await compareAndHandIn();
}

/**
 * Keeps a revocation before sending it, so that one that cannot be delivered now is delivered later.
 * @param {string} ledger
 * @param {Revocation} revocation
 */
export async function deliver(ledger, revocation) {
  /** @type {Kept} */
  const kept = { ...revocation, state: "due", awaited: new Date().toISOString() };
  remember(ledger, ({ revocations }) => ({ revocations: [...revocations, kept].slice(-maxRevocations) }));
  await handIn(revocation).catch((error) => {
    if (isRefusal(error)) remember(ledger, ({ revocations }) => ({ revocations: revocations.filter(({ statement }) => statement !== kept.statement) }));
    throw error;
  });
  amend(ledger, revocation, { state: "recorded", awaited: undefined });
  await checkLedger();
}

/** @param {string} ledger @param {Revocation} revocation @param {Partial<Kept>} change */
function amend(ledger, { statement }, change) {
  remember(ledger, ({ revocations }) => ({ revocations: revocations.map((each) => (each.statement === statement ? { ...each, ...change } : each)) }));
}

/** @param {Revocation} revocation One whose fate the owner has now read. */
export function dismissReport(revocation) {
  amend(knownLedger(), revocation, { awaited: undefined, ended: undefined });
}

/** @param {Revocation} revocation */
function handIn({ statement, proof }) {
  return api("POST", "/v1/revocations", { statement, proof }, { anonymous: true });
}

/** @param {unknown} error */
function isRefusal(error) {
  const { status } = asFailure(error);
  return status >= 400 && status < 500 && status !== 408 && status !== 429;
}
