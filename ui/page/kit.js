// What a section builds on, in one import.

export { api } from "./lib/api.js";
export { fromBase64url, fromText, sha256, toBase64url, toHex } from "./lib/bytes.js";
export { el, fill, icon, prose } from "./lib/dom.js";
export { Failure } from "./lib/failure.js";
export { setBehind } from "./lib/freshness.js";
export { actions, badge, button, counted, facts, field, group, note, row, timeField } from "./lib/parts.js";
export { revokeButton } from "./lib/revoke.js";
export { navigate, openRequest, refresh, toast } from "./lib/shell.js";
export { load, save } from "./lib/storage.js";
export { dateInWords, timeAgo, timeLeft } from "./lib/time.js";
export { textBlock } from "./views/block.js";
export { reasonInWords, ruleInWords, whoDidIt } from "./lib/words.js";
