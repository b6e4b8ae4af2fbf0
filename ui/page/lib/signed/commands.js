// A command to run once, and a commit to release.

import { fromText, sha256, toHex, toText } from "../bytes.js";
import { agree, agreeOnFacts, agreeOnTitle, baseName, few } from "./agree.js";
import { checksumOf, isFile } from "./files.js";
import { checkShape, readJSON } from "./json.js";

/** @typedef {import("./files.js").File} File */
/** @typedef {{args: string[], folder: string, program: File, files?: File[], binds?: {label: string, value: string}[]}} Command */

/** Starts what stands in a secret's place. A text with one cannot be compared with its checksum. */
const secretMark = "[hidden-secret-";

/** @type {import("./kinds.js").Reader} */
export async function readCommand({ content, shown, attachments }) {
  const bytes = attachments.get(content.command);
  agree(bytes, "the command");
  /** @type {Command} */
  const command = readJSON(toText(bytes));
  checkShape(command, "api.Command");
  const { args, folder, program, files = [], binds = [] } = command;
  agreeOnFacts(shown, "the command", { Where: folder, Program: program.path });
  agree(shown.blocks.every(({ format }) => format === "code"), "the command");

  const [line, ...blocks] = shown.blocks;
  agree(line?.text === args.map(quote).join(" "), "the command");
  agree(isTitleOf(shown.title, line.text, command), "the command");
  for (const { label, value } of binds) {
    const block = blocks.shift();
    agree(block?.title.endsWith(label) && block.text === value, "the command");
  }
  const unchecked = [];
  for (const file of blocks.length > files.length ? [program, ...files] : files) {
    const block = blocks.shift();
    agree(block?.title === file.path || block?.title.startsWith(`${file.path}, `), "a file");
    if (block?.text === checksumOf(file) || (await isFile(fromText(block?.text ?? ""), file))) continue;
    agree(block?.text.includes(secretMark), "a file");
    unchecked.push(baseName(file.path));
  }
  agree(blocks.length === 0, "the files");
  const caveat = unchecked.length > 0 ? `; parts of ${few(unchecked)} are hidden, so this page cannot check that text` : "";
  return `one run of ${baseName(program.path)}${caveat}`;
}

/**
 * A title ends with the command, perhaps with its secrets left out, or names the program and counts the arguments.
 * @param {string} title @param {string} line @param {Command} command
 */
function isTitleOf(title, line, { program, args }) {
  const words = title.slice(title.indexOf(" ") + 1);
  const parts = words.split("[redacted]");
  if (parts.length > 1) return line.startsWith(parts[0]) && parts.every((part) => line.includes(part));
  return words === line || words.startsWith(`${baseName(program.path)} with ${args.length - 1} `);
}

/** @param {string} word */
function quote(word) {
  return /^[\w+=./:,@%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @type {import("./kinds.js").Reader} */
export async function readCommit({ content: { commit, audience }, shown }) {
  agreeOnTitle(shown, "the commit", commit.slice(0, 12), audience);
  agreeOnFacts(shown, "the commit", { Commit: commit, Where: audience });
  const [message, headers] = ["Its message", "Its parents and author"].map((title) => shown.blocks.filter((block) => block.title === title));
  if (message.length + headers.length > 0) {
    agree(message.length === 1 && headers.length === 1, "the commit");
    const object = headers[0].text.endsWith("\n") && !message[0].text ? headers[0].text : `${headers[0].text}\n\n${message[0].text}`;
    agree((await commitID(object, commit.length)) === commit, "the commit");
  }
  return `commit ${commit.slice(0, 12)}, for ${audience}`;
}

/** @param {string} object @param {number} digits Git's ids have 40, or 64 in a SHA-256 repository. */
async function commitID(object, digits) {
  const bytes = fromText(`commit ${fromText(object).length}\0${object}`);
  return toHex(digits === 40 ? new Uint8Array(await crypto.subtle.digest("SHA-1", bytes)) : await sha256(bytes));
}
