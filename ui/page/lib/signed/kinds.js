// What each kind of statement is, in the page's own words and from the signed bytes alone.

import { counted } from "../parts.js";
import { agree, agreeOnFacts, baseName, few, minute } from "./agree.js";
import { readCommand, readCommit } from "./commands.js";
import { readFiles, readTeam } from "./files.js";
import { peopleReaders } from "./people.js";

/** @typedef {import("../types.js").Subject} Subject */

/**
 * @typedef {object} Reading
 * @property {{subjects: Subject[], asker: {seat?: string}}} statement
 * @property {any} content It has the shape of its kind.
 * @property {import("../types.js").Shown} shown The verifier's description.
 * @property {string} pick The label of the choice, or of its first row.
 * @property {Map<string, import("../bytes.js").Bytes>} attachments By digest, and checked against it.
 * @property {import("./asked.js").Asked} asked
 * @property {import("../types.js").Block[]} whole A reader adds the signed texts that the description does not draw whole.
 */

/**
 * Returns the words that follow "You sign", or throws if the description disagrees with the statement.
 * @typedef {(reading: Reading) => string | Promise<string>} Reader
 */

/** @type {Record<string, Reader | null>} Null is for what no person is ever asked to sign. */
export const readers = {
  file: readFiles,
  team: readTeam,
  commit: readCommit,
  exec: readCommand,
  ...peopleReaders,
  permit: readPermit,
  renewal: (r) => `a fresh start of the limits of the team in ${place(r)}`,
  release: (r) => `the end of the team in ${place(r)}, and of its checks`,
  "team-create": ({ content }) => `a right for ${content.seat} to create ${counted(content.ceilings.teams, "team")}`,
  pipeline: ({ content }) => `a token for the pipeline ${content.name}, to ask about ${few(content.audiences)}, until ${minute(content.until)}`,
  resume: ({ content }) => `to resume ${counted(content.grants.length, "stopped agreement")}`,
  revoke: ({ statement }) => `to revoke ${subjectsInWords(statement.subjects)}`,
  stop: ({ statement }) => `to stop ${subjectsInWords(statement.subjects)}`,
  "channel.add": (r) => `to send notifications to ${place(r)}, by ${r.content.type}`,
  "channel.remove": (r) => `to end notifications to ${place(r)}`,
  "activity.set": ({ content }) => `to keep activity (${content.detail}) for ${counted(content.keep_seconds / 86_400, "day")}`,
  "activity.prune": () => "to delete the activity log so far",
  audit: () => "an export of the records",
  clock: ({ content }) => `that the verifier's clock was right at ${minute(content.system_time)}`,
  "decision-rules": () => "the rules for every team's decisions",
  "decision-step": (r) => `a step in a decision of the team in ${place(r)}`,
  "memory-accept": (r) => `to accept ${memories(r)}`,
  "memory-remove": (r) => `to remove ${memories(r)}`,
  "decision-open": null,
  "memory-propose": null,
  "recovery.finish": null,
  "team-proposal": null,
  restore: null,
  spend: null,
};

/** @type {Reader} */
function readPermit({ statement: { subjects, asker }, content: { once, seconds = 0 }, shown, pick }) {
  const span = once ? "Once" : seconds === 0 ? "Until revoked" : seconds === 3600 && "One hour";
  agree(span === pick, "how long it lasts");
  if (!once) agreeOnFacts(shown, "how long it lasts", { "For how long": pick });
  const everywhere = subjects[0].name?.startsWith("all-") ? ", in all projects" : "";
  return `to let ${asker.seat} go ahead ${seconds === 3600 && !once ? "for " : ""}${pick.toLowerCase()}${everywhere}`;
}

/** @param {Reading} reading */
function place({ statement }) {
  return baseName(statement.subjects[0].name ?? "");
}

/** @param {Reading} reading */
function memories(reading) {
  return `${counted(reading.content.entries.length, "memory entry", "memory entries")} of the team in ${place(reading)}`;
}

/** @type {[string, (name: string) => string][]} */
const subjectWords = [
  ["ledger", () => "everything"],
  ["machine", () => "everything on one machine"],
  ["file", (name) => name],
  ["team", (name) => `the team in ${name}`],
  ["commit", (name) => name.replace(/^(.*):(.{12})[^:]*$/, "commit $2, for $1")],
  ["command", () => "one run of a command"],
  ["permit", () => "an approved action"],
  ["pipeline", () => "a pipeline's token"],
  ["create", () => "a right to create teams"],
  ["audit", () => "an export of the records"],
];

/** Taking back is never refused for lack of words. @param {Subject[]} subjects */
export function subjectsInWords(subjects) {
  return few(subjects.map(({ type, name = "" }) => new Map(subjectWords).get(type)?.(name) ?? "something that this page does not know"));
}
