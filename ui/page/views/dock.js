// The bar under the thumb on the signed-in page: its tabs, and "Stop everything".

import { el, fill, icon } from "../lib/dom.js";
import { counted } from "../lib/parts.js";
import { revokeButton } from "../lib/revoke.js";
import { announce } from "../lib/shell.js";

/** @param {boolean} [onStart] */
export function newDock(onStart) {
  const count = el("span", { class: "count", hidden: true });
  const stop = el("div", { class: "part" });
  const tabs = el(
    "nav",
    { class: "tabs", "aria-label": "Sections" },
    el("a", { href: "/", "aria-current": onStart && "page" }, icon("home"), "Start", count),
    el("a", { href: "/#more", "aria-current": !onStart && "page" }, icon("menu"), "More"),
  );
  /** @type {number | undefined} */
  let waiting;
  let signer = "";

  /** @param {import("../lib/types.js").Overview} overview */
  async function update(overview) {
    const now = overview.waiting?.length ?? 0;
    if (waiting !== undefined && waiting !== now) announce(`Now waiting: ${counted(now, "request")}.`);
    waiting = now;
    count.hidden = now === 0;
    fill(count, String(now), el("span", { class: "unseen" }, " waiting"));

    // The button stays the same element while it can, so that no redraw swallows a tap.
    const next = JSON.stringify([overview.person, overview.keys]);
    if (next === signer) return;
    signer = next;
    fill(stop, await revokeButton(overview, { label: "Stop everything", kind: "stop", subjects: [{ type: "ledger" }], title: "Everything, on every machine" }));
  }
  return { element: el("div", { class: "bar" }, tabs, stop), update };
}
