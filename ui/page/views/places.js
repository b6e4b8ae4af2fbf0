// What each address of the signed-in page shows.

import { setSession } from "../lib/api.js";
import { el, fill, icon } from "../lib/dom.js";
import { button, counted, group, row } from "../lib/parts.js";
import { refresh } from "../lib/shell.js";
import { checkLedger, memory } from "../lib/witness.js";
import { sections } from "../sections.js";
import { secondLine } from "./alarm.js";
import { newHome } from "./home.js";
import { renderSection } from "./section.js";

/** @typedef {import("../lib/types.js").Overview} Overview */
/** @typedef {import("../lib/types.js").Section} Section */

/**
 * All that takes time is done before draw, so that the page changes in one step.
 * @typedef {{draw: () => void, failed?: boolean, urgent?: boolean}} Drawing
 */

/**
 * One visit to an address.
 * @typedef {object} Place
 * @property {string} title
 * @property {HTMLElement[]} parts They stay on the page, and are filled anew.
 * @property {(overview: Overview, offline: boolean) => Promise<Drawing>} prepare
 * @property {boolean} [live] As in a Section.
 * @property {boolean} [follows] As in a Section.
 * @property {boolean} [isStart]
 */

/** @param {string} address What follows the #. @returns {Place} */
export function placeAt(address) {
  if (address === "more") return menuPlace();
  const [id] = address.split(/[/?]/);
  const section = sections.find((each) => each.id === id && !each.onStart);
  return section ? sectionPlace(section) : newHome();
}

/** @param {Section} section @returns {Place} */
function sectionPlace(section) {
  const part = el("div", { class: "part" });
  const back = el("a", { class: "back", href: "/#more", "data-key": "back" }, icon("back"), "More");
  return {
    ...section,
    parts: [back, el("h1", {}, section.title), part],
    async prepare(overview) {
      const { content, failed } = await renderSection(section, overview);
      return { failed, draw: () => fill(part, content) };
    },
  };
}

/** @returns {Place} */
function menuPlace() {
  const part = el("div", { class: "part" });
  return {
    title: "More",
    live: true,
    parts: [el("h1", {}, "More"), part],
    async prepare(overview) {
      await checkLedger();
      return { draw: () => fill(part, menu(overview)) };
    },
  };
}

/** @param {Overview} overview */
function menu({ person, ledger }) {
  const listed = sections.filter((section) => !section.onStart);
  const { head, revocations } = memory(ledger);
  const kept = `Remembers ${counted(head?.size ?? 0, "entry of the signed record", "entries of the signed record")} and ${counted(revocations.length, "revocation")}.`;
  function signOut() {
    setSession(null);
    refresh();
  }
  return [
    el("ul", { class: "card rows" }, listed.map(({ id, title, summary }) => row({ title, details: [summary], href: `/#${id}` }))),
    group("This device", [
      row({ title: person.name, details: [`Signed in as ${person.role}`], action: button("Sign out", signOut, { key: "sign out" }) }),
      row({ title: "Tamper check", details: [`${kept} It warns you if the signed record goes back.`, secondLine] }),
      row({ title: "Id of the signed record", details: [el("span", { class: "mono" }, ledger)] }),
    ]),
  ];
}
