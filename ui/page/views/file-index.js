// Lists a request's files above them, so that none goes unnoticed below a long one.

import { el, wrapAtSlashes } from "../lib/dom.js";
import { counted } from "../lib/parts.js";
import { isFile } from "./block.js";

/**
 * Its rows are buttons, since the address's fragment holds the link's secret.
 * @param {import("../lib/types.js").Block[]} blocks
 * @param {HTMLElement[]} drawn One element for each block.
 */
export function fileIndex(blocks, drawn) {
  const files = blocks.flatMap((block, index) => (isFile(block) ? [{ title: block.title, element: drawn[index] }] : []));
  // A changed file may come twice: as a diff, and in full.
  const count = new Set(files.map(({ title }) => title.replace(/, in full$/, ""))).size;
  if (count < 2) return null;
  const folder = commonFolder(files.map(({ title }) => title));
  const rows = files.map(({ title, element }) => {
    function onclick() {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
      element.scrollIntoView();
    }
    const size = element.querySelector(".block-head .detail")?.cloneNode(true);
    return el("li", {}, el("button", { type: "button", onclick }, el("p", {}, wrapAtSlashes(title.slice(folder.length))), size));
  });
  return el("nav", { class: "card file-index", "aria-label": "Files" }, el("h2", {}, counted(count, "file")), el("ul", { class: "rows" }, rows));
}

/** @param {string[]} titles */
function commonFolder([first, ...others]) {
  let folder = first.startsWith("/") ? first.replace(/[^/]*$/, "") : "";
  while (!others.every((title) => title.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}
