// The start page: what is stopped, what waits, what is in force, and what happened.

import { api } from "../lib/api.js";
import { el, fill, icon, withCode } from "../lib/dom.js";
import { sentence } from "../lib/failure.js";
import { button, counted, note } from "../lib/parts.js";
import { openRequest } from "../lib/shell.js";
import { timeAgo } from "../lib/time.js";
import { whoDidIt } from "../lib/words.js";
import { sections } from "../sections.js";
import { newGrantList } from "./grants.js";
import { historyGroup, waitingList } from "./overview.js";
import { renderSection } from "./section.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {import("../lib/types.js").Overview} Overview */

/** @returns {import("./places.js").Place} */
export function newHome() {
  const top = el("div", { class: "part" });
  const history = el("div", { class: "part" });
  const grants = newGrantList();
  let alarms = "";
  return {
    title: "Start",
    live: true,
    isStart: true,
    parts: [top, grants.element, history],
    async prepare(overview, offline) {
      // Sections ask the verifier, and waiting for each to fail would hold up Revoke.
      const onStart = offline ? [] : sections.filter((section) => section.onStart);
      const [drawGrants, extras] = await Promise.all([
        grants.prepare(overview, offline),
        Promise.all(onStart.map(async (section) => ({ section, ...(await renderSection(section, overview)) }))),
      ]);
      const shown = extras.filter(({ content }) => !isEmpty(content));
      /** @param {"alarm" | "waits" | undefined} urgency */
      const those = (urgency) => shown.filter(({ section }) => section.urgency === urgency).map(({ content }) => content);
      const failed = extras.some((each) => each.failed);
      const needsYou = shown.some((each) => each.section.urgency && !each.failed);
      const before = alarms;
      alarms = JSON.stringify([overview.stopped?.last.id, overview.refusal?.message, those("alarm").length]);
      const title = heading(overview, needsYou, failed || offline);
      function draw() {
        const waiting = [waitingList(overview), those("waits")];
        fill(
          top,
          stopNotice(overview, title ? "h2" : "h1"),
          those("alarm"),
          title && el("h1", { tabindex: "-1", "data-key": "title" }, title),
          refusalNote(overview),
          isEmpty(waiting) && title ? emptySlot() : waiting,
          those(undefined),
        );
        drawGrants();
        fill(history, historyGroup(overview));
      }
      return { draw, failed, urgent: alarms !== before };
    },
  };
}

/** @param {Child} content @returns {boolean} */
function isEmpty(content) {
  return Array.isArray(content) ? content.every(isEmpty) : !content;
}

/**
 * Returns "" where the notice of a stop is heading enough.
 * @param {Overview} overview @param {boolean} needsYou @param {boolean} unsure
 */
function heading({ waiting, stopped }, needsYou, unsure) {
  if (waiting?.length) return `${counted(waiting.length, "request")} waiting`;
  if (needsYou) return "Something needs you";
  if (stopped) return "";
  return unsure ? "No request was waiting" : "Nothing is waiting";
}

/** It is as tall as one request, so that the first to arrive moves nothing. */
function emptySlot() {
  return el("p", { class: "empty slot" }, "Requests appear here as they arrive.");
}

/** @param {Overview} overview */
function refusalNote({ refusal }) {
  return refusal && note("warn", el("strong", {}, "The verifier refuses everything. "), `${sentence(refusal.message)} `, withCode(sentence(refusal.next)));
}

/** @param {Overview} overview @param {"h1" | "h2"} level */
function stopNotice({ stopped, person }, level) {
  if (!stopped) return null;
  const { all, grants, last } = stopped;
  const resume = async () => openRequest(await api("POST", "/v1/resume", {}));
  return el(
    "section",
    { class: "halt" },
    el(level, { tabindex: "-1", "data-key": "halt" }, icon("warn"), all ? "Everything is stopped" : "Some things are stopped"),
    el("p", {}, `${counted(grants, "grant is", "grants are")} on hold. `, person.role === "owner" ? "Resume shows what would come back, before you sign." : "An owner can resume."),
    el("p", { class: "detail" }, `Last: ${last.title}. ${whoDidIt(last.by ?? "", last.how)} · `, timeAgo(last.time)),
    person.role === "owner" && button("Resume", resume, { style: "primary", key: "resume" }),
  );
}
