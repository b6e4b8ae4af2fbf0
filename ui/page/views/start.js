// The signed-in page: shows the place for the address, and keeps it current.

import { api, hasSession } from "../lib/api.js";
import { asFailure, Failure } from "../lib/failure.js";
import { beginFreshness, setFreshness } from "../lib/freshness.js";
import { here, relay } from "../lib/link.js";
import { pause, region, retryMillis, show } from "../lib/shell.js";
import { fingerUp, holdStill } from "../lib/steady.js";
import { load, save } from "../lib/storage.js";
import { secondsUntil, setClock } from "../lib/time.js";
import { checkLedger } from "../lib/witness.js";
import { newDock } from "./dock.js";
import { placeAt } from "./places.js";
import { showSignIn } from "./sign-in.js";

/** @typedef {import("../lib/types.js").Overview} Overview */
/** @typedef {import("./places.js").Place} Place */

/** Busy agents change things many times a second; the page follows at this pace. */
const restMillis = 500;
/** Through a relay, a verifier that sleeps looks like a slow one. After this, the page shows what it last knew. */
const slowMillis = 4000;

/** @type {Overview | undefined} The last that was loaded, so that its buttons outlast the connection. */
let known;

/** @param {AbortSignal} signal */
export async function showStart(signal) {
  if (!hasSession()) return showSignIn(signal);
  const place = placeAt(here().hash.slice(1));
  const dock = newDock(place.isStart);
  let offline = false;
  if (relay) known ??= load("overview") ?? undefined;
  const loading = loadOverview(signal);
  let overview = await (relay && known ? Promise.race([loading, tooSlow()]) : loading).catch((error) => {
    if (!known || asFailure(error).reason !== "unreachable") throw error;
    offline = true;
    return known;
  });
  const first = await place.prepare(overview, offline);
  await dock.update(overview);
  signal.throwIfAborted();
  first.draw();
  show({ title: place.title, main: place.parts, dock: dock.element });
  beginFreshness({ offline, outdated: first.failed, stopped: overview.stopped?.all }, signal);

  /** @param {Overview} next */
  async function catchUp(next) {
    const drawing = place.live && (await place.prepare(next, false));
    await Promise.all([dock.update(next), fingerUp()]);
    signal.throwIfAborted();
    if (drawing && (place.isStart || !isBeingFilledIn())) {
      holdStill(drawing.draw, { urgent: drawing.urgent });
      setFreshness({ outdated: drawing.failed });
    } else if (!place.follows && next.revision !== overview.revision) setFreshness({ outdated: true });
    overview = next;
  }

  for (let failures = 0; !signal.aborted; failures = offline ? failures + 1 : 0) {
    try {
      if (!offline && !(await awaitChange(overview, signal))) continue;
      await catchUp(await loadOverview(signal));
      offline = false;
    } catch (error) {
      // A refusal is an answer, and must not pass for a bad connection.
      if (signal.aborted || [401, 403].includes(asFailure(error).status)) throw error;
      offline = true;
    }
    setFreshness({ offline, checking: false, stopped: overview.stopped?.all });
    await pause(offline ? retryMillis(failures) : restMillis, signal);
  }
}

/** @param {AbortSignal} signal @returns {Promise<Overview>} */
async function loadOverview(signal) {
  checkLedger();
  const overview = await api("GET", "/v1/overview", undefined, { signal });
  setClock(overview.now);
  known = overview;
  // A revocation can wait at the relay, so its buttons must be there while the verifier is not.
  if (relay) save("overview", overview);
  return overview;
}

/** @returns {Promise<never>} */
function tooSlow() {
  return new Promise((_, reject) => setTimeout(reject, slowMillis, new Failure("The verifier is slow.", "", { reason: "unreachable" })));
}

/**
 * Waits for the verifier's signal, and says whether anything may have changed. A phone that
 * slept may have lost the connection unnoticed, so coming back into view counts too.
 * @param {Overview} overview @param {AbortSignal} visit
 */
async function awaitChange(overview, visit) {
  const waiting = new AbortController();
  const signal = waiting.signal;
  visit.addEventListener("abort", () => waiting.abort(), { signal });
  /** @type {Promise<boolean>} */
  const returned = new Promise((resolve) => {
    function onChange() {
      if (document.hidden) return;
      setFreshness({ checking: true });
      resolve(true);
    }
    document.addEventListener("visibilitychange", onChange, { signal });
  });
  const changed = api("GET", `/v1/changes?after=${overview.revision}`, undefined, { signal }).then(({ revision }) => revision !== overview.revision || hasLapsed(overview));
  return Promise.race([changed, returned]).finally(() => waiting.abort());
}

/**
 * Time ends requests and grants without any change at the verifier.
 * @param {Overview} overview
 */
function hasLapsed({ waiting, in_force }) {
  const ends = [...(waiting ?? []).map((each) => each.deadline), ...(in_force ?? []).map((each) => each.expires)];
  return ends.some((end) => end && secondsUntil(end) <= 0);
}

/** A redraw would lose what is being typed. */
function isBeingFilledIn() {
  const fields = [...region("main").querySelectorAll("input"), ...region("main").querySelectorAll("textarea")];
  return fields.some((field) => field === document.activeElement || (!["checkbox", "radio"].includes(field.type) && field.value !== field.defaultValue));
}
