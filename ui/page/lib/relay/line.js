// The line to the verifier: sealed letters out, and one subscription for all their answers.

import { fromBase64url, fromText, join, sha256, toHex, toText } from "../bytes.js";
import { Failure } from "../failure.js";
import { verifierKey } from "../link.js";
import { load, save } from "../storage.js";
import { listen, post } from "./ntfy.js";
import { seal } from "./seal.js";

/** @typedef {import("../bytes.js").Bytes} Bytes */
/** @typedef {{status: number, body?: any, mark?: string}} Result */
/**
 * @typedef {object} Answer
 * @property {number} now
 * @property {Result[]} [results]
 * @property {Result[]} [follow]
 * @property {any} [head]
 * @property {number} from
 * @property {boolean} [late]
 * @property {boolean} [last]
 * @property {boolean} [outdated] Set here, for an answer that was repeated or overtaken.
 * @property {{message: string, next: string}} [trouble]
 */
/** @typedef {{open: (answer: Bytes) => Promise<Bytes>, heard: (answer: Answer) => void, parts: Map<string, Promise<Bytes>[]>, latest: number}} Sent */

const mediaType = "application/assent-relay-v1";
const maxSent = 32;
const maxParts = 16;

/** Fires "broken" when the subscription ends, with the failure if there was one, and "overtaken" at another tab's answer. */
export const lineEvents = new EventTarget();

/** @type {Map<string, Sent>} */
const sent = new Map();
/** @type {AbortController | null} */
let connection = null;
let skew = 0;
let arriving = 0;

/** The verifier's clock, as far as its answers have shown it. */
export function now() {
  return Date.now() + skew;
}

/** Reports whether an answer is still being fetched, as a large one is for a while. */
export function isArriving() {
  return arriving > 0;
}

/**
 * Posts a letter. It can be answered twice: at once, and when what it follows has changed.
 * @param {object} content @param {(answer: Answer) => void} heard
 */
export async function send(content, heard) {
  const key = fromBase64url(verifierKey);
  const topic = `assent-${toHex((await sha256(fromText("assent-relay-topic-v1\n"), key)).slice(0, 20))}`;
  // A browser's tabs share a topic, so that the verifier follows only the one that wrote last.
  const before = load("line");
  const line = { reply: before?.reply ?? `assent-${toHex(crypto.getRandomValues(new Uint8Array(16)))}`, order: Math.max(Date.now(), (before?.order ?? 0) + 1) };
  save("line", line);
  const { enc, sealed, open } = await pipe(fromText(JSON.stringify({ ...content, ...line, time: now() })), () => new CompressionStream("gzip"))
    .then((text) => seal(key, mediaType, text))
    .catch(() => {
      throw new Failure("This browser cannot seal calls for the relay.", "Update it: Safari 17, Firefox 130 and Chrome 133 can.");
    });
  sent.set(toHex(enc.slice(0, 12)), { open, heard, parts: new Map(), latest: 0 });
  if (sent.size > maxSent) sent.delete([...sent.keys()][0]);
  connect(line.reply);
  await post(topic, sealed);
}

export function hangUp() {
  connection?.abort();
  connection = null;
  lineEvents.dispatchEvent(new CustomEvent("broken"));
}

/** @param {string} topic */
function connect(topic) {
  if (connection) return;
  const mine = (connection = new AbortController());
  listen(topic, mine, receive).catch((failure) => {
    if (connection !== mine) return;
    connection = null;
    lineEvents.dispatchEvent(new CustomEvent("broken", { detail: failure }));
  });
}

/** A message that is repeated, incomplete or altered comes to nothing. @param {import("./ntfy.js").Message} message */
async function receive({ label, bytes }) {
  const [id, name, index, count] = label.split(".");
  const letter = sent.get(id);
  if (!letter) return void lineEvents.dispatchEvent(new Event("overtaken"));
  const parts = letter.parts.get(name) ?? [];
  if (!(Number(index) < Number(count) && Number(count) <= maxParts)) return;
  arriving++;
  try {
    letter.parts.set(name, parts);
    await (parts[Number(index)] = bytes());
    if (Object.keys(parts).length < Number(count)) return;
    letter.parts.delete(name);
    const packed = await letter.open(join(...(await Promise.all(parts))));
    /** @type {Answer} */
    const answer = JSON.parse(toText(await pipe(packed, () => new DecompressionStream("gzip"))));
    // The relay may hand over the second answer first, and the call still needs the first.
    if (answer.now <= letter.latest && !answer.results) return;
    answer.outdated = answer.now <= letter.latest;
    letter.latest = Math.max(letter.latest, answer.now);
    // A delay makes the verifier's clock look slow, so only its word on a late letter sets this one.
    if (answer.late) skew = answer.now - Date.now();
    letter.heard(answer);
  } catch {
    // The call's own patience reports it.
  } finally {
    arriving--;
  }
}

/** @param {Bytes} bytes @param {() => CompressionStream | DecompressionStream} stage */
async function pipe(bytes, stage) {
  return new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stage())).arrayBuffer());
}
