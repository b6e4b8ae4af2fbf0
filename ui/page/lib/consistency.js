// Checks an RFC 6962 consistency proof: that a later ledger only adds to an earlier one.

import { fromHex, sha256, toHex } from "./bytes.js";

/** @typedef {{size: number, root: string}} Tree */

/** @param {Tree} earlier @param {Tree} later @param {string[]} proof */
export async function isPrefix(earlier, later, proof) {
  if (earlier.size === 0) return true;
  if (earlier.size > later.size) return false;
  const roots = await rebuild(earlier.size, later.size, proof, earlier.root);
  return roots?.earlier === earlier.root && roots.later === later.root;
}

/**
 * Rebuilds a subtree's root as it was with `before` leaves and as it is with `after`.
 * @param {number} before
 * @param {number} after
 * @param {string[]} proof Its last hash is the half of this subtree that is not descended into.
 * @param {string | null} knownRoot The earlier root while the subtree starts at leaf 0; proofs leave it out.
 * @returns {Promise<{earlier: string, later: string} | null>}
 */
async function rebuild(before, after, proof, knownRoot) {
  if (before === after) {
    const hashes = knownRoot === null ? proof : [knownRoot, ...proof];
    return hashes.length === 1 ? { earlier: hashes[0], later: hashes[0] } : null;
  }
  const sibling = proof.at(-1);
  if (!sibling || !/^[0-9a-f]{64}$/.test(sibling)) return null;
  let half = 1;
  while (half * 2 < after) half *= 2;
  if (before <= half) {
    const left = await rebuild(before, half, proof.slice(0, -1), knownRoot);
    return left && { earlier: left.earlier, later: await parent(left.later, sibling) };
  }
  const right = await rebuild(before - half, after - half, proof.slice(0, -1), null);
  return right && { earlier: await parent(sibling, right.earlier), later: await parent(sibling, right.later) };
}

/** @param {string} left @param {string} right */
async function parent(left, right) {
  return toHex(await sha256(Uint8Array.of(1), fromHex(left), fromHex(right)));
}
