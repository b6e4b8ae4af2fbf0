// All of the page's traffic goes through this module.

import { Failure, sentence } from "./failure.js";
import { relay } from "./link.js";
import { overRelay, watchThePage } from "./relay/calls.js";
import { load, save } from "./storage.js";

/** Longer than the 25 seconds for which the verifier holds a wait for changes. */
const patienceMillis = 40_000;

if (relay) watchThePage();

/**
 * Calls the verifier with the link's secret if one is given, otherwise with the session.
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {{secret?: string, anonymous?: boolean, signal?: AbortSignal}} [options]
 * @returns {Promise<any>}
 */
export async function api(method, path, body, { secret, anonymous, signal } = {}) {
  const session = secret || anonymous ? null : load("session");
  const call = { method, path, body, link: secret || undefined, session: Boolean(session) };
  const { status, body: answer } = await (relay ? overRelay : inTurn)(call, signal);
  if (status < 300 && answer) return answer;
  if (status === 401 && session) setSession(null);
  // Without the verifier's own words, the answer came from a proxy or a captive portal.
  if (!answer?.message) throw unreachable();
  throw new Failure(sentence(answer.message), sentence(answer.next), { reason: answer.reason, status });
}

/** @param {string | null} token */
export function setSession(token) {
  save("session", token);
  if (relay) save("overview", null);
}

export function hasSession() {
  return Boolean(load("session"));
}

/**
 * Tries again while the verifier is busy with strangers. It has then not carried out the call.
 * @param {import("./relay/followed.js").Call} call @param {AbortSignal} [signal]
 */
async function inTurn(call, signal) {
  for (const end = Date.now() + patienceMillis; ; ) {
    const answer = await directly(call, signal);
    if (answer.status !== 429 || answer.body?.reason !== "unreachable" || Date.now() > end) return answer;
    // A revocation needs no session, but one spares it the queue.
    if (call.path === "/v1/revocations") call = { ...call, session: hasSession() };
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

/** @param {import("./relay/followed.js").Call} call @param {AbortSignal} [signal] */
async function directly({ method, path, body, link, session }, signal) {
  signal?.throwIfAborted();
  const headers = new Headers();
  if (link) headers.set("Authorization", `Link ${link}`);
  if (session) headers.set("Authorization", `Bearer ${load("session")}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const attempt = new AbortController();
  const giveUp = () => attempt.abort();
  const timer = setTimeout(giveUp, patienceMillis);
  const listening = new AbortController();
  signal?.addEventListener("abort", giveUp, { signal: listening.signal });
  addEventListener("offline", giveUp, { signal: listening.signal });
  try {
    const response = await fetch(path, {
      method,
      headers,
      body: JSON.stringify(body),
      signal: attempt.signal,
      cache: "no-store",
      credentials: "same-origin",
      redirect: "error",
    });
    clearTimeout(timer);
    return { status: response.status, body: response.status === 204 ? {} : parse(await response.text()) };
  } catch {
    signal?.throwIfAborted();
    throw unreachable();
  } finally {
    clearTimeout(timer);
    listening.abort();
  }
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function unreachable() {
  return new Failure(
    navigator.onLine ? "The verifier did not answer." : "This device is offline.",
    "Check your connection, your VPN if you use one, and that the verifier is running.",
    { reason: "unreachable" },
  );
}
