// Seals a call and opens its answers as Oblivious HTTP does (RFC 9458, section 4). The sender's half of
// HPKE (RFC 9180) is spelled out here, since browsers offer only its parts: X25519, HMAC and AES-GCM.

import { fromText, join } from "../bytes.js";

/** @typedef {import("../bytes.js").Bytes} Bytes */

const none = new Uint8Array();
const algorithms = Uint8Array.of(0x00, 0x20, 0x00, 0x01, 0x00, 0x01);
const header = join(Uint8Array.of(1), algorithms);
const kem = labelled(join(fromText("KEM"), algorithms.slice(0, 2)));
const schedule = labelled(join(fromText("HPKE"), algorithms));

/**
 * @param {Bytes} recipient An X25519 public key.
 * @param {string} mediaType Keeps one use of that key apart from any other.
 * @param {Bytes} text
 * @returns {Promise<{enc: Bytes, sealed: Bytes, open: (answer: Bytes) => Promise<Bytes>}>}
 */
export async function seal(recipient, mediaType, text) {
  const once = /** @type {CryptoKeyPair} */ (await crypto.subtle.generateKey("X25519", false, ["deriveBits"]));
  const theirs = await crypto.subtle.importKey("raw", recipient, "X25519", false, []);
  const enc = new Uint8Array(await crypto.subtle.exportKey("raw", once.publicKey));
  const agreed = new Uint8Array(await crypto.subtle.deriveBits({ name: "X25519", public: theirs }, once.privateKey, 256));
  const shared = await kem.expand(await kem.extract(none, "eae_prk", agreed), "shared_secret", join(enc, recipient), 32);

  const info = join(fromText(`${mediaType} request\0`), header);
  const context = join(Uint8Array.of(0), await schedule.extract(none, "psk_id_hash", none), await schedule.extract(none, "info_hash", info));
  const secret = await schedule.extract(shared, "secret", none);
  const key = await schedule.expand(secret, "key", context, 16);
  const nonce = await schedule.expand(secret, "base_nonce", context, 12);
  const exporter = await schedule.expand(secret, "exp", context, 32);
  const answerSecret = await schedule.expand(exporter, "sec", fromText(`${mediaType} response`), 16);

  /** @param {Bytes} answer */
  async function open(answer) {
    const prk = await hmac(join(enc, answer.slice(0, 16)), answerSecret);
    return gcm("decrypt", await expand(prk, fromText("key"), 16), await expand(prk, fromText("nonce"), 12), answer.slice(16));
  }
  return { enc, sealed: join(header, enc, await gcm("encrypt", key, nonce, text)), open };
}

/** @param {Bytes} suite */
function labelled(suite) {
  /** @param {string} name */
  const label = (name) => join(fromText("HPKE-v1"), suite, fromText(name));
  return {
    /** @param {Bytes} salt @param {string} name @param {Bytes} material */
    extract: (salt, name, material) => hmac(salt.length > 0 ? salt : new Uint8Array(32), join(label(name), material)),
    /** @param {Bytes} prk @param {string} name @param {Bytes} info @param {number} size */
    expand: (prk, name, info, size) => expand(prk, join(Uint8Array.of(0, size), label(name), info), size),
  };
}

/** HKDF-Expand, for at most one block. @param {Bytes} prk @param {Bytes} info @param {number} size */
async function expand(prk, info, size) {
  return (await hmac(prk, join(info, Uint8Array.of(1)))).slice(0, size);
}

/** @param {Bytes} key @param {Bytes} text */
async function hmac(key, text) {
  const imported = await crypto.subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", imported, text));
}

/** @param {"encrypt" | "decrypt"} way @param {Bytes} key @param {Bytes} iv @param {Bytes} text */
async function gcm(way, key, iv, text) {
  const imported = await crypto.subtle.importKey("raw", key, "AES-GCM", false, [way]);
  return new Uint8Array(await crypto.subtle[way]({ name: "AES-GCM", iv }, imported, text));
}
