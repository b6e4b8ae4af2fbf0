// What you read is what you sign: everything shown is reached by digest from the bytes that are signed.

import { fromBase64url, fromText, sha256, toHex, toText } from "./bytes.js";
import { Failure } from "./failure.js";

/** @typedef {import("./bytes.js").Bytes} Bytes */
/** @typedef {import("./types.js").Shown} Shown */

/**
 * One statement that a request offers, checked and ready to sign.
 * @typedef {object} Choice
 * @property {string} label
 * @property {string[]} picks What the owner picks to reach it.
 * @property {Bytes} challenge
 * @property {string} id
 * @property {string} source
 * @property {Shown} shown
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
 * @param {import("./types.js").RequestView} view
 * @returns {Promise<Choice[]>}
 */
export async function checkedChoices(view) {
  try {
    if (!view.options?.length) throw new Error("it offers nothing to sign");
    const attachments = await checkedAttachments(view.attachments ?? {});
    return await Promise.all(view.options.map((option) => readChoice(option, attachments)));
  } catch (error) {
    throw new Failure(
      `This page will not sign it, because ${error instanceof Error ? error.message : error}.`,
      "It was damaged or altered on the way here. Run `assent doctor` on the verifier's machine before you ask again.",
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
 * @param {{label: string, picks?: string[], statement: string}} option
 * @param {Map<string, Bytes>} attachments
 * @returns {Promise<Choice>}
 */
async function readChoice(option, attachments) {
  const bytes = fromBase64url(option.statement);
  const source = toText(bytes);
  const statement = JSON.parse(source);
  /** @param {string} digest */
  const attached = (digest) => {
    const data = attachments.get(digest);
    if (!data) throw new Error("a text that it names is missing");
    return toText(data);
  };
  const shown = readShown(JSON.parse(attached(statement.shown)));
  const reason = statement.reason ? attached(statement.reason) : "";
  const challenge = await challengeFor(bytes);
  return { label: option.label, picks: option.picks ?? [option.label], challenge, id: toHex(challenge), source, shown, reason };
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
