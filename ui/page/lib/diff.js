// Reads a diff into lines to draw. Its bookkeeping becomes line numbers; every other row stays.

import { markChangedWords } from "./diff-words.js";

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {"plain" | "add" | "remove" | "meta" | "gap"} kind A gap is the page's own words.
 * @property {number} [number] In the old text for a removed line, otherwise in the new.
 * @property {boolean} [crlf]
 * @property {string[]} [runs] The text again, in parts that stay and that change, by turns.
 */

const hunkStart = /^@@ -(\d{1,9})(,\d+)? \+(\d{1,9})(,\d+)? @@$/;

/** @param {string} row @param {Line["kind"]} kind @param {number} [number] @returns {Line} */
export function line(row, kind, number) {
  const crlf = row.endsWith("\r");
  return { text: crlf ? row.slice(0, -1) : row, kind, number, crlf };
}

/** @param {string[]} rows */
export function diffLines(rows) {
  const lines = unifiedLines(rows) ?? rows.map(patchLine);
  markChangedWords(lines);
  return lines;
}

/** Null unless it is the verifier's own kind of diff, which has line numbers. @param {string[]} rows */
export function unifiedLines(rows) {
  // Only the first two rows can be the header: later, "--- before" is the removal of "-- before".
  const unified = rows[0] === "--- before" && rows[1] === "+++ after" && hunkStart.test(rows[2] ?? "");
  return unified ? [...numbered(rows.slice(2))] : null;
}

/** @param {string[]} rows */
function* numbered(rows) {
  let before = 1;
  let after = 1;
  for (const row of rows) {
    const hunk = hunkStart.exec(row);
    if (hunk) {
      const start = firstLine(hunk[3], hunk[4]);
      const skipped = start - after;
      if (skipped > 0) yield line(`${skipped.toLocaleString("en")} unchanged ${skipped === 1 ? "line" : "lines"}`, "gap");
      [before, after] = [firstLine(hunk[1], hunk[2]), start];
      continue;
    }
    const marked = markedLine(row);
    if (marked.kind !== "meta") marked.number = marked.kind === "remove" ? before : after;
    if (marked.kind === "plain" || marked.kind === "remove") before++;
    if (marked.kind === "plain" || marked.kind === "add") after++;
    yield marked;
  }
}

/** An empty span is named by the line before it. @param {string} start @param {string | undefined} count */
function firstLine(start, count) {
  return Number(start) + (count === ",0" ? 1 : 0);
}

/** An agent's own patch has no numbers: "@@" moves on, perhaps to a line that it quotes. @param {string} row */
function patchLine(row) {
  if (row === "@@") return line("Further down", "gap");
  return row.startsWith("@@ ") ? line(`After the line: ${row.slice(3)}`, "gap") : markedLine(row);
}

/** @param {string} row */
function markedLine(row) {
  if (row[0] === " ") return line(row.slice(1), "plain");
  if (row[0] === "+") return line(row.slice(1), "add");
  return row[0] === "-" ? line(row.slice(1), "remove") : line(row, "meta");
}
