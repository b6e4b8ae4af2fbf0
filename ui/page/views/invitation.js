// A pairing link that has not been used, as seen by someone who is signed in. Looking at it does not use it up.

import { el, icon } from "../lib/dom.js";
import { actions, button } from "../lib/parts.js";
import { show, toast } from "../lib/shell.js";
import { timeLeft } from "../lib/time.js";
import { backLink, showScreen } from "./screens.js";

/** @param {import("../lib/types.js").RequestView} view @param {import("./request.js").Send} send */
export function showInvitation({ title, invitation, deadline }, send) {
  if (!invitation) return showScreen({ symbol: "clock", title: "Not used yet", about: title, lines: ["This link waits for the device that it was made for."] });
  const { link, code } = invitation;
  const copy = () => navigator.clipboard.writeText(link).then(() => toast("Link copied."));
  // Closing the share sheet is no failure.
  const share = () => navigator.share({ url: link }).catch(() => {});
  show({
    title,
    corner: el("p", { class: "pill" }, icon("clock"), timeLeft(deadline)),
    main: [
      el("h1", {}, title),
      el("p", { class: "lede" }, "Scan this with the other device, or send it the link. It works once. You then compare fingerprints and approve."),
      el(
        "div",
        { class: "card form" },
        qrCode(code),
        el("p", { class: "mono address" }, link),
        actions(button("Copy link", copy), "share" in navigator && button("Share", share)),
      ),
    ],
    dock: actions(backLink(), button("Cancel link", () => send("decline", {}), { style: "danger" })),
  });
}

/** @param {string[]} rows */
function qrCode(rows) {
  const canvas = el("canvas", { class: "qr", role: "img", "aria-label": "QR code of the link" });
  canvas.width = canvas.height = rows.length;
  const pen = canvas.getContext("2d");
  for (const [y, row] of rows.entries()) {
    for (const { index } of row.matchAll(/1/g)) pen?.fillRect(index, y, 1, 1);
  }
  return canvas;
}
