// The signed-in page's sections, in the order they appear.

/** @type {import("./lib/types.js").Section[]} */
export const sections = [];
