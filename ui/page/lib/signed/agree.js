// Holds the verifier's description of a statement to what the statement itself says.

/** @typedef {import("../types.js").Shown} Shown */

/** @param {unknown} holds @param {string} what @returns {asserts holds} */
export function agree(holds, what) {
  if (!holds) throw new Error(`what it shows of ${what} is not what you would sign`);
}

/** @param {Shown} shown @param {string} label */
export function factOf({ facts }, label) {
  const found = facts.filter((fact) => fact.label === label);
  return found.length === 1 ? found[0].value : undefined;
}

/** @param {Shown} shown @param {string} what @param {Record<string, string>} wanted By label. */
export function agreeOnFacts(shown, what, wanted) {
  agree(Object.entries(wanted).every(([label, value]) => factOf(shown, label) === value), what);
}

/** @param {Shown} shown @param {string} what @param {...string} names */
export function agreeOnTitle({ title }, what, ...names) {
  agree(names.every((name) => title.includes(name)), what);
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Names a few, and counts the rest. @param {string[]} names */
export function few(names) {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}

/** @param {string} time In RFC 3339. */
export function minute(time) {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
