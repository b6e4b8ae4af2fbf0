// The rows of radio buttons with which the owner picks one of a request's statements.

import { el, fill } from "../lib/dom.js";
import { announce } from "../lib/shell.js";

/** @typedef {import("../lib/statement.js").Choice} Choice */

const rowNames = ["What to sign", "How wide", "Where"];

/**
 * Each choice is a path of picks, such as how long, how wide and where. A row offers
 * what the picks above it leave, and is left out if that is nothing to choose from.
 * @param {Choice[]} choices The narrowest come first.
 * @param {number} selected
 * @param {(index: number) => void} select
 */
export function choiceRows(choices, selected, select) {
  const rows = rowNames.map((name) => el("div", { role: "radiogroup", "aria-label": name }));
  /** @param {string[]} picks @param {number} length */
  const sharing = (picks, length) => choices.filter((choice) => picks.slice(0, length).every((pick, at) => choice.picks[at] === pick));

  /** @param {number} row @param {string} pick */
  function choose(row, pick) {
    const wanted = choices[selected].picks.map((old, at) => (at === row ? pick : old));
    selected = choices.indexOf(sharing(wanted, wanted.length)[0] ?? sharing(wanted, row + 1)[0]);
    select(selected);
    draw(row + 1);
    const { title, facts } = choices[selected].shown;
    announce([title, ...facts.map((fact) => `${fact.label}: ${fact.value}`)].join(". "));
  }

  /** @param {number} from The rows above it stay, and so does the focus. */
  function draw(from) {
    const { picks } = choices[selected];
    for (let row = from; row < rows.length; row++) {
      const offered = [...new Set(sharing(picks, row).map((choice) => choice.picks[row]))];
      const radios = offered.map((pick) =>
        el("label", {}, el("input", { type: "radio", name: row ? `choice-${row}` : "choice", checked: pick === picks[row], onchange: () => choose(row, pick) }), pick),
      );
      const compact = offered.length <= 3 && offered.join("").length <= 42;
      rows[row].className = compact ? "choices compact" : "choices";
      rows[row].hidden = offered.length < 2;
      fill(rows[row], offered.length > 1 && radios);
    }
  }

  draw(0);
  return el("div", { class: "choice-rows" }, rows);
}
