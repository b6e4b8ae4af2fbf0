// What the witness has to say, above whichever view is open.

import { el, fill, icon } from "../lib/dom.js";
import { button, counted, note } from "../lib/parts.js";
import { region, toast } from "../lib/shell.js";
import { checkLedger, dismissAlarm, memory, witnessEvents } from "../lib/witness.js";

/** @typedef {import("../lib/witness.js").Alarm} Alarm */
/** @typedef {import("../lib/witness.js").Kept} Kept */

export const secondLine =
  "This is a second line of defence: browsers erase what a page stores, and a device knows only what it has seen.";

const retryMillis = 5000;
/** A revocation on its way is not news until it has taken this long. */
const graceMillis = 2000;

export function showAlarms() {
  let drawn = "";
  let wasUndelivered = false;
  function draw() {
    const { alarm, revocations } = memory();
    const due = revocations.filter(({ state }) => state === "due");
    const state = JSON.stringify([alarm, alarm ? revocations.map((each) => each.state) : due.length]);
    if (state === drawn) return;
    drawn = state;
    const allRecorded = revocations.every((each) => each.state === "recorded");
    if (wasUndelivered && allRecorded && !alarm) toast("Delivered.", { next: "What you took back is on record." });
    wasUndelivered = due.length > 0;
    fill(region("alarm"), alarm ? loudly(alarm, revocations) : due.length > 0 && undelivered(due));
    if (alarm) scrollTo(0, 0);
  }
  const isDue = () => memory().revocations.some(({ state }) => state === "due");
  witnessEvents.addEventListener("change", () => (isDue() && !memory().alarm ? setTimeout(draw, graceMillis) : draw()));
  setInterval(() => isDue() && checkLedger(), retryMillis);
  draw();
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
