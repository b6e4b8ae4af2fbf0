// Making a paper key, and the warning while one is being used.

import { actions, button, dateInWords, el, Failure, fill, icon, note, timeLeft } from "../kit.js";
import { newPaperKey, readPaperKey, tidy } from "../lib/paper.js";
import { paperField } from "../views/recover.js";
import { askFor, loadDevices, personName } from "./authority.js";

/** @type {import("../lib/types.js").Section} */
export default {
  id: "paper",
  title: "Paper key",
  summary: "A way back in if your passkey is lost",
  async render({ person }) {
    const exists = (await loadDevices()).people.some(({ id, paper_key }) => id === person.id && paper_key);
    const place = el("div", { class: "stack", tabindex: "-1" });
    fill(
      place,
      el("p", {}, exists ? "You have a paper key." : "You have no paper key yet."),
      el("p", { class: "lede" }, "It can do one thing: replace your passkeys, after 24 hours in which any passkey not named as lost can cancel."),
      note("warn", "Paper outranks a lone phone: whoever holds it can name all your passkeys as lost. Keep it as you would a spare house key."),
      actions(button(exists ? "Make a new paper key" : "Make a paper key", () => make(place), { style: "primary" })),
    );
    return place;
  },
};

/** @param {HTMLElement} place */
async function make(place) {
  const groups = await newPaperKey();
  // Reading it back first finds a browser without Ed25519 before anything is written down.
  const { publicKey } = await readPaperKey(groups.join(""));

  function showKey() {
    fill(
      place,
      el("p", {}, "Write this on paper, row by row. It is shown only now, and never reaches the verifier."),
      el("ol", { class: "card paper" }, groups.map((group) => el("li", {}, group))),
      el("p", { class: "detail" }, "Take no screenshot: photos sync to the computer where your agents run."),
      actions(button("I have written it down", showCheck, { style: "primary" })),
    );
    place.focus();
  }
  function showCheck() {
    const copy = paperField("Type it from your paper");
    function confirm() {
      checkCopy(groups, tidy(copy.input.value));
      return askFor({ kind: "paper.set", paper_key: publicKey });
    }
    fill(
      place,
      el("p", {}, "A wrong copy would fail when you need it, so check it now. Case and spaces do not matter."),
      el("div", { class: "card form" }, copy.element),
      actions(button("Show it again", showKey), button("Continue", confirm, { style: "primary" })),
    );
    copy.input.focus();
  }
  showKey();
}

/** @param {string[]} groups @param {string} copy */
function checkCopy(groups, copy) {
  if (copy === groups.join("")) return;
  const wrong = groups.findIndex((group, index) => !copy.startsWith(group, index * group.length));
  throw new Failure(wrong < 0 ? "There is too much at the end." : `Group ${wrong + 1} does not match.`, "Correct your paper too, if the mistake is there.");
}

/** @type {import("../lib/types.js").Section} */
export const pendingRecoveries = {
  id: "recoveries",
  title: "Recoveries",
  summary: "",
  onStart: true,
  async render() {
    const devices = await loadDevices();
    const keys = devices.people.flatMap((person) => person.keys);
    return devices.recoveries.map(({ id, key, lost, due }) => {
      const replaced = keys.filter((each) => lost?.includes(each.id)).map((each) => each.name);
      const inPlaceOf = replaced.length > 0 && ` in place of ${replaced.join(", ")}`;
      return el(
        "section",
        { class: "alarm" },
        el("h2", {}, icon("warn"), `Someone used the paper key of ${personName(devices, key.person)}`),
        el("p", {}, `On ${dateInWords(due)} (`, timeLeft(due), `), a new passkey, ${key.name}, takes over`, inPlaceOf, "."),
        el("p", {}, "If that was not its owner, cancel now and make a new paper key. A passkey named as lost cannot cancel."),
        button("Cancel recovery", () => askFor({ kind: "recovery.cancel", target: id }), { key: id }),
      );
    });
  },
};
