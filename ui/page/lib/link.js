// The page's addresses. Views speak of /, /#more and /r/ID#SECRET. A static host has one document, so
// there the same places are #KEY, #KEY.more and #KEY.ID.SECRET, where KEY is the verifier's relay key.

import { Failure } from "./failure.js";

/** @typedef {{id: string, secret: string}} Link */

/** The relay's address on a static host. It is empty where the verifier serves the page itself. */
export const relay = document.querySelector('meta[name="assent-relay"]')?.getAttribute("content") ?? "";

const root = new URL("..", import.meta.url).pathname;
const usualKeyName = `assent.verifier.${root}`;

/** The one verifier that this visit talks to. It is empty if none is known, and without a relay. */
export const verifierKey = relay && (keyInAddress() ?? usualKey());

function keyInAddress() {
  return /^#([\w-]{43})(\.|$)/.exec(location.hash)?.[1];
}

function usualKey() {
  try {
    return localStorage.getItem(usualKeyName) ?? "";
  } catch {
    return "";
  }
}

/**
 * Makes a verifier the one that the bare address opens. Anyone can make a link, so only a passkey's word counts.
 * @param {string} key
 */
export function setUsualVerifier(key) {
  try {
    localStorage.setItem(usualKeyName, key);
  } catch {
    // The address still carries it.
  }
}

/** Reports whether the address has come to name another verifier, which takes a new visit. */
export function namesAnotherVerifier() {
  return Boolean(relay) && (keyInAddress() ?? verifierKey) !== verifierKey;
}

/** The place that the address names. @returns {{pathname: string, hash: string}} */
export function here() {
  if (!relay) return location;
  const place = location.hash.slice(keyInAddress() ? 45 : 1);
  const [, id, secret] = /^([0-9a-f]+)(?:\.(.*))?$/.exec(place) ?? [];
  if (!id) return { pathname: "/", hash: place && `#${place}` };
  return { pathname: `/r/${keyInAddress() ? id : ""}`, hash: secret ? `#${secret}` : "" };
}

/** The address of a place. Any other address stays as it is. @param {string} place */
export function addressOf(place, key = verifierKey) {
  if (!relay || !/^\/(r\/|#|$)/.test(place)) return place;
  return `${location.origin}${root}#${[key, ...place.replace(/^\/(r\/)?/, "").split("#")].filter(Boolean).join(".")}`;
}

/**
 * Reads /r/ID#SECRET. Some QR scanners escape the #, which moves the secret into the path.
 * @param {string} path
 * @param {string} fragment
 * @returns {Link}
 */
export function parseLink(path, fragment) {
  const match = /^\/r\/([\w-]+)\/?(?:(?:#|%23)([\w-]*))?$/.exec(path + fragment);
  if (!match) throw new Failure("This link is damaged.", "Scan the code again, or copy the whole link.");
  return { id: match[1], secret: match[2] ?? "" };
}

/**
 * Keeps an address from the verifier out of a link unless it is a web address.
 * @param {string | undefined} address
 */
export function isWebAddress(address) {
  return /^https?:\/\//.test(address ?? "");
}
