// Finds the words that differ between removed lines and the added lines that follow them.

/** @typedef {import("./diff.js").Line} Line */

/** One diff compares at most this many pairs of words. Beyond that, lines are only coloured whole. */
const mostComparisons = 4_000_000;
const longestLine = 10_000;
/** With less than this share of their text in common, the lines were rewritten rather than edited. */
const leastInCommon = 0.35;

// Joiners and wide spaces stay with their neighbours, which decide whether they are boxed.
const unspaced = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const atom = String.raw`(?:(?:(?!${unspaced})[\p{L}\p{N}_])+| +|[^])(?:[\p{M}\p{Emoji_Modifier}\u{E0020}-\u{E007F}]|[\u200C\u200D\u3000]+[^]?)*`;
const word = new RegExp(String.raw`\u3000*${atom}`, "gu");

/** Gives edited lines their runs. @param {Line[]} lines */
export function markChangedWords(lines) {
  let budget = mostComparisons;
  for (const [removed, added] of replacements(lines)) {
    if (removed.length * added.length > budget || [...removed, ...added].some(({ text }) => text.length > longestLine)) continue;
    const [before, after] = [removed, added].map((side) => side.map(({ text }) => [...(text.match(word) ?? [])]));
    const [a, b] = [before.flat(), after.flat()];
    if (a.length * b.length > budget) continue;
    budget -= a.length * b.length;
    const [keptBefore, keptAfter] = inCommon(a, b);
    setRuns(removed, before, keptBefore);
    setRuns(added, after, keptAfter);
  }
}

/** @param {Line[]} lines */
function* replacements(lines) {
  const kinds = lines.map(({ kind }) => kind[0]).join("");
  for (const { index, 0: whole, 1: removals, 2: additions } of kinds.matchAll(/(r+)m?(a*)/g)) {
    const end = index + whole.length;
    if (additions) yield [lines.slice(index, index + removals.length), lines.slice(end - additions.length, end)];
  }
}

/** Says of each word whether it is in the longest sequence that both sides have. @param {string[]} a @param {string[]} b */
function inCommon(a, b) {
  const width = b.length + 1;
  const longest = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      longest[at] = a[i] === b[j] ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  const kept = [a.map(() => false), b.map(() => false)];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) kept[0][i++] = kept[1][j++] = true;
    else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1]) i++;
    else j++;
  }
  return kept;
}

/** @param {Line[]} lines @param {string[][]} words Of each line. @param {boolean[]} kept Of all their words, in order. */
function setRuns(lines, words, kept) {
  let at = 0;
  for (const [index, line] of lines.entries()) {
    const runs = [""];
    for (const [position, each] of words[index].entries()) {
      // A lone space between two changes would only break up the mark.
      const bridges = each === " " && runs.length % 2 === 0 && position + 1 < words[index].length && !kept[at + 1];
      const stays = kept[at++] && !bridges;
      if (stays !== (runs.length % 2 === 1)) runs.push("");
      runs[runs.length - 1] += each;
    }
    const staying = runs.reduce((sum, run, turn) => sum + (turn % 2 === 0 ? run.length : 0), 0);
    if (staying >= leastInCommon * line.text.length) line.runs = runs;
  }
}
