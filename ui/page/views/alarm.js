// What the witness has to say, above whichever view is open.

import { el, fill, icon } from "../lib/dom.js";
import { button, counted, note } from "../lib/parts.js";
import { pause, region, retryMillis, toast } from "../lib/shell.js";
import { holdStill } from "../lib/steady.js";
import { dateInWords } from "../lib/time.js";
import { checkLedger, dismissAlarm, dismissReport, memory, witnessEvents } from "../lib/witness.js";

/** @typedef {import("../lib/witness.js").Alarm} Alarm */
/** @typedef {import("../lib/witness.js").Kept} Kept */

export const secondLine =
  "This is a second line of defence: browsers erase what a page stores, and a device knows only what it has seen.";

/** A revocation on its way is not news until it has taken this long. */
const graceMillis = 2000;

export function showAlarms() {
  let drawn = "";
  /** @type {Set<string>} */
  const toasted = new Set();
  function draw() {
    const { alarm, revocations } = memory();
    const due = revocations.filter(({ state }) => state === "due");
    const settled = revocations.filter(({ state, awaited }) => awaited && state !== "due");
    const state = JSON.stringify([alarm, alarm ? revocations.map((each) => each.state) : due.length, settled]);
    if (state === drawn) return;
    drawn = state;
    const notes = alarm ? loudly(alarm, revocations) : due.length > 0 && undelivered(due);
    holdStill(() => fill(region("alarm"), notes, settled.map(report)), { urgent: settled.length > 0 });
    if (alarm) scrollTo(0, 0);
    // The report may be out of view, and the message that it was not delivered must go.
    for (const each of settled.filter(({ statement, state }) => !toasted.has(state + statement))) {
      toasted.add(each.state + each.statement);
      toast(each.state === "recorded" ? "Delivered." : "Refused.", { next: each.title, bad: each.state === "refused" });
    }
  }
  witnessEvents.addEventListener("change", () => (isDue() && !memory().alarm ? setTimeout(draw, graceMillis) : draw()));
  draw();
  keepDelivering();
}

function isDue() {
  return memory().revocations.some(({ state }) => state === "due");
}

/** It sends nothing unless a revocation is undelivered. */
async function keepDelivering() {
  const always = new AbortController().signal;
  for (let failures = 0; ; failures = isDue() ? failures + 1 : 0) {
    await pause(retryMillis(failures), always);
    if (isDue()) await checkLedger();
  }
}

/** @param {Alarm} alarm @param {Kept[]} revocations */
function loudly(alarm, revocations) {
  const [title, story] = inWords(alarm);
  return el(
    "section",
    { class: "alarm" },
    el("h2", {}, icon("warn"), title),
    el("p", {}, story),
    alarm.what !== "replaced" && handedIn(revocations),
    el("p", {}, "If you did not do this yourself, approve nothing, stop your agents, and run ", el("code", {}, "assent doctor"), "."),
    el("p", { class: "small" }, secondLine),
    button("I understand", dismissAlarm),
  );
}

/** @param {Alarm} alarm */
function inWords({ what, saw, now }) {
  const before = `This device saw ${counted(saw.size, "entry", "entries")}`;
  const risk = "Something you took back may be in force again.";
  switch (what) {
    case "back":
      return ["The signed record went back", `${before}; the verifier then showed only ${now.size}. ${risk}`];
    case "fork":
      return ["The signed record was rewritten", `${before}, and the verifier's signed record no longer begins with them. ${risk}`];
    case "restored":
      return ["The signed record was restored from a backup", `${before}, and some of them are gone. ${risk}`];
    default:
      return ["This is a different signed record", `${before} at this address. That signed record is gone, with all you signed in it.`];
  }
}

/** @param {Kept[]} revocations */
function handedIn(revocations) {
  const missing = revocations.filter(({ state }) => state !== "recorded");
  const recorded = revocations.length - missing.length;
  return [
    recorded > 0 && el("p", {}, el("strong", {}, `Handed in again: ${counted(recorded, "revocation")} signed on this device.`)),
    missing.map(({ title, state }) => el("p", {}, el("strong", {}, state === "due" ? "Not yet handed in: " : "Refused: "), title)),
  ];
}

/** @param {Kept[]} due */
function undelivered(due) {
  const titles = due.map(({ title }) => title).join("; ");
  return note("warn", el("strong", {}, "Not taken back yet. "), `The verifier has not confirmed: ${titles}. This page keeps trying while it is open.`);
}

/**
 * What became of a revocation or a stop that could not be delivered at once. It stays until it is dismissed.
 * @param {Kept} kept
 */
function report(kept) {
  const { state, awaited = "", ended, title } = kept;
  const signed = `What you signed on ${dateInWords(awaited)}`;
  const outcome = !ended ? `It is about: ${title}.` : ended.length > 0 ? `It ended: ${ended.join("; ")}.` : `It found nothing left to end: ${title}.`;
  return el(
    "div",
    { class: "report" },
    state === "recorded"
      ? note("info", el("strong", {}, `${signed} is now in effect. `), outcome)
      : note("warn", el("strong", {}, `${signed} was refused. `), `It is not in effect: ${title}. Sign in, and take it back again.`),
    button("Got it", () => dismissReport(kept), { style: "quiet" }),
  );
}
