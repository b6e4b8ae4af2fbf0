// Screens that say one thing: how a request ended, or why the page cannot go on.

import { api } from "../lib/api.js";
import { el, icon, withCode } from "../lib/dom.js";
import { asFailure, sentence } from "../lib/failure.js";
import { isWebAddress } from "../lib/link.js";
import { actions, button } from "../lib/parts.js";
import { pause, refresh, show, toast } from "../lib/shell.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").RequestView} RequestView */

/**
 * @typedef {object} Screen
 * @property {import("../lib/dom.js").IconName} symbol
 * @property {"good" | "warn" | "bad"} [tone]
 * @property {string} title
 * @property {string} [about] The request's title.
 * @property {Child[]} lines
 * @property {Child} [extra]
 * @property {Child} [buttons] By default, the way back.
 */

const retryMillis = 5000;

/** @param {Screen} screen */
export function showScreen({ symbol, tone, title, about, lines, extra, buttons = backLink() }) {
  const main = el(
    "div",
    { class: "screen" },
    el("div", { class: `seal ${tone ?? ""}` }, icon(symbol)),
    el("h1", {}, title),
    about && el("p", { class: "about" }, about),
    lines.map((line) => line && el("p", {}, line)),
    extra,
  );
  show({ title, main, dock: buttons && actions(buttons) });
}

/** @param {string} from */
function backLink(from = history.state?.from ?? "/") {
  return el("a", { class: "button", href: from }, from === "/" ? "Start page" : "Back");
}

/** @type {Screen} */
const expired = {
  symbol: "clock",
  title: "Expired",
  lines: ["This request ran out of time, and can no longer be signed.", "If it is still needed, run the command again."],
};

/**
 * @param {RequestView} view A request that is no longer pending.
 * @param {boolean} answeredHere
 */
export function showOutcome(view, answeredHere) {
  showScreen({ ...outcome(view, answeredHere), about: view.title });
}

/** @param {RequestView} view @param {boolean} answeredHere @returns {Screen} */
function outcome(view, answeredHere) {
  switch (view.state) {
    case "signed":
      return answeredHere ? signed(view) : { symbol: "check", title: "Already answered", lines: [signers(view)] };
    case "declined":
      return answeredHere
        ? { symbol: "cross", title: "Declined", lines: ["Nothing was granted."] }
        : { symbol: "cross", title: "Already answered", lines: ["It was declined. Nothing was granted."] };
    case "withdrawn":
      return { symbol: "minus", title: "Cancelled", lines: ["The program that asked withdrew this request. Nothing was granted."] };
    case "stale":
      return {
        symbol: "warn",
        tone: "warn",
        title: "Out of date",
        lines: [
          sentence(view.refusal?.message) || "Something changed after this request was opened.",
          "Nothing was granted. If it is still needed, run the command again.",
        ],
      };
    default:
      return expired;
  }
}

/** @param {RequestView} view @returns {Screen} */
function signed(view) {
  if (view.kind === "recovery.start") {
    const lines = ["In 24 hours the new passkey takes over, unless another passkey cancels.", "Come back and sign in then."];
    return { symbol: "clock", tone: "good", title: "Recovery started", lines, buttons: backLink("/") };
  }
  if (view.pairing) {
    const next = "Add the start page to your home screen to see what is waiting, and to take things back.";
    return { symbol: "check", tone: "good", title: "Paired", lines: ["The new passkey can sign from now on.", next] };
  }
  return { symbol: "check", tone: "good", title: "Signed", lines: ["Your signature is on record. You can close this page."] };
}

/** @param {RequestView} view */
function signers({ signed_by }) {
  return signed_by?.length ? `It was signed by ${signed_by.join(", ")}.` : "It was signed.";
}

export function showNoPasskeys() {
  async function copyLink() {
    await navigator.clipboard.writeText(location.href);
    toast("Link copied.");
  }
  showScreen({
    symbol: "key",
    tone: "warn",
    title: "This browser has no passkeys",
    lines: isSecureContext
      ? ["A browser inside a scanner or chat app usually cannot use them.", "Open this link in Safari, Chrome or Firefox."]
      : ["Passkeys work only over HTTPS, or on localhost.", "Open the link that the terminal printed."],
    extra: el("p", { class: "mono address" }, location.href),
    buttons: Boolean(navigator.clipboard) && button("Copy link", copyLink, { style: "primary" }),
  });
}

/**
 * @param {string} why
 * @param {string[]} addresses Where this request can be answered.
 * @param {Child} [extra]
 */
export function showElsewhere(why, addresses, extra) {
  const links = [...new Set(addresses)].filter(isWebAddress).map((href) => {
    return el("a", { class: "button primary", href }, `Open at ${new URL(href).host}`);
  });
  showScreen({
    symbol: "key",
    tone: "warn",
    title: "Open this at another address",
    lines: [why, `A passkey works only at the address it was made for, and this page is at ${location.origin}.`],
    extra,
    buttons: el("div", { class: "stack" }, links),
  });
}

/** @param {unknown} error @param {AbortSignal} signal */
export async function showFailure(error, signal) {
  if (signal.aborted) return;
  const { message, next, reason, status } = asFailure(error);
  const lines = [withCode(message), withCode(next)];
  const buttons = button("Try again", refresh, { style: "primary" });
  if (reason === "expired") return showScreen(expired);
  if (reason === "altered") return showScreen({ symbol: "warn", tone: "bad", title: "This request does not check out", lines });
  if (status === 403) return showScreen({ symbol: "warn", tone: "bad", title: "The verifier refuses", lines, buttons });
  if (status === 404) return showScreen({ symbol: "info", title: "No such request", lines });
  if (reason !== "unreachable") return showScreen({ symbol: "warn", tone: "bad", title: "That did not work", lines, buttons });
  showScreen({ symbol: "offline", title: "Offline", lines, buttons });
  do await pause(retryMillis, signal);
  while (!signal.aborted && !(await isReachable()));
  if (!signal.aborted) refresh();
}

function isReachable() {
  return api("GET", "/v1/head?size=0", undefined, { anonymous: true }).then(
    () => true,
    (error) => asFailure(error).reason !== "unreachable",
  );
}
