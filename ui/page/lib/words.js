// Puts the verifier's codes into everyday words.

const reasons = new Map([
  ["not_listed", "no rule allows it"],
  ["stale", "out of date"],
  ["envelope", "over the team's limits"],
  ["unknown_seat", "unknown seat"],
  ["rolled_back", "the record went back"],
]);

/** @param {string} reason Why something was refused. */
export function reasonInWords(reason) {
  return reasons.get(reason) ?? reason;
}

/** A pattern of choices would bury the sentence, so only its list is named. @param {string} cited */
export function ruleInWords(cited) {
  return cited.replace(/^([^"]*) ".*\{.*$/s, "a rule under $1");
}

/**
 * Only a passkey's signature may read as a person's.
 * @param {string} by
 * @param {string} how
 */
export function whoDidIt(by, how) {
  if (how === "seen") return `Signed with a passkey by ${by}`;
  return `Reported by ${by.replace(/^(A program|Agent|The) /, (start) => start.toLowerCase())}`;
}
