// Whether the person at this device can sign a request, as far as the page can tell.

import { sentence } from "../lib/failure.js";
import { keysHere, usedHere } from "../lib/passkey.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */

/** @param {RequestView} view */
export function hasSigned({ signed_keys }) {
  return Boolean(signed_keys?.includes(usedHere()[0]));
}

/**
 * Empty if they can, or if this browser has used no passkey yet.
 * @param {RequestView} view
 */
export function whyNotSigner({ keys, barred = {}, pairing }) {
  const here = usedHere();
  if (here.length === 0 || keysHere(keys).some(({ id }) => here.includes(id) && !barred[id])) return "";
  const refusal = here.map((id) => barred[id]).find(Boolean);
  if (refusal) return `${sentence(refusal.message)} ${sentence(refusal.next)}`;
  if (pairing?.step === "prove") return "The new passkey must sign first, on the device where it was made.";
  if (pairing) return "One step is left: a passkey that is already paired must approve this. It is waiting on that device's start page.";
  return "This is not yours to sign: your signature would not count on it. It waits for someone whose does.";
}
