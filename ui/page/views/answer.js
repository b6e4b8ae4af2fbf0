// The screen on which a request is read, and approved or declined.

import { el, fill, icon } from "../lib/dom.js";
import { here } from "../lib/link.js";
import { actions, button, counted, field, note } from "../lib/parts.js";
import { keysHere, sign } from "../lib/passkey.js";
import { region, show } from "../lib/shell.js";
import { timeLeft } from "../lib/time.js";
import { choiceRows } from "./choices.js";
import { moreBelow } from "./more-below.js";
import { nextRequest } from "./outcome.js";
import { pairingLead } from "./pairing.js";
import { showElsewhere, showScreen } from "./screens.js";
import { drawChoice } from "./shown.js";
import { hasSigned, whyNotSigner } from "./signer.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */
/** @typedef {import("../lib/statement.js").Choice} Choice */

/** The verifier takes no more characters with a Decline. */
const maxMessage = "500";

/**
 * @param {RequestView} view
 * @param {Choice[]} choices
 * @param {import("./request.js").Send} send
 * @param {boolean} [insists] They have another passkey than the one that this browser remembers.
 * @returns {void}
 */
export function showAnswerForm(view, choices, send, insists = false) {
  const keys = keysHere(view.keys);
  let selected = choices[view.default ?? 0] ? (view.default ?? 0) : 0;
  const useAnother = keys.length > 0 && button("Use another passkey", () => showAnswerForm(view, choices, send, true), { style: "quiet" });
  if (hasSigned(view) && !insists) return showAwaitingOthers(view, useAnother);
  const obstacle = insists ? "" : whyNotSigner(view);
  if (keys.length === 0) return showNoKeyHere(view, choices[selected]);

  // A recovery has no second screen to compare with.
  const comparesFingerprint = view.pairing && view.kind !== "recovery.start";
  const reading = el("article", { class: "request" });
  /** @param {number} index */
  function select(index) {
    selected = index;
    const lead = [comparesFingerprint && pairingLead(choices[index], view.pairing), obstacle && note("info", obstacle), view.need > 1 && note("info", tally(view))];
    fill(reading, drawChoice(choices[index], lead));
  }
  async function approve() {
    const option = selected;
    const proof = await sign(choices[option].challenge, keys);
    await send("sign", { option, proof, await_use: true });
  }

  select(selected);
  const radios = choices.length > 1 && choiceRows(choices, selected, select);
  const message = field("Message", { maxlength: maxMessage, placeholder: "Optional, sent if you decline", spellcheck: "true" });
  message.element.classList.add("inline");
  show({
    title: choices[selected].shown.title,
    corner: el("p", { class: "pill" }, icon("clock"), timeLeft(view.deadline)),
    main: reading,
    dock: [
      moreBelow(reading),
      radios,
      !view.pairing && !view.onlooker && message.element,
      actions(
        !view.onlooker && button("Decline", () => locked(() => send("decline", { message: message.input.value }))),
        obstacle ? useAnother : button(view.pairing?.step === "prove" ? "Sign and pair" : "Approve", () => locked(approve), { style: "primary" }),
      ),
    ],
  });
}

/**
 * While an answer is on its way, the screen must go on showing what was answered.
 * @param {() => Promise<void>} answer
 */
async function locked(answer) {
  const controls = [...region("dock").querySelectorAll("input, select, .button:not([aria-busy])")];
  controls.forEach((control) => control.setAttribute("disabled", ""));
  try {
    await answer();
  } finally {
    controls.forEach((control) => control.removeAttribute("disabled"));
  }
}

/** @param {RequestView} view */
function tally({ signed_by, need }) {
  const names = signed_by ?? [];
  const needed = `Needs ${counted(need, "person", "people")}.`;
  return names.length === 0 ? `${needed} Nobody has signed yet.` : `${needed} Signed by ${names.join(", ")}; ${need - names.length} to go.`;
}

/** @param {RequestView} view @param {import("../lib/dom.js").Child} useAnother */
function showAwaitingOthers(view, useAnother) {
  showScreen({
    symbol: "clock",
    tone: "good",
    title: "Waiting for others",
    about: view.title,
    lines: ["Your signature is in. Nothing is granted until the rest have signed.", tally(view)],
    extra: [nextRequest(view), useAnother],
  });
}

/** @param {RequestView} view @param {Choice} choice */
function showNoKeyHere(view, choice) {
  const { pairing, keys } = view;
  if (!keys?.length) {
    const lines = ["None of the paired passkeys may sign this request."];
    return showScreen({ symbol: "key", tone: "warn", title: "Not yours to sign", about: view.title, lines });
  }
  const addresses = keys.map(({ origin }) => origin + here().pathname + here().hash);
  if (pairing?.step !== "approve") return showElsewhere("The passkeys that may sign this belong to another address.", addresses);
  showElsewhere(
    "One step is left: a passkey that is already paired must approve the new one.",
    pairing.approve_url ? [pairing.approve_url] : addresses,
    pairingLead(choice, pairing),
  );
}
