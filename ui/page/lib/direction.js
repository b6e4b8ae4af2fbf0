// Right-to-left letters in a command: each word reads as written, and the words stay in the order that runs.

const letter = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]`;
const word = String.raw`${letter}(?:${letter}|[\p{M}\u200C\u0640])*`;
const words = new RegExp(`(${word})`, "u");
const phrases = new RegExp(`(${word}(?:[ ,.،]+${word})*)`, "u");
const quoted = /("(?:[^"\\]|\\.)*"|'[^']*'|\\.)/u;

/**
 * Splits a line into what is drawn in stored order and what is read from the right. Between
 * quotes a phrase is one argument, and so is read as a whole.
 * @param {string} line
 * @returns {{text: string, fromRight: boolean}[]}
 */
export function splitByDirection(line) {
  if (!words.test(line)) return [{ text: line, fromRight: false }];
  return line
    .split(quoted)
    .flatMap((part, inQuotes) => part.split(inQuotes % 2 === 1 ? phrases : words).map((text, turn) => ({ text, fromRight: turn % 2 === 1 })));
}
