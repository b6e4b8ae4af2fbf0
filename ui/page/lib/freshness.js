// The corner of the signed-in page, which says "Live" only while all that is shown is current.

import { el, fill } from "./dom.js";
import { refresh, region } from "./shell.js";

/**
 * @typedef {object} Freshness
 * @property {boolean} [offline] The verifier does not answer.
 * @property {boolean} [checking] The page was out of view, and has not caught up yet.
 * @property {boolean} [outdated] Something has changed, or has failed to load, and is not shown.
 * @property {boolean} [stopped] Everything is stopped.
 */

/** @type {Freshness | null} Null outside the signed-in page. */
let state = null;
/** It is apart from the state, since a section can report before the page is shown. */
let behind = false;
let drawn = "";

/** @param {Freshness} first @param {AbortSignal} visit */
export function beginFreshness(first, visit) {
  [state, drawn] = [first, ""];
  visit.addEventListener("abort", () => ([state, behind] = [null, false]));
  setFreshness({});
}

/** @param {Freshness} change */
export function setFreshness(change) {
  if (!state) return;
  state = { ...state, ...change };
  const element = pill(state);
  if (element.textContent !== drawn) fill(region("corner"), element);
  drawn = element.textContent ?? "";
}

/** @param {boolean} isBehind Whether a section that follows changes by itself has failed to. */
export function setBehind(isBehind) {
  behind = isBehind;
  setFreshness({});
}

/** @param {Freshness} freshness */
function pill({ offline, checking, outdated, stopped }) {
  if (offline) return el("p", { class: "pill warn", role: "alert" }, "Offline: may be out of date");
  if (checking) return el("p", { class: "pill" }, "Checking…");
  if (outdated || behind) return el("button", { type: "button", class: "pill warn", onclick: refresh }, "Refresh");
  return stopped ? el("p", { class: "pill bad" }, "Stopped") : el("p", { class: "pill live" }, "Live");
}
