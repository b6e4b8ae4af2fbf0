// The page writes its own revocations, so taking something back needs no request and no session.

import { fromBase64url, fromText, toBase64url, toText } from "./bytes.js";
import { el, fill, icon } from "./dom.js";
import { asFailure, Failure } from "./failure.js";
import { button } from "./parts.js";
import { keysHere, sign } from "./passkey.js";
import { region, toast } from "./shell.js";
import { subjectsInWords } from "./signed/kinds.js";
import { challengeFor } from "./statement.js";
import { deliver, memory, witnessEvents } from "./witness.js";

/** @typedef {import("./types.js").Overview} Overview */
/** @typedef {import("./types.js").Subject} Subject */
/** @typedef {{kind: string, subjects: Subject[]}} Due What was signed here, and is not confirmed yet. */

/** @type {WeakMap<Element, (due: Due[]) => void>} How each button shows that it is pending. */
const marks = new WeakMap();
let due = readDue();

witnessEvents.addEventListener("change", () => {
  const before = due;
  due = readDue();
  if (before.length + due.length > 0) document.querySelectorAll(".danger").forEach((element) => marks.get(element)?.(due));
});

/**
 * A button that signs and delivers a revocation or a stop. Its statement is hashed ahead of the tap.
 * Only an owner can take things back, so anyone else gets no button.
 * @param {Overview} overview
 * @param {{label: string, kind: "revoke" | "stop", subjects: Subject[], title: string, after?: () => unknown}} what
 */
export async function revokeButton(overview, { label, kind, subjects, title, after }) {
  if (overview.person.role !== "owner") return null;
  let next = await prepare(overview, kind, subjects);
  async function signAndDeliver() {
    const { statement, challenge } = next;
    const signing = sign(challenge, keysHere(overview.keys));
    nameTarget(kind === "stop" ? "Sign to stop:" : "Sign to revoke for good:", title, subjects);
    const proof = await signing;
    // A statement counts once, and this button may be needed again.
    next = await prepare(overview, kind, subjects);
    await deliver(overview.ledger, { title, statement: toBase64url(statement), proof }).catch(explain);
    await after?.();
    if (kind === "revoke") return toast("Revoked.", { next: title });
    toast("Stopped.", { next: `${title}. Only a signature resumes.` });
    scrollTo(0, 0);
  }
  const element = button(label, signAndDeliver, { style: "danger", key: JSON.stringify([kind, subjects]), about: title });
  /** @param {Due[]} due */
  function mark(due) {
    const pending = subjects.every((subject) => due.some((each) => each.kind === kind && each.subjects.some((other) => isSame(subject, other))));
    element.disabled = pending;
    element.classList.toggle("pending", pending);
    fill(element, !pending ? label : kind === "stop" ? "Stop pending" : "Pending");
  }
  marks.set(element, mark);
  mark(due);
  return element;
}

/**
 * The title may be the verifier's; the line below it comes from what is signed.
 * @param {string} action @param {string} title @param {Subject[]} subjects
 */
function nameTarget(action, title, subjects) {
  const words = el("p", {}, el("strong", {}, action), " ", title, el("br"), `You sign for ${subjectsInWords(subjects)}.`);
  fill(region("toast"), el("div", { class: "toast" }, icon("key"), words));
}

/** @returns {Due[]} */
function readDue() {
  return memory().revocations.filter(({ state }) => state === "due").map(({ statement }) => JSON.parse(toText(fromBase64url(statement))));
}

/** @param {Subject} a @param {Subject} b */
function isSame(a, b) {
  return a.type === b.type && a.machine === b.machine && a.name === b.name;
}

/** @param {Overview} overview @param {string} kind @param {Subject[]} subjects */
async function prepare(overview, kind, subjects) {
  const statement = write(overview, kind, subjects);
  return { statement, challenge: await challengeFor(statement) };
}

/** @param {Overview} overview @param {string} kind @param {Subject[]} subjects */
function write({ ledger, head, now, person }, kind, subjects) {
  return fromText(
    JSON.stringify({
      kind,
      version: 1,
      ledger,
      subjects: subjects.map(({ type, machine, name, base }) => ({ type, machine, name, base })),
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
  throw new Failure("Signed, but not delivered.", "It is not in effect yet. This page keeps trying while it is open, and when you open it again.");
}
