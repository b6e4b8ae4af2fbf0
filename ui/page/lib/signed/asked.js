// What this browser itself put into a request, so that a verifier cannot hand back something else to sign.

import { fromBase64url, toHex } from "../bytes.js";
import { load, save } from "../storage.js";

/**
 * @typedef {object} Asked
 * @property {string} [kind]
 * @property {string} [target]
 * @property {string} [paper_key]
 * @property {string[]} [lost]
 * @property {string} [since]
 * @property {string} [attestation] Of the passkey that was made here.
 */

const maxRemembered = 10;

/** @param {string} request Its id. @param {Asked} asked */
export function rememberAsked(request, asked) {
  save("asked", [{ ...askedIn(request), ...asked, request }, ...(load("asked") ?? [])].slice(0, maxRemembered));
}

/** @param {string} request @returns {Asked} */
export function askedIn(request) {
  return (load("asked") ?? []).find((/** @type {{request: string}} */ each) => each.request === request) ?? {};
}

/** @param {Asked} asked @param {string} kind @param {any} content */
export function isAsked({ attestation, since, lost, ...same }, kind, content) {
  /** @type {Record<string, unknown>} */
  const signed = { ...content, kind };
  return (
    Object.entries(same).every(([name, value]) => name === "request" || signed[name] === value) &&
    (!since || Date.parse(since) === Date.parse(content.since)) &&
    (!lost || String([...lost].sort()) === String([...(content.lost ?? [])].sort())) &&
    (!attestation || (content.key && holdsKey(attestation, content.key)))
  );
}

/**
 * In an attestation the public key follows its id. The verifier puts the key's fields
 * in their standard order, which not every passkey does, so the order is left aside.
 * @param {string} attestation @param {{id: string, public_key: string}} key
 */
function holdsKey(attestation, key) {
  const [made, id, publicKey] = [attestation, key.id, key.public_key].map(fromBase64url);
  const sized = toHex(Uint8Array.of(id.length >> 8, id.length, ...id));
  const at = toHex(made).indexOf(sized);
  const start = (at + sized.length) / 2;
  return at >= 0 && toHex(made.slice(start, start + publicKey.length).sort()) === toHex(publicKey.sort());
}
