// Times are told by the verifier's clock, since that is the one that ends a request.

import { el } from "./dom.js";

let skewMillis = 0;

/** @param {string} now */
export function setClock(now) {
  skewMillis = Date.parse(now) - Date.now() || 0;
}

/** @param {string} time */
export function secondsUntil(time) {
  return (Date.parse(time) - Date.now() - skewMillis) / 1000;
}

/** "12 min left", kept current. @param {string} time */
export function timeLeft(time) {
  return el("time", { datetime: time, "data-tells": "left" }, leftInWords(time));
}

/** "12 min ago", kept current. @param {string} time */
export function timeAgo(time) {
  return el("time", { datetime: time, title: dateInWords(time), "data-tells": "ago" }, agoInWords(time));
}

/** @param {string} time */
export function dateInWords(time) {
  // Formats use narrow spaces, which would be drawn as escapes.
  return new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }).replace(/\s/g, " ");
}

/** @param {string} time */
function leftInWords(time) {
  const seconds = secondsUntil(time);
  return seconds > 0 ? `${spanInWords(seconds)} left` : "ended";
}

/** @param {string} time */
function agoInWords(time) {
  const seconds = -secondsUntil(time);
  if (seconds < 60) return "just now";
  return `${spanInWords(seconds)} ago`;
}

/** @param {number} seconds */
function spanInWords(seconds) {
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

setInterval(() => {
  for (const element of document.querySelectorAll("time")) {
    if (!element.dataset.tells) continue;
    const words = (element.dataset.tells === "left" ? leftInWords : agoInWords)(element.dateTime);
    if (element.textContent !== words) element.textContent = words;
  }
}, 1000);
