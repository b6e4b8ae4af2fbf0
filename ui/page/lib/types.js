// The shapes that the verifier sends. Bytes are unpadded base64url; ids and digests are hex.

/** @typedef {{epoch: number, size: number, root: string}} Head */
/** @typedef {{id: string, rp_id: string, origin: string}} Key */
/** @typedef {{id: string, handle: string, name: string, origin: string, added: string, last_used?: string, synced: boolean}} NamedKey */
/** @typedef {{type: string, machine?: string, name?: string, base?: string}} Subject */
/** @typedef {{reason?: string, message: string, next?: string}} Refusal */

/**
 * @typedef {object} Proof
 * @property {"passkey"} type
 * @property {string} credential_id
 * @property {string} authenticator_data
 * @property {string} client_data_json
 * @property {string} signature
 */

/**
 * @typedef {object} Pairing
 * @property {"create" | "prove" | "approve"} step
 * @property {string} rp_id
 * @property {string} origin
 * @property {string} challenge
 * @property {string} user_id
 * @property {string} user_name
 * @property {boolean} ask_name
 * @property {string[]} [exclude]
 * @property {string} [approve_url]
 * @property {boolean} [again] The new passkey must sign a second time.
 */

/**
 * @typedef {object} RequestView
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {"pending" | "signed" | "declined" | "expired" | "withdrawn" | "stale"} state
 * @property {string} deadline
 * @property {string} [signed_deadline]
 * @property {string} now
 * @property {string} ledger
 * @property {Refusal} [refusal]
 * @property {number} [default]
 * @property {{label: string, picks?: string[], statement: string}[]} [options]
 * @property {Record<string, {salt: string, data: string}>} [attachments]
 * @property {Key[]} [keys]
 * @property {string[]} [signed_by]
 * @property {number} need
 * @property {Pairing} [pairing]
 * @property {number} progress Rises with every change.
 * @property {Head} head
 * @property {string[]} [signed_keys] Every passkey of those who have signed.
 * @property {Record<string, Refusal>} [barred] Why a passkey would not count.
 * @property {boolean} [onlooker] May not decline.
 * @property {{link: string, code: string[]}} [invitation]
 * @property {Granted} [granted]
 * @property {{id: string, title: string, count: number}} [next]
 */

/**
 * The choice that was signed, and what has become of it.
 * @typedef {object} Granted
 * @property {number} option
 * @property {string} title
 * @property {Shown["facts"] | null} facts
 * @property {string[]} keys The passkeys that signed it.
 * @property {boolean} [used]
 * @property {Refusal} [ended]
 * @property {string} [expires]
 * @property {Subject[]} [subjects]
 * @property {(Key & {person: Overview["person"]})[]} [revokers]
 */

/** @typedef {{title: string, format: string, text: string}} Block */

/**
 * What the owner reads. A statement names it by digest.
 * @typedef {object} Shown
 * @property {string} title
 * @property {{label: string, value: string}[]} facts
 * @property {{tone: string, text: string}[]} notes
 * @property {Block[]} blocks
 */

/** @typedef {{id: string, title: string, asker?: string, deadline: string, signed_by?: string[], need: number}} Waiting */
/** @typedef {{position: number, id: string, kind: string, title: string, time: string, by?: string, how: string}} Entry */

/**
 * @typedef {object} Grant
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {string} [where]
 * @property {Subject[]} subjects
 * @property {string[]} [signed_by]
 * @property {string} time
 * @property {string} [expires]
 * @property {boolean} [stopped]
 * @property {boolean} [once]
 * @property {string} [project]
 */

/**
 * @typedef {object} Overview
 * @property {string} ledger
 * @property {Head} head
 * @property {string} now
 * @property {number | string} revision
 * @property {{id: string, name: string, role: string}} person
 * @property {Key[]} keys
 * @property {Waiting[]} [waiting]
 * @property {Grant[]} [in_force]
 * @property {Refusal} [refusal] Why the verifier refuses everything, if it does.
 * @property {number} [more] How many older grants were left out.
 * @property {Entry[]} [history]
 * @property {{grants: number, all: boolean, last: Entry}} [stopped] What can be resumed, and the newest stop.
 */

/**
 * A part of the signed-in page; sections.js lists them.
 * @typedef {object} Section
 * @property {string} id Its address is /#id.
 * @property {string} title
 * @property {string} summary One line, for the menu.
 * @property {(overview: Overview) => Promise<import("./dom.js").Child>} render
 * @property {boolean} [live] Render again whenever the verifier reports a change.
 * @property {boolean} [follows] It keeps itself current, and tells setBehind when it cannot.
 * @property {"alarm" | "waits"} [urgency] On the start page, what it shows needs the owner. An alarm comes first.
 * @property {boolean} [onStart] Appear on the start page, under what is waiting, instead of in the menu.
 */

export {};
