// Follows one request: loads it, picks the screen for its state, and notices when that changes.

import { api, hasSession } from "../lib/api.js";
import { asFailure } from "../lib/failure.js";
import { hasPasskeys } from "../lib/passkey.js";
import { pause } from "../lib/shell.js";
import { checkedChoices } from "../lib/statement.js";
import { secondsUntil, setClock } from "../lib/time.js";
import { checkLedger } from "../lib/witness.js";
import { showAnswerForm } from "./answer.js";
import { showCreateKey } from "./pairing.js";
import { showPaperStep } from "./recover.js";
import { showFailure, showNoPasskeys, showOutcome } from "./screens.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */

/**
 * Posts one step of the answer, and shows where that leaves the request.
 * @typedef {(step: "sign" | "decline" | "key", body: object) => Promise<void>} Send
 */

const pollMillis = 3000;

/** @param {import("../lib/link.js").Link} link @param {AbortSignal} signal */
export async function showRequest({ id, secret }, signal) {
  const path = `/v1/requests/${id}`;
  if (location.pathname.includes("%23")) history.replaceState(history.state, "", `/r/${id}#${secret}`);
  /** @returns {Promise<RequestView>} */
  const load = (query = "") => api("GET", path + query, undefined, { secret, signal });

  let view = await load().catch((error) => {
    if (!secret || asFailure(error).status !== 401 || !hasSession()) throw error;
    secret = "";
    return load();
  });
  let signedHere = false;
  let declinedHere = false;
  // Counts starts and ends of steps, so it is odd during one. A poll that overlaps a step is dropped.
  let steps = 0;

  /** @type {Send} */
  async function send(step, body) {
    steps++;
    try {
      const post = () => api("POST", `${path}/${step}`, body, { secret });
      view = await (step === "decline" && secret && hasSession() ? declineByName(path, body, post) : post());
      signedHere ||= step === "sign";
      declinedHere ||= step === "decline";
    } catch (error) {
      const current = await load().catch(() => view);
      if (progress(current) === progress(view)) throw error;
      view = current;
    } finally {
      steps++;
    }
    await draw().catch((error) => showFailure(error, signal));
  }

  async function draw() {
    signal.throwIfAborted();
    setClock(view.now);
    checkLedger();
    if (view.state !== "pending") return showOutcome(view, view.state === "signed" ? signedHere : declinedHere);
    if (!hasPasskeys()) return showNoPasskeys();
    if (view.pairing?.step === "create") return showCreateKey(view, view.pairing, send);
    const drawing = view;
    const choices = await checkedChoices(drawing);
    if (view !== drawing || signal.aborted) return;
    if (view.kind === "recovery.start" && view.pairing?.step === "approve") showPaperStep(view, choices[0], send);
    else showAnswerForm(view, choices, send, signedHere);
  }

  async function poll() {
    const stepsBefore = steps;
    const overlapped = () => steps !== stepsBefore || steps % 2 === 1;
    let current = await load("?brief=1").catch(() => null);
    if (!current && secondsUntil(view.deadline) <= 0) current = { ...view, state: "expired" };
    if (!current || progress(current) === progress(view)) return;
    if (current.state === "pending") current = await load().catch(() => null);
    if (!current || overlapped()) return;
    view = current;
    await draw();
  }

  await draw();
  while (view.state === "pending" && !signal.aborted) {
    await pause(pollMillis, signal);
    if (!document.hidden && view.state === "pending") await poll();
  }
}

/**
 * Declines as the person who is signed in, so that the log can name them.
 * @param {string} path
 * @param {object} body
 * @param {() => Promise<RequestView>} byLink Serves if the sign-in has ended, or cannot see the request.
 * @returns {Promise<RequestView>}
 */
function declineByName(path, body, byLink) {
  return api("POST", `${path}/decline`, body).catch((error) => {
    if (![401, 404].includes(asFailure(error).status)) throw error;
    return byLink();
  });
}

/** @param {RequestView} view */
function progress({ state, pairing, signed_by }) {
  return `${state} ${pairing?.step} ${signed_by?.length ?? 0}`;
}
