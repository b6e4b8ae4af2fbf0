// Agreements to files and teams: each text that is drawn must be the one that is signed.

import { fromText, sha256, toHex, toText } from "../bytes.js";
import { line, unifiedLines } from "../diff.js";
import { counted } from "../parts.js";
import { agree, agreeOnFacts, agreeOnTitle, baseName, factOf, few } from "./agree.js";

/** @typedef {import("../bytes.js").Bytes} Bytes */
/** @typedef {import("../types.js").Block} Block */
/** @typedef {import("./kinds.js").Reading} Reading */
/** @typedef {{path: string, size: number, sha256: string, text?: string}} File */

/** @type {import("./kinds.js").Reader} */
export async function readFiles(reading) {
  /** @type {File[]} */
  const files = reading.content.files;
  const paths = files.map(({ path }) => path);
  const { subjects } = reading.statement;
  agree(paths.length === subjects.length && subjects.every(({ type, name }, at) => type === "file" && name === paths[at]), "the files");
  agreeOnTitle(reading.shown, "the files", few(paths.map(baseName)));
  agreeOnFacts(reading.shown, "the folder", { Where: commonFolder(paths) });
  await checkTexts(reading, files, { decode: toText, mustShow: files.length });
  return `an agreement to ${counted(files.length, "file")}${unread(files)}`;
}

/** @type {import("./kinds.js").Reader} */
export async function readTeam(reading) {
  const { files, policy } = reading.content;
  const [{ type, name: folder = "", base }, ...others] = reading.statement.subjects;
  agree(type === "team" && others.length === 0 && files[0]?.path === `${folder.replace(/\/$/, "")}/assent.yaml`, "the team");
  agreeOnTitle(reading.shown, "the team", policy.team);
  const where = factOf(reading.shown, "Where");
  agree(policy.each_repository ? where?.includes(` ${folder}, `) : where === folder, "the folder");
  // Once a team is agreed, the files that its seats start from are drawn only when they change.
  await checkTexts(reading, files, { decode: teamFileText, mustShow: base ? 1 : files.length });
  const seats = Object.keys(policy.seats);
  const loose = seats.filter((seat) => !policy.seats[seat].contain);
  return [
    `the team ${policy.team}, with ${seats.length === 1 ? "the agent" : "the agents"} ${few(seats)}`,
    policy.each_repository ? ", for many repositories" : "",
    loose.length > 0 ? `; not sandboxed: ${few(loose)}` : "",
    unread(files),
  ].join("");
}

/** @param {File[]} files */
function unread(files) {
  const names = files.filter(({ text }) => !text).map(({ path }) => baseName(path));
  return names.length > 0 ? `; unread: ${few(names)}` : "";
}

/**
 * Adds to the reading the whole text of each file that is not drawn whole.
 * @param {Reading} reading
 * @param {File[]} files
 * @param {{decode: (bytes: Bytes) => string, mustShow: number}} how How the first file is read, and how many must be drawn.
 */
async function checkTexts({ shown, attachments, whole }, files, { decode, mustShow }) {
  const left = new Set(shown.blocks);
  for (const [at, file] of files.entries()) {
    const blocks = [...left].filter(({ title }) => title === file.path || title === `${file.path}, in full`);
    blocks.forEach((block) => left.delete(block));
    agree(blocks.length > 0 || at >= mustShow, "the files");
    if (!file.text) {
      agree(blocks.every(({ format, text }) => format === "code" && text === checksumOf(file)), "a file");
      continue;
    }
    // The verifier leaves out a text that its last block draws whole.
    const drawn = blocks.length > 0 ? textAfter(blocks[blocks.length - 1]) : "";
    const bytes = attachments.get(file.text) ?? fromText(drawn);
    agree(await isFile(bytes, file), "a file");
    const text = at === 0 ? decode(bytes) : toText(bytes);
    agree(blocks.every((block) => (block.format === "diff" ? leadsTo(block.text, text) : block.format === "code" && block.text === text)), "a file");
    if (drawn !== text) whole.push({ title: file.path, format: "code", text });
  }
  agree(left.size === 0, "the files");
}

/** @param {Bytes} bytes @param {File} file */
export async function isFile(bytes, file) {
  return bytes.length === file.size && toHex(await sha256(bytes)) === file.sha256;
}

/** What stands in for a text that is signed unread. @param {File} file */
export function checksumOf(file) {
  return `${file.size} bytes\nSHA-256 ${file.sha256}`;
}

/**
 * Whether every line that a diff draws as kept or added is that line of the text.
 * @param {string} diff @param {string} text
 */
function leadsTo(diff, text) {
  const rows = text.split("\n");
  const lines = unifiedLines(diff.replace(/\n$/, "").split("\n"));
  return lines?.every(({ kind, number = 0, text, crlf }) => {
    if (kind === "meta") return text === "\\ No newline at end of file";
    if (kind === "gap" || kind === "remove") return true;
    const signed = number >= 1 && number <= rows.length && line(rows[number - 1], kind);
    return signed && signed.text === text && signed.crlf === crlf;
  });
}

/** A block's text, or the lines that a diff keeps and adds. @param {Block} block */
function textAfter({ format, text }) {
  if (format !== "diff") return text;
  const rows = text.split("\n").slice(2);
  return rows.map((row, at) => (/^[ +]/.test(row) ? row.slice(1) + (rows[at + 1]?.startsWith("\\") ? "" : "\n") : "")).join("");
}

/** A team file as its parser sees it. @param {Bytes} bytes */
function teamFileText(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()] ?? "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n").replace(/^\uFEFF+/, "");
}

/** @param {string[]} paths */
function commonFolder([first, ...others]) {
  let folder = first.replace(/[^/]*$/, "");
  while (folder.length > 1 && !others.every((path) => path.startsWith(folder))) folder = folder.slice(0, -1).replace(/[^/]*$/, "");
  return folder.slice(0, -1) || "/";
}
