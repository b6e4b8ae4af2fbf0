// The page's entry: picks the view for the address, and again when it changes.

import { Failure } from "./lib/failure.js";
import { parseLink } from "./lib/link.js";
import { beginVisit, navigate } from "./lib/shell.js";
import { showAlarms } from "./views/alarm.js";
import { showDecision } from "./views/decision.js";
import { showRecover } from "./views/recover.js";
import { showRequest } from "./views/request.js";
import { showFailure } from "./views/screens.js";
import { showSignIn } from "./views/sign-in.js";
import { showStart } from "./views/start.js";

async function route() {
  const signal = beginVisit();
  try {
    if (location.pathname !== "/") await showRequest(parseLink(location.pathname, location.hash), signal);
    else if (location.hash === "#recover") showRecover();
    else if (location.hash.startsWith("#decision/")) await showDecision(location.hash.slice("#decision/".length), signal);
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
  if (!link || !plainClick || !link.getAttribute("href")?.startsWith("/") || link.download) return;
  event.preventDefault();
  navigate(link.href);
}

addEventListener("click", followOwnLink);
addEventListener("popstate", route);
showAlarms();
route();
