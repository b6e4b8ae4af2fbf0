import { Failure } from "./failure.js";

/** @typedef {{id: string, secret: string}} Link */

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
