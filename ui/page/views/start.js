// The signed-in page: picks the section for the address and keeps it current.

import { api, hasSession, setSession } from "../lib/api.js";
import { el, fill, icon, withCode } from "../lib/dom.js";
import { asFailure, sentence } from "../lib/failure.js";
import { button, counted, group, note, row } from "../lib/parts.js";
import { announce, pause, refresh, region, show, update } from "../lib/shell.js";
import { secondsUntil, setClock } from "../lib/time.js";
import { checkLedger, memory } from "../lib/witness.js";
import { sections } from "../sections.js";
import { secondLine } from "./alarm.js";
import { historyGroup, inForceGroup, waitingList } from "./overview.js";
import { showSignIn } from "./sign-in.js";

/** @typedef {import("../lib/types.js").Overview} Overview */
/** @typedef {import("../lib/types.js").Section} Section */
/** @typedef {Pick<Section, "title" | "render" | "live">} Place */

const retryMillis = 3000;
/** Busy agents change things many times a second; the page follows at this pace. */
const restMillis = 500;

/** @param {AbortSignal} signal */
export async function showStart(signal) {
  if (!hasSession()) return showSignIn(signal);
  const place = placeAt(location.hash.slice(1));
  let overview = await loadOverview(signal);
  const main = await place.render(overview);
  signal.throwIfAborted();
  show({ title: place.title, main, dock: tabs(overview), corner: connection(true) });

  let connected = true;
  while (!signal.aborted) {
    try {
      if (connected) {
        const { revision } = await api("GET", `/v1/changes?after=${overview.revision}`, undefined, { signal });
        if (revision === overview.revision && !hasLapsed(overview)) continue;
      }
      overview = await redraw(place, overview, signal);
      connected = true;
    } catch (error) {
      // A refusal is an answer, and must not pass for a bad connection.
      if (signal.aborted || [401, 403].includes(asFailure(error).status)) throw error;
      connected = false;
    }
    fill(region("corner"), connection(connected));
    await pause(connected ? restMillis : retryMillis, signal);
  }
}

/** @param {AbortSignal} signal @returns {Promise<Overview>} */
async function loadOverview(signal) {
  checkLedger();
  const overview = await api("GET", "/v1/overview", undefined, { signal });
  setClock(overview.now);
  return overview;
}

/**
 * Time ends requests and grants without any change at the verifier.
 * @param {Overview} overview
 */
function hasLapsed({ waiting, in_force }) {
  const ends = [...(waiting ?? []).map((each) => each.deadline), ...(in_force ?? []).map((each) => each.expires)];
  return ends.some((end) => end && secondsUntil(end) <= 0);
}

/** @param {Place} place @param {Overview} before @param {AbortSignal} signal */
async function redraw(place, before, signal) {
  const overview = await loadOverview(signal);
  const main = place.live && (await place.render(overview));
  signal.throwIfAborted();
  if (main) update(main);
  const waiting = overview.waiting?.length ?? 0;
  if (waiting !== (before.waiting?.length ?? 0)) {
    fill(region("dock"), tabs(overview));
    announce(`Now waiting: ${counted(waiting, "request")}.`);
  }
  return overview;
}

/** @param {string} id @returns {Place} */
function placeAt(id) {
  if (id === "more") return { title: "More", render: menu };
  const section = sections.find((each) => each.id === id && !each.onStart);
  if (!section) return { title: "Start", render: home, live: true };
  const back = () => el("a", { class: "back", href: "/#more", "data-key": "back" }, icon("back"), "More");
  return { ...section, render: async (overview) => [back(), el("h1", {}, section.title), await guarded(section, overview)] };
}

/**
 * A section that fails must not take Revoke off the page with it.
 * @param {Section} section @param {Overview} overview
 */
function guarded(section, overview) {
  return section.render(overview).catch((error) => {
    const { message, next } = asFailure(error);
    return el("div", { class: "failed" }, note("warn", `${section.title}: ${message} `, withCode(next)));
  });
}

/** @param {Overview} overview */
async function home(overview) {
  const extras = sections.filter((section) => section.onStart).map((section) => guarded(section, overview));
  const { refusal } = overview;
  const waiting = overview.waiting?.length ?? 0;
  return [
    el("h1", { tabindex: "-1", "data-key": "title" }, waiting > 0 ? `${counted(waiting, "request")} waiting` : "Nothing is waiting"),
    refusal && note("warn", el("strong", {}, "The verifier refuses everything. "), `${sentence(refusal.message)} `, withCode(sentence(refusal.next))),
    waitingList(overview),
    await Promise.all(extras),
    await inForceGroup(overview),
    historyGroup(overview),
  ];
}

/** @param {Overview} overview */
async function menu({ person, ledger }) {
  await checkLedger();
  const listed = sections.filter((section) => !section.onStart);
  const { head, revocations } = memory(ledger);
  const kept = `Remembers ${counted(head?.size ?? 0, "entry of the signed record", "entries of the signed record")} and ${counted(revocations.length, "revocation")}.`;
  function signOut() {
    setSession(null);
    refresh();
  }
  return [
    el("h1", {}, "More"),
    listed.length > 0 &&
      el("ul", { class: "card rows" }, listed.map(({ id, title, summary }) => row({ title, details: [summary], href: `/#${id}` }))),
    group("This device", [
      row({ title: person.name, details: [`Signed in as ${person.role}`], action: button("Sign out", signOut) }),
      row({ title: "Tamper check", details: [`${kept} It warns you if the signed record goes back.`, secondLine] }),
      row({ title: "Id of the signed record", details: [el("span", { class: "mono" }, ledger)] }),
    ]),
  ];
}

/** @param {Overview} overview */
function tabs({ waiting }) {
  const onStart = placeAt(location.hash.slice(1)).render === home;
  const count = waiting?.length ? el("span", { class: "count" }, String(waiting.length), el("span", { class: "unseen" }, " waiting")) : null;
  return el(
    "nav",
    { class: "tabs", "aria-label": "Sections" },
    el("a", { href: "/", "aria-current": onStart && "page" }, icon("home"), "Start", count),
    el("a", { href: "/#more", "aria-current": !onStart && "page" }, icon("menu"), "More"),
  );
}

/** @param {boolean} connected */
function connection(connected) {
  return connected ? el("p", { class: "pill live" }, "Live") : el("p", { class: "pill warn", role: "alert" }, "Offline: may be out of date");
}
