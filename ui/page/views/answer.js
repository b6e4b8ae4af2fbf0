// The screen on which a request is read, and approved or declined.

import { el, fill, icon } from "../lib/dom.js";
import { actions, button, counted, field, note } from "../lib/parts.js";
import { keysHere, sign } from "../lib/passkey.js";
import { show } from "../lib/shell.js";
import { timeLeft } from "../lib/time.js";
import { choiceRows } from "./choices.js";
import { moreBelow } from "./more-below.js";
import { pairingLead } from "./pairing.js";
import { showElsewhere, showScreen } from "./screens.js";
import { drawChoice } from "./shown.js";

/** @typedef {import("../lib/types.js").RequestView} RequestView */
/** @typedef {import("../lib/statement.js").Choice} Choice */

/** The verifier takes no more characters with a Decline. */
const maxMessage = "500";

/**
 * @param {RequestView} view
 * @param {Choice[]} choices
 * @param {import("./request.js").Send} send
 * @param {boolean} signedHere
 */
export function showAnswerForm(view, choices, send, signedHere) {
  const keys = keysHere(view.keys);
  let selected = choices[view.default ?? 0] ? (view.default ?? 0) : 0;
  if (signedHere && !view.pairing) return showAwaitingOthers(view);
  if (keys.length === 0) return showNoKeyHere(view, choices[selected]);

  // A recovery has no second screen to compare with.
  const comparesFingerprint = view.pairing && view.kind !== "recovery.start";
  const reading = el("article", { class: "request" });
  /** @param {number} index */
  function select(index) {
    selected = index;
    const lead = [comparesFingerprint && pairingLead(choices[index], signedHere), view.need > 1 && note("info", tally(view))];
    fill(reading, drawChoice(choices[index], lead));
  }
  async function approve() {
    const option = selected;
    const proof = await sign(choices[option].challenge, keys);
    await send("sign", { option, proof });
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
      !view.pairing && message.element,
      actions(
        button("Decline", () => send("decline", { message: message.input.value })),
        button(view.pairing?.step === "prove" ? "Sign and pair" : "Approve", approve, { style: "primary" }),
      ),
    ],
  });
}

/** @param {RequestView} view */
function tally({ signed_by, need }) {
  const names = signed_by ?? [];
  const needed = `Needs ${counted(need, "person", "people")}.`;
  return names.length === 0 ? `${needed} Nobody has signed yet.` : `${needed} Signed by ${names.join(", ")}; ${need - names.length} to go.`;
}

/** @param {RequestView} view */
function showAwaitingOthers(view) {
  showScreen({
    symbol: "clock",
    tone: "good",
    title: "Waiting for others",
    about: view.title,
    lines: ["Your signature is in. Nothing is granted until the rest have signed.", tally(view)],
  });
}

/** @param {RequestView} view @param {Choice} choice */
function showNoKeyHere(view, choice) {
  const { pairing, keys } = view;
  if (!keys?.length && view.signed_by?.length) return showAwaitingOthers(view);
  if (!keys?.length) {
    const lines = ["None of the paired passkeys may sign this request."];
    return showScreen({ symbol: "key", tone: "warn", title: "Not yours to sign", about: view.title, lines });
  }
  const addresses = keys.map(({ origin }) => origin + location.pathname + location.hash);
  if (pairing?.step !== "approve") return showElsewhere("The passkeys that may sign this belong to another address.", addresses);
  showElsewhere(
    "One step is left: a passkey that is already paired must approve the new one.",
    pairing.approve_url ? [pairing.approve_url] : addresses,
    pairingLead(choice, false),
  );
}
