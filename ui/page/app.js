// The page's entry: picks the view for the address, and again when it changes.

import { Failure } from "./lib/failure.js";
import { addressOf, here, namesAnotherVerifier, parseLink } from "./lib/link.js";
import { beginVisit, navigate } from "./lib/shell.js";
import { followTaps } from "./lib/tapped.js";
import { showAlarms } from "./views/alarm.js";
import { showDecision } from "./views/decision.js";
import { showRecover } from "./views/recover.js";
import { showRequest } from "./views/request.js";
import { showFailure, showScreen } from "./views/screens.js";
import { showSignIn } from "./views/sign-in.js";
import { showStart } from "./views/start.js";

async function route() {
  if (namesAnotherVerifier()) return location.reload();
  const signal = beginVisit();
  const { pathname, hash } = here();
  try {
    if (pathname !== "/") await showRequest(parseLink(pathname, hash), signal);
    else if (hash === "#recover") showRecover();
    else if (hash.startsWith("#decision/")) await showDecision(hash.slice("#decision/".length), signal);
    else await showStart(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Failure && error.status === 401) showSignIn(signal);
    else showFailure(error, signal);
  }
}

/** @param {MouseEvent} event */
function followOwnLink(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  const plainClick = !event.ctrlKey && !event.metaKey && !event.shiftKey;
  if (!link || !plainClick || !link.getAttribute("href")?.startsWith(addressOf("/")) || link.download) return;
  event.preventDefault();
  navigate(link.href);
}

// A static host cannot forbid frames, and a frame's owner could cover what is being signed.
if (top !== self) {
  showScreen({ symbol: "warn", tone: "bad", title: "This page does not work in a frame", lines: ["Open its address in a tab of its own."], buttons: [] });
} else {
  document.querySelector(".brand")?.setAttribute("href", addressOf("/"));
  addEventListener("click", followOwnLink);
  addEventListener("popstate", route);
  showAlarms();
  followTaps();
  route();
}
