// Draws a long text whole: prose, code with line numbers, or a coloured diff.

import { diffLines, line } from "../lib/diff.js";
import { splitByDirection } from "../lib/direction.js";
import { el, fill, icon, wrapAtSlashes } from "../lib/dom.js";
import { countHidden, spellHidden } from "../lib/hidden.js";
import { counted } from "../lib/parts.js";

/** @typedef {import("../lib/types.js").Block} Block */
/** @typedef {import("../lib/diff.js").Line & {gutter: string}} Line */
/** @typedef {(line: Line) => import("../lib/dom.js").Child} Words */

/** A text is drawn in chunks of about this weight: its characters, plus some for each line. */
const chunkWeight = 32_000;
const lineWeight = 64;
/** With more chunks than this, each is styled only as it nears the screen. */
const maxEagerChunks = 8;
/** Browsers cut a page off at some ten million pixels, so a text taller than this opens a part at a time. */
const chunksPerPart = 200;
const charactersPerRow = 40;

/** @param {Block} block */
export function isFile({ title, format }) {
  return format === "diff" || title.startsWith("/");
}

/** @param {Block} block */
export function textBlock(block) {
  const { title, format, text } = block;
  const rows = text.replace(/\n$/, "").split("\n");
  const lines = (format === "diff" ? diffLines(rows) : rows.map((row, index) => line(row, "plain", index + 1))).map((each) => ({
    ...each,
    gutter: `${each.number ?? ""}${format === "diff" ? signOf(each) : ""}`,
  }));
  const chunks = inChunks(lines);
  const draw = chunks.length > maxEagerChunks ? lazyChunk : styledChunk;
  const style = format === "text" || format === "diff" ? format : "code";
  const isCommand = style === "code" && !isFile(block);
  const body = el("div", { class: `lines ${style}` }, inParts(chunks.map((chunk) => draw(chunk, isCommand ? inStoredOrder : withChanges))));
  body.style.setProperty("--digits", String(lines.reduce((widest, { gutter }) => Math.max(widest, gutter.length), 1)));
  body.classList.toggle("stored-order", isCommand);
  body.classList.toggle("single", rows.length === 1 && format !== "diff");
  const hidden = countHidden(text);
  return el(
    "section",
    { class: "card block" },
    el("div", { class: "block-head" }, title && heading(title), size(format, lines)),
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

/** @param {string} format @param {Line[]} lines */
function size(format, lines) {
  if (format !== "diff") return lines.length > 1 && el("p", { class: "detail" }, counted(lines.length, "line"));
  /** @param {string} sign */
  const count = (sign) => lines.filter((each) => signOf(each) === sign).length;
  return el(
    "p",
    { class: "detail" },
    el("span", { class: "added" }, `+${count("+")}`),
    " ",
    el("span", { class: "removed" }, `−${count("-")}`),
  );
}

/** @param {Pick<Line, "kind">} line */
function signOf({ kind }) {
  if (kind === "add") return "+";
  return kind === "remove" ? "-" : " ";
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

/** @param {Line[]} lines @param {Words} words */
function styledChunk(lines, words) {
  return el("div", {}, styledLines(lines, words));
}

/** @param {Line[]} lines @param {Words} words */
function styledLines(lines, words) {
  return lines.map((each) => {
    const { kind, gutter, crlf } = each;
    const changed = kind === "add" ? "ins" : "del";
    return el(
      "div",
      { class: `line ${kind}`, "data-gutter": gutter },
      el(kind === "add" || kind === "remove" ? changed : "span", {}, words(each), crlf && el("mark", { class: "escape faint" }, "CR")),
    );
  });
}

/** @type {Words} */
function withChanges({ text, runs = [text] }) {
  return runs.map((run, turn) => (turn % 2 === 1 ? el("span", { class: "changed" }, run) : run));
}

/** @type {Words} */
function inStoredOrder({ text }) {
  return splitByDirection(text).map((part) => (part.fromRight ? el("bdi", { dir: "rtl" }, part.text) : part.text));
}

/**
 * Holds all of its text from the start, so that search and screen readers find it.
 * @param {Line[]} lines
 * @param {Words} words
 */
function lazyChunk(lines, words) {
  const chunk = el("div", { class: "lazy" });
  chunk.textContent = lines.map((each) => signOf(each).trim() + spellHidden(each.text)).join("\n");
  const rows = lines.reduce((sum, { text }) => sum + Math.max(1, Math.ceil(text.length / charactersPerRow)), 0);
  chunk.style.setProperty("--rows", String(rows));
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      fill(chunk, styledLines(lines, words));
    },
    { rootMargin: "200% 0px" },
  );
  observer.observe(chunk);
  return chunk;
}
