// One decision, at its own address and kept current.

import { api } from "../lib/api.js";
import { el, fill, icon, prose } from "../lib/dom.js";
import { Failure } from "../lib/failure.js";
import { untilAnswered } from "../lib/retry.js";
import { region, show } from "../lib/shell.js";
import { fingerUp, keepFocus } from "../lib/steady.js";
import { drawTrace, nameOf, questionOf } from "../sections/decision-trace.js";
import { decisionForms } from "./decision-forms.js";

/** @typedef {import("../sections/decision-trace.js").Decision} Decision */

/** @param {string} id @param {AbortSignal} signal */
export async function showDecision(id, signal) {
  if (!/^[0-9a-f]{4,64}$/i.test(id)) throw new Failure("This link is damaged.", "Look for the decision under More, Decisions.");
  /** @returns {Promise<Decision>} */
  const load = () => api("GET", `/v1/decisions/${id}`, undefined, { signal });
  let decision = await load();
  show({ title: questionOf(decision), main: draw(decision) });

  const warn = () => fill(region("corner"), el("p", { class: "pill warn", role: "alert" }, "Offline: may be out of date"));
  for (let seen = -1; decision.result === "open"; ) {
    const { revision } = await untilAnswered((again) => api("GET", `/v1/changes?after=${again ? -1 : seen}`, undefined, { signal }), signal, warn);
    const current = revision === seen ? decision : await untilAnswered(load, signal, warn);
    fill(region("corner"));
    await fingerUp();
    signal.throwIfAborted();
    if (JSON.stringify(current) !== JSON.stringify(decision)) keepFocus(() => fill(region("main"), draw(current)));
    [seen, decision] = [revision, current];
  }
}

/** @param {Decision} decision */
function draw(decision) {
  const question = questionOf(decision);
  return [
    el("a", { class: "back", href: "/#decisions", "data-key": "back" }, icon("back"), "All decisions"),
    el(
      "article",
      { class: "request" },
      el("h1", { class: question.length > 80 ? "long" : undefined }, prose(question)),
      el("p", { class: "detail" }, nameOf(decision)),
      drawTrace(decision),
      decisionForms(decision),
    ),
  ];
}
