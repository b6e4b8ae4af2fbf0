// The page's second transport: the same calls, sealed and passed through the relay in as few messages as will do.

import { fromBase64url, join, toBase64url } from "../bytes.js";
import { Failure, sentence } from "../failure.js";
import { verifierKey } from "../link.js";
import { load } from "../storage.js";
import { follow, following, learn, leaveView, overviewPath, recall } from "./followed.js";
import { hangUp, isArriving, lineEvents, now, send } from "./line.js";
import { Rest } from "./rest.js";

/** @typedef {import("./followed.js").Call} Call */
/** @typedef {import("./line.js").Result} Result */

const patienceMillis = 15_000;
const longPollMillis = 25_000;
/** An answer serves the reads that follow it this closely, even if nothing is being followed. */
const recentMillis = 4000;
/** A phone that was away for longer has probably lost its connection without being told. */
const awayMillis = 30_000;
const signInSeconds = 15 * 60;

const rest = new Rest();
const news = new EventTarget();
/** By statement. An answer can come hours after its revocation was sent. @type {Map<string, {rest: Rest, result?: Result}>} */
const revocations = new Map();

let letters = 0;
let learntFrom = 0;
let learntAt = 0;
/** Whether the verifier holds the last letter, and will tell of a change. */
let held = false;
/** The last letter, until it is answered. @type {Promise<unknown> | null} */
let underWay = null;
let hiddenAt = 0;

/** @param {Call} call @param {AbortSignal} [signal] @returns {Promise<Result>} */
export async function overRelay(call, signal) {
  if (!verifierKey) throw new Failure("This browser does not know your verifier yet.", "Sign in on the start page, or open the link that `assent status` shows.");
  if (call.path === "/v1/sessions/challenge") return { status: 200, body: { nonce: ownNonce() } };
  if (call.path === "/v1/revocations") return handIn(call);
  if (call.path.startsWith("/v1/changes?")) return nextRevision(call, signal);
  const followed = follow(call);
  const [, request, progress] = /^(\/v1\/requests\/.+)\/outcome\?after=(\d+)$/.exec(call.path) ?? [];
  if (request) return until({ ...call, path: `${request}?brief=1` }, ({ body }) => body.state !== "pending" || body.progress > Number(progress), signal);
  if (followed && call.path.startsWith("/v1/log?")) return until(call, ({ body }) => body.lines?.length > 0, signal);
  const result = await (followed || call.path.startsWith("/v1/head?") ? read(call) : ask([call]));
  signal?.throwIfAborted();
  return result;
}

/** @param {Call} call @returns {Promise<Result>} */
async function read(call) {
  // A view's reads start together, and one letter answers them all.
  await new Promise((resolve) => setTimeout(resolve));
  while (underWay) await underWay;
  const recalled = recall(call);
  if (recalled && (held || Date.now() - learntAt < recentMillis)) return recalled;
  const isHead = call.path.startsWith("/v1/head?");
  const result = await ask([isHead ? call : { method: "GET", path: "/v1/head?size=0" }]);
  return recall(call) ?? (isHead ? result : ask([call]));
}

/** @param {Call} call @param {AbortSignal} [signal] */
async function nextRevision(call, signal) {
  const after = Number(new URLSearchParams(call.path.split("?")[1]).get("after"));
  const overview = { ...call, path: overviewPath };
  const before = recall(overview)?.mark;
  follow(overview);
  const { status, body, mark } = await until(overview, (result) => result.body.revision !== after || result.mark !== before, signal);
  // A grant that runs out changes the overview and not its revision.
  return { status, body: status === 200 ? { revision: body.revision === after && mark !== before ? -1 : body.revision } : body };
}

/**
 * Stands in for a long poll, and sends nothing while the verifier holds the last letter.
 * @param {Call} call @param {(result: Result) => boolean} isNews @param {AbortSignal} [signal]
 */
async function until(call, isNews, signal) {
  const over = AbortSignal.timeout(longPollMillis);
  for (;;) {
    while (underWay) await underWay;
    signal?.throwIfAborted();
    const result = recall(call) ?? (await read(call));
    if (result.status !== 200 || isNews(result) || over.aborted) return result;
    if (!held && !document.hidden) await ask([]);
    await firstOf([news, "news"], [over, "abort"], [signal, "abort"], [document, "visibilitychange"]);
  }
}

/** A revocation never waits for the page's rest, but each has a rest of its own. @param {Call} call */
async function handIn(call) {
  const { statement } = /** @type {{statement: string}} */ (call.body);
  const kept = revocations.get(statement) ?? { rest: new Rest() };
  revocations.set(statement, kept);
  if (!kept.result) {
    kept.rest.check();
    await post([call], (result) => (kept.result = result)).catch((failure) => {
      kept.rest.begin(failure);
      throw failure;
    });
  }
  const result = /** @type {Result} */ (kept.result);
  // The page hands a refused one in again at every change. Once a visit is enough.
  if (result.status !== 403) revocations.delete(statement);
  return result;
}

