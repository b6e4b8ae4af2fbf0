// Draws a long text whole: prose, code with line numbers, or a coloured diff.

import { el, fill, icon, wrapAtSlashes } from "../lib/dom.js";
import { countHidden, spellHidden } from "../lib/hidden.js";
import { counted } from "../lib/parts.js";

/** @typedef {{text: string, kind: "plain" | "add" | "remove" | "meta", gutter: string, crlf: boolean}} Line */

/** A text is drawn in chunks of about this weight: its characters, plus some for each line. */
const chunkWeight = 32_000;
const lineWeight = 64;
/** With more chunks than this, each is styled only as it nears the screen. */
const maxEagerChunks = 8;
/** Browsers cut a page off at some ten million pixels, so a text taller than this opens a part at a time. */
const chunksPerPart = 200;
const charactersPerRow = 40;

/** @param {import("../lib/types.js").Block} block */
export function textBlock({ title, format, text }) {
  const rows = text.replace(/\n$/, "").split("\n");
  const chunks = inChunks(format === "diff" ? diffLines(rows) : numberedLines(rows));
  const draw = chunks.length > maxEagerChunks ? lazyChunk : styledChunk;
  const style = format === "text" || format === "diff" ? format : "code";
  const body = el("div", { class: `lines ${style}` }, inParts(chunks.map(draw)));
  body.style.setProperty("--digits", String(format === "diff" ? 1 : String(rows.length).length));
  body.classList.toggle("single", rows.length === 1 && format !== "diff");
  const hidden = countHidden(text);
  return el(
    "section",
    { class: "card block" },
    el("div", { class: "block-head" }, title && heading(title), size(format, chunks, rows.length)),
    hidden > 0 && el("p", { class: "block-warning" }, icon("warn"), `${counted(hidden, "invisible character")}, shown boxed`),
    text === "" ? el("p", { class: "block-empty" }, "Empty") : body,
  );
}

/**
 * In a path, the file's name stands out from its folder.
 * @param {string} title
 */
function heading(title) {
  const nameStart = title.startsWith("/") ? title.lastIndexOf("/") + 1 : 0;
  const folder = el("span", { class: "folder" }, wrapAtSlashes(title.slice(0, nameStart)));
  return el("h2", {}, folder, el("wbr"), title.slice(nameStart));
}

/** @param {string} format @param {Line[][]} chunks @param {number} lineCount */
function size(format, chunks, lineCount) {
  if (format !== "diff") return lineCount > 1 && el("p", { class: "detail" }, counted(lineCount, "line"));
  /** @param {string} sign */
  const count = (sign) => chunks.reduce((sum, lines) => sum + lines.filter((line) => line.gutter === sign).length, 0);
  return el(
    "p",
    { class: "detail" },
    el("span", { class: "added" }, `+${count("+")}`),
    " ",
    el("span", { class: "removed" }, `−${count("-")}`),
  );
}

/** @param {string} row @param {Line["kind"]} kind @param {string} gutter @returns {Line} */
function line(row, kind, gutter) {
  const crlf = row.endsWith("\r");
  return { text: crlf ? row.slice(0, -1) : row, kind, gutter, crlf };
}

/** @param {string[]} rows */
function* numberedLines(rows) {
  for (const [index, row] of rows.entries()) yield line(row, "plain", String(index + 1));
}

/** @param {string[]} rows */
function* diffLines(rows) {
  // Only the first two rows can be file names: later, "--- x" is the removal of "-- x".
  const header = rows[0].startsWith("--- ") && rows[1]?.startsWith("+++ ") && rows[2]?.startsWith("@@") ? 2 : 0;
  for (const [index, row] of rows.entries()) {
    if (index < header || !/^[-+ ]/.test(row)) yield line(row, "meta", "");
    else if (row[0] === " ") yield line(row.slice(1), "plain", "");
    else yield line(row.slice(1), row[0] === "+" ? "add" : "remove", row[0]);
  }
}

/** @param {Iterable<Line>} lines */
function inChunks(lines) {
  /** @type {Line[][]} */
  const chunks = [];
  let weight = Infinity;
  for (const whole of lines) {
    for (const piece of inPieces(whole)) {
      if (weight >= chunkWeight) {
        chunks.push([]);
        weight = 0;
      }
      chunks[chunks.length - 1].push(piece);
      weight += piece.text.length + lineWeight;
    }
  }
  return chunks;
}

/**
 * Breaks a line too long for one chunk, after a space where it can and never inside a character.
 * @param {Line} whole
 */
function* inPieces(whole) {
  let { text, gutter } = whole;
  while (text.length > chunkWeight) {
    let end = text.lastIndexOf(" ", chunkWeight) + 1;
    if (end < chunkWeight / 2) end = (text.codePointAt(chunkWeight - 1) ?? 0) > 0xffff ? chunkWeight - 1 : chunkWeight;
    yield { ...whole, text: text.slice(0, end), gutter, crlf: false };
    text = text.slice(end);
    gutter = "";
  }
  yield text === whole.text ? whole : { ...whole, text, gutter };
}

/** @param {HTMLElement[]} chunks */
function inParts(chunks) {
  const count = Math.ceil(chunks.length / chunksPerPart);
  if (count === 1) return chunks;
  const name = crypto.randomUUID();
  return Array.from({ length: count }, (_, index) =>
    el(
      "details",
      { name, open: index === 0 },
      el("summary", {}, `Part ${index + 1} of ${count}`),
      chunks.slice(index * chunksPerPart, (index + 1) * chunksPerPart),
    ),
  );
}

/** @param {Line[]} lines */
function styledChunk(lines) {
  return el("div", {}, lines.map(styledLine));
}

/** @param {Line} line */
function styledLine({ text, kind, gutter, crlf }) {
  const changed = kind === "add" ? "ins" : "del";
  return el(
    "div",
    { class: `line ${kind}`, "data-gutter": gutter },
    el(kind === "add" || kind === "remove" ? changed : "span", {}, text, crlf && el("mark", { class: "escape faint" }, "CR")),
  );
}

/**
 * Holds all of its text from the start, so that search and screen readers find it.
 * @param {Line[]} lines
 */
function lazyChunk(lines) {
  const chunk = el("div", { class: "lazy" });
  chunk.textContent = lines.map(({ text, kind, gutter }) => (kind === "plain" ? "" : gutter) + spellHidden(text)).join("\n");
  const rows = lines.reduce((sum, { text }) => sum + Math.max(1, Math.ceil(text.length / charactersPerRow)), 0);
  chunk.style.setProperty("--rows", String(rows));
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      fill(chunk, lines.map(styledLine));
    },
    { rootMargin: "200% 0px" },
  );
  observer.observe(chunk);
  return chunk;
}
