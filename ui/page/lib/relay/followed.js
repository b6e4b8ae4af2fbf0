// The reads that the page's view rests on. Every answer brings them up to date, so reading
// one again sends nothing, and the verifier speaks by itself only when one of them changes.

import { load, save } from "../storage.js";

/** @typedef {import("./line.js").Result} Result */
/** @typedef {{method: string, path: string, body?: unknown, link?: string, session?: boolean}} Call */
/** @typedef {Call & {wakes?: boolean, have?: string}} Read */

export const overviewPath = "/v1/overview";
/** A read without a query or an id is the same on every visit, and so is worth bringing along. */
const standing = /^\/v1\/[a-z/-]+$/;
const maxStanding = 8;

/** By slot: a standing read has its own, and there is one for a request and one for the log. @type {Map<string, Read>} */
const reads = new Map();
/** @type {Map<string, {result: Result, at: number}>} */
const known = new Map();
/** @type {{body: any, from: number} | undefined} */
let head;

/** @param {Call} call */
const nameOf = ({ path, link, session }) => `${path} ${link} ${session}`;

/**
 * Starts to follow what a call is about.
 * @param {Call} call
 * @returns {boolean} Whether that is all that the call asks for.
 */
export function follow(call) {
  const { method, path, link, session } = call;
  const request = /^\/v1\/requests\/[\w-]+/.exec(path)?.[0];
  if (request) {
    const brief = `${request}?brief=1`;
    // An answer may be sent with another credential than the view reads with.
    if (method === "GET" || reads.get("request")?.path !== brief) reads.set("request", { method: "GET", path: brief, link, session, wakes: true });
    return path === brief;
  }
  if (method !== "GET" || !session) return false;
  if (/^\/v1\/log\?.*&after=/.test(path)) return Boolean(reads.set("log", { ...call, wakes: true }));
  if (!standing.test(path)) return false;
  /** @type {string[]} */
  const paths = [...new Set([path, ...(load("standing") ?? [])])].slice(0, maxStanding);
  save("standing", paths);
  for (const each of [overviewPath, ...paths]) reads.set(each, { method, path: each, session, wakes: each === overviewPath });
  return true;
}

/** The view that followed a request or the log has gone. */
export function leaveView() {
  reads.delete("request");
  reads.delete("log");
}

/** What the next letter is to say. */
export function following() {
  const signedIn = Boolean(load("session"));
  const list = [...reads.values()].filter((read) => signedIn || !read.session).slice(0, maxStanding + 3);
  return { size: load("head-size") ?? 0, follow: list.map((read) => ({ ...read, have: known.get(nameOf(read))?.result.mark })) };
}

/** @param {Read[]} asked @param {import("./line.js").Answer} answer */
export function learn(asked, { follow = [], head: body, from }) {
  known.clear();
  follow.forEach((result, index) => known.set(nameOf(asked[index]), { result, at: Date.now() }));
  head = body && { body, from };
}

/** @param {Call} call @returns {Result | undefined} */
export function recall(call) {
  const size = /^\/v1\/head\?size=(\d+)$/.exec(call.path)?.[1];
  if (size) return recallHead(Number(size));
  const { result, at = 0 } = known.get(nameOf(call)) ?? {};
  if (!result?.body?.now) return result;
  // Views set their clock by this.
  return { ...result, body: { ...result.body, now: new Date(Date.parse(result.body.now) + Date.now() - at).toISOString() } };
}

/** @param {number} size */
function recallHead(size) {
  if (!head || ![0, head.from, head.body.head.size].includes(size)) return undefined;
  if (size > 0 || !load("head-size")) save("head-size", head.body.head.size);
  return { status: 200, body: size === head.from ? head.body : { ...head.body, proof: undefined } };
}
