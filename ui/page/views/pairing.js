// The steps that pairing adds to a request: making the passkey, and comparing the fingerprint.

import { el, icon } from "../lib/dom.js";
import { here } from "../lib/link.js";
import { actions, button, field, note } from "../lib/parts.js";
import { create } from "../lib/passkey.js";
import { show } from "../lib/shell.js";
import { fingerprint } from "../lib/statement.js";
import { timeLeft } from "../lib/time.js";
import { showElsewhere } from "./screens.js";

/** @typedef {import("../lib/types.js").Pairing} Pairing */

/**
 * @param {import("../lib/types.js").RequestView} view
 * @param {Pairing} pairing
 * @param {import("./request.js").Send} send
 */
export function showCreateKey(view, pairing, send) {
  if (pairing.origin !== location.origin) {
    return showElsewhere("This pairing is for another address.", [pairing.origin + here().pathname + here().hash]);
  }
  const person = field("Your name", { value: pairing.user_name, maxlength: "64", autocomplete: "name" });
  const device = field("Name of this device", { value: deviceName(), maxlength: "64" });
  /** @type {Awaited<ReturnType<typeof create>> | undefined} */
  let created;
  async function createKey() {
    const name = (pairing.ask_name && person.input.value.trim()) || pairing.user_name || "Owner";
    // If the verifier refuses a name, the next tap sends the same passkey instead of making another.
    created ??= await create(pairing, name);
    await send("key", {
      person_name: pairing.ask_name ? name : undefined,
      key_name: device.input.value.trim() || deviceName(),
      ...created,
    });
  }
  show({
    title: "Pair this device",
    corner: el("p", { class: "pill" }, icon("clock"), timeLeft(view.deadline)),
    main: [
      el("h1", {}, "Pair this device"),
      el("p", { class: "lede" }, "A passkey turns your yes into a signature. You give it with your face, finger or PIN."),
      el("div", { class: "card form" }, pairing.ask_name && person.element, device.element),
      note("info", "Passkeys often sync. If you can, keep this one out of any password manager on the computer where your agents run."),
    ],
    dock: actions(button("Create passkey", createKey, { style: "primary" })),
  });
}

/** @param {import("../lib/statement.js").Choice} choice @param {Pairing | undefined} pairing */
export function pairingLead(choice, pairing) {
  return [
    el(
      "div",
      { class: "card fingerprint" },
      el("p", { class: "detail" }, "Fingerprint"),
      el("p", { class: "digits" }, fingerprint(choice.id)),
      el("p", { class: "detail" }, "Go on only if your terminal, or the other device, shows the same."),
    ),
    pairing?.again &&
      pairing.step === "prove" &&
      note("info", "Another passkey was paired meanwhile, so this has a new fingerprint. The new device opens its link and signs once more."),
  ];
}

function deviceName() {
  const names = { iPhone: "iPhone", iPad: "iPad", Android: "Android phone", Macintosh: "Mac", Windows: "Windows computer" };
  return Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1] ?? "Computer";
}
