// The paper key: an Ed25519 seed, written for a person to copy. Only its public half leaves the page.

import { fromHex, fromText, sha256, toBase64url } from "./bytes.js";
import { Failure } from "./failure.js";

/** @typedef {import("./bytes.js").Bytes} Bytes */
/** @typedef {{publicKey: string, prove: (digest: Bytes) => Promise<{type: "paper", signature: string}>}} PaperKey */

/** Crockford's base 32, which leaves out the letters that pass for digits. */
const alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const seedBytes = 32;
const checkBytes = 3;
const writtenLength = ((seedBytes + checkBytes) * 8) / 5;
/** WebCrypto takes a seed only inside this PKCS #8 wrapper. */
const pkcs8Prefix = "302e020100300506032b657004220420";

/** A new paper key, as groups of four characters. */
export async function newPaperKey() {
  const seed = crypto.getRandomValues(new Uint8Array(seedBytes));
  const bits = inBits([...seed, ...(await checksum(seed))], 8);
  const characters = cut(bits, 5).map((five) => alphabet[parseInt(five, 2)]);
  return cut(characters.join(""), 4);
}

/**
 * Forgives letter case, spaces, dashes, and O, I or L for 0 and 1.
 * @param {string} typed
 */
export function tidy(typed) {
  return typed.toUpperCase().replace(/[\s\p{Pd}]/gu, "").replaceAll("O", "0").replace(/[IL]/g, "1");
}

/** @param {string} typed @returns {Promise<PaperKey>} */
export async function readPaperKey(typed) {
  const characters = [...tidy(typed)];
  if (characters.length !== writtenLength) {
    throw new Failure(`A paper key has ${writtenLength} characters, and this has ${characters.length}.`, "Look for a missed or repeated group.");
  }
  const digits = characters.map((character) => alphabet.indexOf(character));
  const bytes = Uint8Array.from(cut(inBits(digits, 5), 8), (eight) => parseInt(eight, 2));
  const seed = bytes.slice(0, seedBytes);
  if (digits.includes(-1) || String(await checksum(seed)) !== String(bytes.slice(seedBytes))) {
    throw new Failure("This paper key has a typing error.", "Compare it with the paper, group by group.");
  }
  return fromSeed(seed);
}

/** @param {Bytes} seed @returns {Promise<PaperKey>} */
async function fromSeed(seed) {
  const wrapped = Uint8Array.of(...fromHex(pkcs8Prefix), ...seed);
  const key = await crypto.subtle.importKey("pkcs8", wrapped, "Ed25519", true, ["sign"]).catch(() => {
    throw new Failure("This browser cannot use a paper key.", "It lacks Ed25519. Update it, or use another.");
  });
  const { x } = await crypto.subtle.exportKey("jwk", key);
  return {
    publicKey: x ?? "",
    async prove(digest) {
      const message = Uint8Array.of(...fromText("assent-paper-v1\n"), ...digest);
      return { type: "paper", signature: toBase64url(await crypto.subtle.sign("Ed25519", key, message)) };
    },
  };
}

/** @param {Bytes} seed */
async function checksum(seed) {
  return (await sha256(fromText("assent-paper-checksum-v1\n"), seed)).slice(0, checkBytes);
}

/** @param {number[]} numbers @param {number} width */
function inBits(numbers, width) {
  return numbers.map((number) => number.toString(2).padStart(width, "0")).join("");
}

/** @param {string} text @param {number} size */
function cut(text, size) {
  return Array.from({ length: Math.ceil(text.length / size) }, (_, index) => text.slice(index * size, (index + 1) * size));
}
