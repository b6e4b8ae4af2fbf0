// Finds the characters that a reader would not see, or that would reorder what they do see.

const hidden = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC\u{1D159}]`;
const hiddenInLine = new RegExp(String.raw`(?![ \t])(${hidden})\1{0,9999}`, "gu");
const hiddenInText = new RegExp(String.raw`(?![ \t\n]|\r\n)${hidden}`, "gu");

/**
 * Splits one line into plain text and escapes. A run of one character is one escape with a count.
 * @param {string} line
 * @returns {Generator<string | {escape: string}>}
 */
export function* splitHidden(line) {
  let position = 0;
  for (const match of line.matchAll(hiddenInLine)) {
    if (match.index > position) yield line.slice(position, match.index);
    const code = (match[1].codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    const count = match[0].length / match[1].length;
    yield { escape: `\\u{${code}}${count > 1 ? `×${count}` : ""}` };
    position = match.index + match[0].length;
  }
  if (position < line.length) yield line.slice(position);
}

/**
 * For places that take only a string: a title, a label for screen readers.
 * @param {string} line
 */
export function spellHidden(line) {
  return Array.from(splitHidden(line), (part) => (typeof part === "string" ? part : `⟨${part.escape}⟩`)).join("");
}

/**
 * Counts hidden characters, apart from tabs and line ends.
 * @param {string} text
 */
export function countHidden(text) {
  return text.match(hiddenInText)?.length ?? 0;
}
