// Finds the characters that a reader would not see, or that would reorder what they do see.

const hidden = String.raw`[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC\u{1D159}]`;

const picture = String.raw`\p{Extended_Pictographic}`;
const arabic = String.raw`\p{sc=Arabic}`;
const virama = String.raw`[\u094D\u09CD\u0A4D\u0ACD\u0B4D\u0BCD\u0C4D\u0CCD\u0D4D\u0DCA]`;
const wide = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]`;
const tags = (/** @type {string} */ name) => String.fromCodePoint(...Array.from(`${name}\x7F`, (letter) => 0xe0000 + letter.charCodeAt(0)));

/** Where such a character is part of ordinary writing. */
const ordinary = [
  String.raw`\u{1F3F4}(?:${["gbeng", "gbsct", "gbwls"].map(tags).join("|")})`,
  String.raw`${picture}[\uFE0F\p{Emoji_Modifier}]?\u200D(?=${picture})`,
  String.raw`${picture}[\uFE0E\uFE0F]`,
  String.raw`[0-9#*]\uFE0F\u20E3`,
  String.raw`${arabic}\p{M}?\u200C(?=${arabic})`,
  String.raw`${virama}[\u200C\u200D]`,
  // Not before a sign such as #, which a shell would read differently after a real space.
  String.raw`\u3000{1,8}(?=${wide})`,
  String.raw`${wide}\u3000(?![\u3000!-/:-@[-\x60{-~])`,
].join("|");

const hiddenInLine = new RegExp(String.raw`${ordinary}|(?![ \t])(${hidden})\1{0,9999}`, "gu");
const hiddenInText = new RegExp(String.raw`${ordinary}|(?![ \t\n]|\r\n)(${hidden})`, "gu");

/**
 * Splits one line into plain text and escapes. A run of one character is one escape with a count.
 * @param {string} line
 * @returns {Generator<string | {escape: string}>}
 */
export function* splitHidden(line) {
  let position = 0;
  for (const match of line.matchAll(hiddenInLine)) {
    if (!match[1]) continue;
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
  let count = 0;
  for (const match of text.matchAll(hiddenInText)) if (match[1]) count++;
  return count;
}
