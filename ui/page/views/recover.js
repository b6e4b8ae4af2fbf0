// Getting back in with the paper key: say whose it is, name what is lost, pair, and sign with the paper.

import { api } from "../lib/api.js";
import { el, icon } from "../lib/dom.js";
import { Failure } from "../lib/failure.js";
import { readPaperKey } from "../lib/paper.js";
import { actions, button, note, timeField } from "../lib/parts.js";
import { hasPasskeys } from "../lib/passkey.js";
import { navigate, show } from "../lib/shell.js";
import { rememberAsked } from "../lib/signed/asked.js";
import { dateInWords, timeLeft } from "../lib/time.js";
import { showNoPasskeys } from "./screens.js";
import { drawChoice } from "./shown.js";
import { fetchChallenge } from "./sign-in.js";

/** @typedef {import("../lib/paper.js").PaperKey} PaperKey */
/** @typedef {{person: {name: string}, keys: import("../lib/types.js").NamedKey[], request?: {id: string, url: string}}} Recovering */

/**
 * Held in memory, never in storage, from the start of a recovery until it is signed.
 * @type {PaperKey | undefined}
 */
let held;

/** @param {string} label */
export function paperField(label) {
  const attributes = { rows: "4", autocomplete: "off", autocapitalize: "characters", autocorrect: "off", spellcheck: "false" };
  const input = el("textarea", { class: "paper-input", ...attributes });
  return { input, element: el("label", { class: "field" }, el("span", {}, label), input) };
}

export function showRecover() {
  if (!hasPasskeys()) return showNoPasskeys();
  const paper = paperField("Paper key");
  async function identify() {
    const key = await readPaperKey(paper.input.value);
    showWhatIsLost(key, await ask(key, {}));
  }
  show({
    title: "Recover",
    main: [
      el("h1", {}, "Recover with your paper key"),
      el("p", { class: "lede" }, "It gives you a new passkey after 24 hours. Type it on a device that your agents cannot reach; it stays in this page."),
      el("div", { class: "card form" }, paper.element),
    ],
    dock: actions(el("a", { class: "button", href: "/" }, "Back"), button("Continue", identify, { style: "primary" })),
  });
}

/** @param {PaperKey} key @param {object} body @returns {Promise<Recovering>} */
async function ask(key, body) {
  const { nonce, challenge } = await fetchChallenge();
  return api("POST", "/v1/recoveries", { nonce, proof: await key.prove(challenge), ...body }, { anonymous: true });
}

/** @param {PaperKey} key @param {Recovering} recovering */
function showWhatIsLost(key, { person, keys }) {
  const boxes = keys.map(({ id }) => el("input", { type: "checkbox", value: id }));
  const since = timeField("If stolen: since when? (optional)");
  async function start() {
    const lost = boxes.filter((box) => box.checked).map((box) => box.value);
    const { request } = await ask(key, { start: true, lost, since: since.time() });
    if (!request) throw new Failure("The verifier opened no recovery.", "Try again.");
    held = key;
    rememberAsked(request.id, { kind: "recovery.start", lost, since: since.time() });
    const link = new URL(request.url);
    if (link.origin === location.origin) navigate(link.href);
    else if (/^https?:$/.test(link.protocol)) location.assign(link);
  }
  const rows = keys.map(({ name, handle, added }, index) => {
    const words = [el("p", { class: "row-title" }, name), el("p", { class: "detail" }, `${handle} · added ${dateInWords(added)}`)];
    return el("li", {}, el("label", { class: "row" }, boxes[index], el("div", { class: "row-words" }, words)));
  });
  show({
    title: "Recover",
    main: [
      el("h1", {}, "Which passkeys are lost?"),
      el("p", { class: "lede" }, `This is the paper key of ${person.name}. The passkeys you tick stop granting at once, and are then removed. Any other can cancel the recovery, so tick those you do not know too.`),
      rows.length > 0 && el("ul", { class: "card rows" }, rows),
      el("div", { class: "card form" }, since.element, el("p", { class: "detail" }, "What they granted after that time is cancelled.")),
    ],
    dock: actions(button("Start recovery", start, { style: "primary" })),
  });
}

/**
 * The last step: the paper key signs the statement that the new passkey has signed.
 * @param {import("../lib/types.js").RequestView} view
 * @param {import("../lib/statement.js").Choice} choice
 * @param {import("./request.js").Send} send
 */
export function showPaperStep(view, choice, send) {
  const paper = paperField("Paper key");
  const known = held;
  async function signWithPaper() {
    const key = known ?? (await readPaperKey(paper.input.value));
    await send("sign", { option: 0, proof: await key.prove(choice.challenge) });
    held = undefined;
  }
  const lead = known ? note("info", "One step is left: your paper key signs this.") : el("div", { class: "card form" }, paper.element);
  show({
    title: choice.shown.title,
    corner: el("p", { class: "pill" }, icon("clock"), timeLeft(view.deadline)),
    main: el("article", { class: "request" }, drawChoice(choice, lead)),
    dock: actions(button("Decline", () => send("decline", {})), button("Sign with paper", signWithPaper, { style: "primary" })),
  });
}
