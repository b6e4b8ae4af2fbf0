// Follows one request: loads it, picks the screen for its state, and notices when that changes.

import { api, hasSession } from "../lib/api.js";
import { asFailure, Failure } from "../lib/failure.js";
import { hasPasskeys } from "../lib/passkey.js";
import { isUnanswered, untilAnswered } from "../lib/retry.js";
import { pause } from "../lib/shell.js";
import { rememberAsked } from "../lib/signed/asked.js";
import { checkedChoices } from "../lib/statement.js";
import { secondsUntil, setClock } from "../lib/time.js";
import { checkLedger } from "../lib/witness.js";
import { showAnswerForm } from "./answer.js";
import { showInvitation } from "./invitation.js";
import { showCannotTell, showOutcome } from "./outcome.js";
import { showCreateKey } from "./pairing.js";
import { showPaperStep } from "./recover.js";
import { showFailure, showNoPasskeys } from "./screens.js";
import { hasSigned } from "./signer.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */

/**
 * Posts one step of the answer, and shows where that leaves the request.
 * @typedef {(step: "sign" | "decline" | "key", body: Record<string, any>) => Promise<void>} Send
 */

const idLength = 12;
const secretLength = 22;
/** A hidden page wakes when it is seen again, not by this. */
const hiddenMillis = 3_600_000;

/** @param {import("../lib/link.js").Link} link @param {AbortSignal} signal */
export async function showRequest({ id, secret }, signal) {
  const path = `/v1/requests/${id}`;
  if (location.pathname.includes("%23")) history.replaceState(history.state, "", `/r/${id}#${secret}`);
  if (id.length < idLength || (secret && secret.length < secretLength && !hasSession())) {
    throw new Failure("Its end is missing.", "Scan the code again, or copy the whole link.", { reason: "cut_off" });
  }
  /** @returns {Promise<RequestView>} */
  const load = (rest = "") => api("GET", path + rest, undefined, { secret, signal });

  let view = await load().catch((error) => {
    if (!secret || asFailure(error).status !== 401 || !hasSession()) throw error;
    secret = "";
    return load();
  });
  /** @type {import("./outcome.js").Sent} */
  let sent = {};
  /** @type {Promise<unknown>} Settles when no step is under way. */
  let stepping = Promise.resolve();
  let inDoubt = false;

  /** @type {Send} */
  function send(step, body) {
    const taking = take(step, body);
    stepping = taking.catch(() => {});
    return taking;
  }

  /** @type {Send} */
  async function take(step, body) {
    const before = sent;
    if (step === "key") rememberAsked(view.id, { attestation: body.attestation_object });
    if (step === "decline") sent = { declined: true };
    if (step === "sign") sent = { option: body.option, key: body.proof.credential_id ?? sent.key };
    try {
      view = await post(step, body);
    } catch (error) {
      const mayHaveArrived = step !== "key" && isUnanswered(error);
      if (!mayHaveArrived) sent = before;
      const current = await (mayHaveArrived ? untilAnswered(() => load(), signal, doubt) : load().catch(() => view));
      if (!isAhead(current, view)) {
        if (inDoubt) await draw();
        throw asFailure(error).reason === "unreachable" && mayHaveArrived ? new Failure("Your answer did not arrive.", "The request is still open, so try again.") : error;
      }
      view = current;
      if (!mayHaveArrived && step !== "key" && view.state !== "pending") sent = { ...sent, late: true };
    }
    await draw().catch((error) => showFailure(error, signal));
  }

  /**
   * Answers as the person who is signed in, so that the log can name them and the reply can name the next
   * request. The link serves if the sign-in has ended, or cannot see the request.
   * @param {string} step @param {object} body @returns {Promise<RequestView>}
   */
  function post(step, body) {
    const byLink = () => api("POST", `${path}/${step}`, body, { secret });
    if (!secret || !hasSession() || (view.pairing && step !== "decline")) return byLink();
    return api("POST", `${path}/${step}`, body).catch((error) => {
      if (![401, 404].includes(asFailure(error).status)) throw error;
      return byLink();
    });
  }

  function doubt() {
    if (!inDoubt) showCannotTell(view, sent);
    inDoubt = true;
  }

  async function reload() {
    view = await load();
    await draw();
  }

  async function draw() {
    signal.throwIfAborted();
    inDoubt = false;
    setClock(view.now);
    checkLedger();
    if (view.state !== "pending") return showOutcome(view, sent, reload);
    if (view.pairing?.step === "create" && !secret) return showInvitation(view, send);
    if (!hasPasskeys()) return showNoPasskeys();
    if (view.pairing?.step === "create") return showCreateKey(view, view.pairing, send);
    if (hasSigned(view)) sent = { option: view.default, ...sent };
    const drawing = view;
    const choices = await checkedChoices(drawing);
    if (view !== drawing || signal.aborted) return;
    if (view.kind === "recovery.start" && view.pairing?.step === "approve") showPaperStep(view, choices[0], send);
    else showAnswerForm(view, choices, send);
  }

  /** @param {boolean} again After a failure it asks at once, since the screen may be in doubt. */
  async function noticeChange(again) {
    const news = await load(again ? "?brief=1" : `/outcome?after=${view.progress}`).finally(() => stepping);
    if (!isAhead(news, view)) return inDoubt ? draw() : undefined;
    const current = await load().finally(() => stepping);
    if (!isAhead(current, view)) return;
    view = current;
    await draw();
  }

  await draw();
  // Out of touch past the deadline, the page cannot know whether another device answered in time.
  const onSilence = () => view.state === "pending" && secondsUntil(view.deadline) <= 0 && doubt();
  while (view.state === "pending" && !signal.aborted) {
    if (document.hidden) await pause(hiddenMillis, signal);
    await untilAnswered((again) => noticeChange(again).catch(unlessClosed), signal, onSilence);
  }

  /** What was signed may itself have ended the sign-in. @param {unknown} error */
  function unlessClosed(error) {
    if (view.state === "pending") throw error;
  }
}

/** @param {Pick<RequestView, "state" | "progress">} news @param {RequestView} known */
function isAhead(news, known) {
  return known.state === "pending" && (news.state !== "pending" || news.progress > known.progress);
}