/** @param {Call[]} calls */
async function ask(calls) {
  rest.check();
  return post(calls);
}

/**
 * Sends one letter. Without calls it only asks to be told of a change, and is done once it is posted.
 * @param {Call[]} calls @param {(result: Result) => void} [whenever] Is given the result, however late.
 * @returns {Promise<Result>}
 */
function post(calls, whenever, mayRepeat = true) {
  const [number, followed, waiting] = [++letters, following(), new AbortController()];
  /** @type {Promise<Result>} */
  const answered = new Promise((resolve, reject) => {
    const failure = (/** @type {Event} */ event) => /** @type {CustomEvent} */ (event).detail;
    lineEvents.addEventListener("broken", (event) => failure(event) && reject(failure(event)), { signal: waiting.signal });
    const giveUp = () => void (!waiting.signal.aborted && (isArriving() ? setTimeout(giveUp, 1000) : reject(silence())));
    held = true;
    send({ token: load("session") ?? "", calls, ...followed }, (answer) => {
      if (!answer.outdated) hear(number, followed.follow, answer);
      if (answer.trouble) return reject(limit(answer.trouble));
      // The verifier has not run a late letter, and the page's clock is now right.
      if (answer.late && mayRepeat && !waiting.signal.aborted) {
        waiting.abort();
        return resolve(post(calls, whenever, false));
      }
      if (!answer.results) return;
      whenever?.(answer.results[0]);
      resolve(answer.results[0]);
    }).then(() => (calls.length > 0 ? setTimeout(giveUp, patienceMillis) : resolve({ status: 204 })), reject);
  });
  const mine = (underWay = answered
    .catch((failure) => {
      if (number === letters) held = false;
      rest.begin(failure);
    })
    .finally(() => {
      waiting.abort();
      if (underWay === mine) underWay = null;
      news.dispatchEvent(new Event("news"));
    }));
  return answered;
}

/** @param {number} number @param {import("./followed.js").Read[]} asked @param {import("./line.js").Answer} answer */
function hear(number, asked, answer) {
  if (number === letters) held = !answer.last;
  if (answer.trouble) {
    rest.begin(limit(answer.trouble));
  } else if (number >= learntFrom) {
    rest.end();
    learn(asked, answer);
    [learntFrom, learntAt] = [number, Date.now()];
  }
  news.dispatchEvent(new Event("news"));
}

/**
 * Signing in takes no challenge from the verifier, so whoever has used up the strangers' ration cannot
 * prevent it. The nonce names the verifier, so that what a paper key signs is of no use at another.
 */
function ownNonce() {
  const deadline = new Uint8Array(8);
  new DataView(deadline.buffer).setBigUint64(0, BigInt(Math.floor(now() / 1000) + signInSeconds));
  return toBase64url(join(deadline, crypto.getRandomValues(new Uint8Array(32)), fromBase64url(verifierKey)));
}

/** @param {...[EventTarget | undefined, string]} events */
function firstOf(...events) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    for (const [target, name] of events) target?.addEventListener(name, resolve, { signal: listening.signal });
    if (events.some(([target]) => target instanceof AbortSignal && target.aborted)) resolve(null);
  }).finally(() => listening.abort());
}

/** @param {{message: string, next: string}} trouble */
function limit({ message, next }) {
  return new Failure(sentence(message), next, { reason: "relay_limit", status: 429 });
}

function silence() {
  const next = "Its computer may be asleep, or the relay's allowance used up: `assent status` says which.";
  return new Failure("The verifier did not answer.", load("session") ? next : `${next} Owners who are signed in are answered first.`, { reason: "unreachable" });
}

function letGo() {
  held = false;
  news.dispatchEvent(new Event("news"));
}

function tryAgain() {
  rest.end();
  revocations.forEach((kept) => kept.rest.end());
}

export function watchThePage() {
  lineEvents.addEventListener("overtaken", () => underWay || letGo());
  lineEvents.addEventListener("broken", (event) => {
    const failure = /** @type {CustomEvent} */ (event).detail;
    if (failure) rest.begin(failure);
    letGo();
  });
  addEventListener("popstate", leaveView, true);
  addEventListener("click", () => rest.end(), true);
  addEventListener("online", tryAgain);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return void (hiddenAt = Date.now());
    if (Date.now() - hiddenAt > awayMillis && !underWay) hangUp();
    tryAgain();
  });
}
