// Passkey prompts. Call these first in a tap's handler: older Safari forgets the tap after any wait.
// Answers are serialised by hand, since toJSON is missing or broken in some browsers and extensions.

import { fromBase64url, join, toBase64url } from "./bytes.js";
import { Failure } from "./failure.js";
import { relay, setUsualVerifier, verifierKey } from "./link.js";
import { load, save } from "./storage.js";

/** @typedef {import("./types.js").Key} Key */

const es256 = -7;
const eddsa = -8;
const rs256 = -257;
const maxRemembered = 10;

/** On a static host, a passkey's user handle is its verifier's relay key and as many random bytes. */
const keySize = 32;

export function hasPasskeys() {
  return isSecureContext && typeof PublicKeyCredential === "function" && Boolean(navigator.credentials);
}

/**
 * A signature made at any other origin than the key's own would be refused.
 * @param {Key[] | undefined} keys
 */
export function keysHere(keys) {
  return (keys ?? []).filter((key) => key.origin === location.origin);
}

/**
 * The passkeys that this browser has used, latest first. A browser will not say which it
 * holds, so this is only a guess at who is here.
 * @returns {string[]}
 */
export function usedHere() {
  return load("passkeys") ?? [];
}

/**
 * @param {import("./bytes.js").Bytes} challenge
 * @param {Key[]} keys Empty to let the device offer any passkey it has for this site.
 * @returns {Promise<import("./types.js").Proof>}
 */
export async function sign(challenge, keys) {
  const credential = await answer(
    navigator.credentials.get({
      publicKey: {
        challenge,
        rpId: keys[0]?.rp_id,
        allowCredentials: keys.map((key) => descriptor(key.id)),
        userVerification: "required",
      },
    }),
    "Nothing was signed.",
  );
  const response = /** @type {AuthenticatorAssertionResponse} */ (credential.response);
  if (relay) checkVerifier(credential.id, response);
  return {
    type: "passkey",
    credential_id: toBase64url(credential.rawId),
    authenticator_data: toBase64url(response.authenticatorData),
    client_data_json: toBase64url(response.clientDataJSON),
    signature: toBase64url(response.signature),
  };
}

/**
 * Asks any passkey of this site which verifier it belongs to. What it signs is thrown away.
 * @returns {Promise<string>} The verifier's relay key.
 */
export async function findVerifier() {
  const credential = await answer(navigator.credentials.get({ publicKey: { challenge: random(), userVerification: "required" } }), "No passkey was found.");
  const key = verifierOf(/** @type {AuthenticatorAssertionResponse} */ (credential.response));
  if (!key) throw new Failure("That passkey was not made by this page.", "Choose another, or run `assent pair` on your computer.");
  setUsualVerifier(key);
  return key;
}

/**
 * Anyone can make a link to this page with a key of their own, and pass off a real request as something else.
 * @param {string} id @param {AuthenticatorAssertionResponse} response
 */
function checkVerifier(id, response) {
  // Some security keys leave the handle out when they are asked for by id.
  const belongs = response.userHandle?.byteLength ? verifierOf(response) === verifierKey : load(`passkey.${id}`);
  if (!belongs) {
    throw new Failure("Nothing was sent: that passkey does not belong to the verifier that this link leads to.", "Choose another passkey, or sign in first. If you did not expect this link, close it.");
  }
  save(`passkey.${id}`, true);
  setUsualVerifier(verifierKey);
}

/** @param {AuthenticatorAssertionResponse} response */
function verifierOf({ userHandle }) {
  return userHandle?.byteLength === 2 * keySize ? toBase64url(userHandle.slice(0, keySize)) : "";
}

function random() {
  return crypto.getRandomValues(new Uint8Array(keySize));
}

/** @param {import("./types.js").Pairing} pairing @param {string} name Labels the passkey on the device. */
export async function create(pairing, name) {
  const handle = relay ? join(fromBase64url(verifierKey), random()) : fromBase64url(pairing.user_id);
  const credential = await answer(
    navigator.credentials.create({
      publicKey: {
        challenge: fromBase64url(pairing.challenge),
        rp: { id: pairing.rp_id, name: "Assent" },
        user: { id: handle, name, displayName: name },
        pubKeyCredParams: [es256, eddsa, rs256].map((alg) => ({ type: "public-key", alg })),
        authenticatorSelection: { residentKey: "required", requireResidentKey: true, userVerification: "required" },
        excludeCredentials: (pairing.exclude ?? []).map(descriptor),
        attestation: "none",
      },
    }),
    "No passkey was created.",
  );
  const response = /** @type {AuthenticatorAttestationResponse} */ (credential.response);
  if (relay) save(`passkey.${credential.id}`, true);
  return {
    client_data_json: toBase64url(response.clientDataJSON),
    attestation_object: toBase64url(response.attestationObject),
  };
}

/** @param {string} id @returns {PublicKeyCredentialDescriptor} */
function descriptor(id) {
  return { type: "public-key", id: fromBase64url(id) };
}

/** @param {Promise<Credential | null>} prompt @param {string} outcome What to say if it fails. */
async function answer(prompt, outcome) {
  const credential = await prompt.catch((error) => {
    throw new Failure(outcome, advice(error));
  });
  if (!credential) throw new Failure(outcome, "The browser gave no answer. Try again.");
  const passkey = /** @type {PublicKeyCredential} */ (credential);
  save("passkeys", [...new Set([toBase64url(passkey.rawId), ...usedHere()])].slice(0, maxRemembered));
  return passkey;
}

/** @param {Error} error */
function advice(error) {
  switch (error.name) {
    case "NotAllowedError":
    case "AbortError":
      return "The prompt was closed, or found no passkey to use. If this page is inside another app, open it in your browser.";
    case "InvalidStateError":
      return "This device already has a paired passkey, perhaps by sync. Use that one, or pair another device.";
    case "SecurityError":
      return "Passkeys need a host name with a trusted certificate, and this address is not one.";
    case "NotSupportedError":
    case "ConstraintError":
      return "This device cannot keep a passkey. Set a screen lock, or use another browser.";
    default:
      return `The browser said: ${error.message}`;
  }
}
