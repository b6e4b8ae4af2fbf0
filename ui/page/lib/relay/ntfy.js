// Posts bytes to the relay's topics, and reads them. Nothing that the relay says is believed.

import { fromBase64url, toBase64url } from "../bytes.js";
import { Failure } from "../failure.js";
import { relay } from "../link.js";

/** @typedef {import("../bytes.js").Bytes} Bytes */
/** @typedef {{label: string, bytes: () => Promise<Bytes>}} Message */

/** The longest text that ntfy takes as a message. More becomes an attachment. */
const maxInline = 4095;
const patienceMillis = 30_000;
/** ntfy gives a sign of life every 45 seconds. */
const silenceMillis = 100_000;

/** @param {string} topic @param {Bytes} data */
export async function post(topic, data) {
  const text = toBase64url(data);
  const inline = text.length <= maxInline;
  const path = `${topic}?firebase=no${inline ? "" : "&filename=sealed"}`;
  await ask(path, { method: "POST", body: inline ? text : data, signal: AbortSignal.timeout(patienceMillis) });
}

/**
 * Passes on a topic's messages, and fails when the connection ends. It begins a little
 * in the past, so that a call need not wait for it.
 * @param {string} topic @param {AbortController} connection @param {(message: Message) => void} each
 * @returns {Promise<never>}
 */
export async function listen(topic, connection, each) {
  const response = await ask(`${topic}/json?since=20s`, { signal: connection.signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const quiet = setTimeout(() => connection.abort(), silenceMillis);
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    clearTimeout(quiet);
    if (value === undefined) throw down();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const { event, id, title, message, attachment } of lines.map(parse)) {
      if (event === "message") each({ label: String(title), bytes: async () => (attachment ? download(id) : fromBase64url(message)) });
    }
  }
}

/** @param {string} id */
async function download(id) {
  return new Uint8Array(await (await ask(`file/${encodeURIComponent(id)}`, {})).arrayBuffer());
}

/** @param {string} path @param {RequestInit} request @returns {Promise<Response>} */
async function ask(path, request, mayRepeat = true) {
  const response = await fetch(`${relay}/${path}`, { ...request, cache: "no-store", credentials: "omit", redirect: "error" }).catch(() => null);
  if (!response) throw down();
  if (response.ok) return response;
  // An ntfy without a cache file fails a request now and then, when two come together.
  if (response.status === 500 && mayRepeat) return ask(path, request, false);
  const { code } = parse(await response.text().catch(() => ""));
  const cause = { reason: "unreachable" };
  if (code === 42901) throw new Failure("The relay gets too many requests from this network.", "Wait a minute, then try again.", cause);
  if (response.status !== 429) throw new Failure(`The relay refused this page, with status ${response.status}.`, "Try again. If the relay is your own, check its settings.", cause);
  throw new Failure("The relay's allowance for this network is used up.", "Switch between Wi-Fi and mobile data, or wait until midnight UTC.", cause);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

function down() {
  return new Failure(navigator.onLine ? "The relay did not answer." : "This device is offline.", "Check your connection, then try again.", { reason: "unreachable" });
}
