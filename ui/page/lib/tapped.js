// On iOS, a tap on a notification may open the start page whatever address the service worker asked for.

import { navigate } from "./shell.js";

/** Asks the worker for a tap that has just happened, now and whenever the page comes into view. */
export function followTaps() {
  if (!("serviceWorker" in navigator)) return;
  const workers = navigator.serviceWorker;
  workers.onmessage = ({ data }) => {
    const { origin, href } = new URL(data.tapped, location.href);
    if (origin === location.origin && href !== location.href) navigate(href);
  };
  const ask = () => document.hidden || workers.controller?.postMessage("tapped?");
  document.addEventListener("visibilitychange", ask);
  ask();
}
