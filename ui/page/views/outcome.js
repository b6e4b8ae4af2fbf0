// How a request ended, and what can be done about it.

import { el } from "../lib/dom.js";
import { sentence } from "../lib/failure.js";
import { button, counted, facts, group, row } from "../lib/parts.js";
import { keysHere, usedHere } from "../lib/passkey.js";
import { revokeButton } from "../lib/revoke.js";
import { dateInWords } from "../lib/time.js";
import { continueButton } from "../sections/setup.js";
import { backLink, showScreen } from "./screens.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */
/** @typedef {import("../lib/types.js").Granted} Granted */
/** @typedef {import("./screens.js").Screen} Screen */
/** @typedef {{declined?: boolean, option?: number, key?: string, late?: boolean}} Sent The answer that this page sent. */

/**
 * @param {RequestView} view A request that is no longer pending.
 * @param {Sent} sent
 * @param {() => Promise<void>} reload
 */
export async function showOutcome(view, sent, reload) {
  const screen = view.state === "signed" ? await signed(view, sent, reload) : unsigned(view, sent);
  showScreen({ about: view.granted?.title ?? view.title, ...screen, extra: [screen.extra, nextRequest(view)] });
}

/** @param {RequestView} view @param {Sent} sent */
export function showCannotTell(view, sent) {
  const what = sent.declined || sent.option !== undefined ? "whether your answer arrived" : "how this request ended";
  showScreen({
    symbol: "offline",
    tone: "warn",
    title: "Cannot tell yet",
    about: view.title,
    lines: [`The connection was lost, so this page cannot tell ${what}.`, "Do not run the command again yet. Keep this page open, and it will find out."],
    buttons: null,
  });
}

/** @param {RequestView} view */
export function nextRequest({ next }) {
  return next && group(`${counted(next.count, "more request")} waiting`, [row({ title: next.title, href: `/r/${next.id}` })]);
}

/** @param {RequestView} view @param {Sent} sent @returns {Screen} */
function unsigned({ state, refusal, pairing }, { declined }) {
  const again = pairing ? "If it is still needed, make a new link." : "If it is still needed, run the command again.";
  switch (state) {
    case "declined":
      if (declined && pairing?.step === "create") return { symbol: "cross", title: "Cancelled", lines: ["The link no longer works."] };
      return declined
        ? { symbol: "cross", title: "Declined", lines: ["Nothing was granted."] }
        : { symbol: "cross", title: "Already answered", lines: ["It was declined. Nothing was granted."] };
    case "withdrawn":
      return { symbol: "minus", title: "Cancelled", lines: [`${sentence(refusal?.message)} Nothing was granted.`, refusal?.next] };
    case "stale": {
      const why = sentence(refusal?.message) || "Something changed after this request was opened.";
      return { symbol: "warn", tone: "warn", title: "Out of date", lines: [why, `Nothing was granted. ${again}`] };
    }
    default:
      return { symbol: "clock", title: "Expired", lines: ["This request ran out of time, and can no longer be signed.", again] };
  }
}

/** @param {RequestView} view @param {Sent} sent @param {() => Promise<void>} reload @returns {Promise<Screen>} */
async function signed(view, sent, reload) {
  const { granted, signed_by } = view;
  if (!granted) {
    // Past its deadline, a link tells no more than this.
    const title = sent.option === undefined ? "Already answered" : "Signed";
    return { symbol: "check", title, lines: ["It was signed in time.", "The start page shows what is in force."] };
  }
  const mine = sent.option === granted.option && (!sent.key || granted.keys.includes(sent.key));
  if (mine && view.pairing) return paired(view);
  const waitsToRun = view.kind === "exec" && !granted.used && !granted.ended;
  const ends = granted.expires && !granted.used && !granted.ended ? [{ label: "Ends", value: dateInWords(granted.expires) }] : [];
  const told = {
    extra: facts([...(granted.facts ?? []), ...ends]),
    buttons: [backLink(), waitsToRun && button("Check again", reload), !mine && (await revoke(view, granted, reload))],
  };
  if (mine) return { symbol: "check", tone: "good", title: "Signed", lines: ["Your signature is on record.", fate(view, granted)], ...told };
  const tooLate = sent.late || sent.declined || sent.option !== undefined;
  const signers = `It was signed by ${signed_by?.join(", ") || "someone"}${tooLate ? " before your answer arrived, and this is what was granted" : ""}.`;
  return { symbol: "check", tone: tooLate ? "warn" : undefined, title: "Already answered", lines: [signers, fate(view, granted)], ...told };
}

/** @param {RequestView} view @param {Granted} granted */
function fate({ kind }, { used, ended }) {
  if (ended) return `It no longer holds: ${ended.message}.`;
  if (kind !== "exec") return used && "It has been used.";
  return el("strong", {}, used ? "The command was sent to run. Its terminal shows how it went." : "The command has not run yet. It runs when the program comes back for it.");
}

/** @param {RequestView} view @param {Granted} granted @param {() => Promise<void>} after */
function revoke({ ledger, head, now }, { title, subjects, revokers = [] }, after) {
  if (!subjects?.length) return null;
  const here = usedHere();
  const person = here.map((id) => revokers.find((key) => key.id === id)).find(Boolean)?.person;
  if (!person) return here.length === 0 && el("a", { class: "button", href: "/" }, "Sign in to revoke");
  const keys = keysHere(revokers.filter((key) => key.person.id === person.id));
  return revokeButton({ ledger, head, now, person, keys, revision: 0 }, { label: "Revoke", kind: "revoke", subjects, title, after: () => after().catch(() => {}) });
}

/** @param {RequestView} view @returns {Screen} */
function paired({ kind }) {
  if (kind === "recovery.start") {
    const lines = ["In 24 hours the new passkey takes over, unless another passkey cancels.", "Come back and sign in then."];
    return { symbol: "clock", tone: "good", title: "Recovery started", lines, buttons: backLink("/") };
  }
  if (kind === "genesis") {
    const lines = ["The new passkey can sign from now on.", "Continue and sign in, to see what is waiting for you and finish setting up."];
    return { symbol: "check", tone: "good", title: "Paired", lines, buttons: continueButton() };
  }
  const next = "Add the start page to your home screen to see what is waiting, and to take things back.";
  return { symbol: "check", tone: "good", title: "Paired", lines: ["The new passkey can sign from now on.", next] };
}
