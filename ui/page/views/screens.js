// Screens that say one thing: such as why the page cannot go on.

import { api } from "../lib/api.js";
import { el, icon, withCode } from "../lib/dom.js";
import { asFailure } from "../lib/failure.js";
import { isWebAddress } from "../lib/link.js";
import { actions, button } from "../lib/parts.js";
import { pause, refresh, show, toast } from "../lib/shell.js";

/** @typedef {import("../lib/dom.js").Child} Child */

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
export function backLink(from = history.state?.from ?? "/") {
  return el("a", { class: "button", href: from }, from === "/" ? "Start page" : "Back");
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
  if (reason === "cut_off") return showScreen({ symbol: "warn", tone: "warn", title: "This link is cut off", lines });
  if (reason === "altered") return showScreen({ symbol: "warn", tone: "bad", title: "This request does not check out", lines });
  if (status === 403) return showScreen({ symbol: "warn", tone: "bad", title: "The verifier refuses", lines, buttons });
  if (reason === "relay_limit") return showScreen({ symbol: "clock", tone: "warn", title: "At the relay's limit", lines, extra: backLink("/"), buttons });
  if (status === 404) return showScreen({ symbol: "info", title: "No such request", lines: ["The link is mistyped, or its request is long past."] });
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
