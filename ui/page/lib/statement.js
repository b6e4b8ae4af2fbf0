// What you read is what you sign: everything shown is reached by digest from the bytes that are signed,
// and the verifier's description is held to what those bytes say.

import { fromBase64url, fromText, sha256, toHex, toText } from "./bytes.js";
import { Failure } from "./failure.js";
import { agree } from "./signed/agree.js";
import { askedIn, isAsked } from "./signed/asked.js";
import { checkShape, quoted, readJSON, Unknown } from "./signed/json.js";
import { readers } from "./signed/kinds.js";
import { contents } from "./signed/shapes.js";

/** @typedef {import("./bytes.js").Bytes} Bytes */
/** @typedef {import("./types.js").RequestView} RequestView */
/** @typedef {import("./types.js").Shown} Shown */

/**
 * One statement that a request offers, checked and ready to sign.
 * @typedef {object} Choice
 * @property {string} label
 * @property {string[]} picks What the owner picks to reach it.
 * @property {Bytes} challenge
 * @property {string} id
 * @property {string} source
 * @property {string} meaning What it is, in the page's own words.
 * @property {Shown} shown The verifier's description.
 * @property {Shown["blocks"]} whole The signed texts that the description does not draw whole.
 * @property {string} reason The asker's own claim.
 */

const undrawable = "a part of it cannot be displayed";

/**
 * A statement's id, which is also its passkey challenge.
 * @param {Bytes} statement
 */
export function challengeFor(statement) {
  return sha256(fromText("assent-statement-v1\n"), statement);
}

/** @param {string} id */
export function fingerprint(id) {
  return [0, 4, 8].map((start) => id.slice(start, start + 4).toUpperCase()).join("-");
}

/**
 * @param {RequestView} view
 * @returns {Promise<Choice[]>}
 */
export async function checkedChoices(view) {
  try {
    if (!view.options?.length) throw new Error("it offers nothing to sign");
    const attachments = await checkedAttachments(view.attachments ?? {});
    return await Promise.all(view.options.map((option) => readChoice(view, option, attachments)));
  } catch (error) {
    throw new Failure(
      `This page will not sign it, because ${error instanceof Error && error.name === "Error" ? error.message : "a part of it cannot be read"}.`,
      `${error instanceof Unknown ? "The page may be older than the verifier" : "It was damaged or altered, by the verifier or on the way here"}. Run \`assent doctor\` on the verifier's machine before you ask again.`,
      { reason: "altered" },
    );
  }
}

/** @param {Record<string, {salt: string, data: string}>} attachments */
async function checkedAttachments(attachments) {
  /** @type {Map<string, Bytes>} */
  const checked = new Map();
  for (const [digest, attachment] of Object.entries(attachments)) {
    const salt = fromBase64url(attachment.salt);
    const data = fromBase64url(attachment.data ?? "");
    const actual = toHex(await sha256(fromText("assent-attachment-v1\n"), salt, data));
    // A longer salt could swallow the start of the text and leave the digest as it was.
    if (salt.length !== 32 || actual !== digest) throw new Error("a part of it does not match its checksum");
    checked.set(digest, data);
  }
  return checked;
}

/**
 * @param {RequestView} view
 * @param {{label: string, picks?: string[], statement: string}} option
 * @param {Map<string, Bytes>} attachments
 * @returns {Promise<Choice>}
 */
async function readChoice(view, { label, picks = [label], statement: encoded }, attachments) {
  const bytes = fromBase64url(encoded);
  const source = toText(bytes);
  const statement = readJSON(source);
  const read = readerOf(statement);
  const { kind, content } = statement;
  agree(kind === view.kind && statement.ledger === view.ledger && Date.parse(statement.deadline) === Date.parse(view.signed_deadline ?? view.deadline), "the request");
  const asked = askedIn(view.id);
  if (!isAsked(asked, kind, content)) throw new Error("it is not what you asked for on this device");
  /** @param {string} digest */
  const attached = (digest) => {
    const data = attachments.get(digest);
    if (!data) throw new Error("a text that it names is missing");
    return toText(data);
  };
  const shown = readShown(readJSON(attached(statement.shown)));
  const reason = statement.reason ? attached(statement.reason) : "";
  /** @type {Shown["blocks"]} */
  const whole = [];
  const meaning = await read({ statement, content, shown, pick: picks[0], attachments, asked, whole });
  const challenge = await challengeFor(bytes);
  return { label, picks, challenge, id: toHex(challenge), source, shown, reason, meaning, whole };
}

/** Throws unless the page knows the statement's kind, its version and every field. @param {any} statement */
function readerOf(statement) {
  checkShape(statement, "approve.Statement");
  const { kind, version, content } = statement;
  if (!Object.hasOwn(readers, kind)) throw new Unknown(`it is of a kind that this page does not know, ${quoted(kind)}`);
  if (version !== 1) throw new Unknown("it is in a version that this page does not know");
  const read = readers[kind];
  if (!read) throw new Error("it is nothing that a person signs");
  checkShape(content, contents[kind]);
  return read;
}

/**
 * A field that this page cannot draw would be signed unread, so it is refused.
 * @param {any} shown
 * @returns {Shown}
 */
function readShown({ facts, notes, blocks, ...rest }) {
  return {
    ...onlyTexts(rest, ["title"]),
    facts: onlyList(facts).map((fact) => onlyTexts(fact, ["label", "value"])),
    notes: onlyList(notes).map((note) => onlyTexts(note, ["tone", "text"])),
    blocks: onlyList(blocks).map((block) => onlyTexts(block, ["title", "format", "text"])),
  };
}

/** @param {unknown} list @returns {unknown[]} */
function onlyList(list = []) {
  if (!Array.isArray(list)) throw new Error(undrawable);
  return list;
}

/**
 * @template {string} Name
 * @param {any} object
 * @param {Name[]} names
 * @returns {Record<Name, string>}
 */
function onlyTexts(object, names) {
  if (typeof object !== "object") throw new Error(undrawable);
  const texts = Object.fromEntries(names.map((name) => [name, ""]));
  for (const [name, value] of Object.entries(object)) {
    if (!Object.hasOwn(texts, name) || typeof value !== "string") throw new Error(undrawable);
    texts[name] = value;
  }
  return /** @type {Record<Name, string>} */ (texts);
}
