import { api, setSession } from "../lib/api.js";
import { fromBase64url, fromText, sha256 } from "../lib/bytes.js";
import { el } from "../lib/dom.js";
import { here, relay, verifierKey } from "../lib/link.js";
import { button } from "../lib/parts.js";
import { hasPasskeys, sign } from "../lib/passkey.js";
import { pause, refresh } from "../lib/shell.js";
import { checkLedger } from "../lib/witness.js";
import { showFindVerifier } from "./find-verifier.js";
import { showFailure, showNoPasskeys, showScreen } from "./screens.js";

/** A challenge is fetched ahead of the tap, and replaced well before it lapses. */
const renewMillis = 60_000;

/** @param {AbortSignal} signal */
export async function showSignIn(signal) {
  if (!hasPasskeys()) return showNoPasskeys();
  if (relay && !verifierKey) return showFindVerifier();
  // Through a relay this would cost a message, and signing in brings the check along.
  if (!relay) checkLedger();
  let ready = await fetchChallenge(signal).catch((error) => void showFailure(error, signal));
  if (!ready || signal.aborted) return;

  const renew = async () => void (ready = await fetchChallenge(signal).catch(() => ready));
  async function signIn() {
    if (!ready) return;
    const { nonce, challenge } = ready;
    const proof = await sign(challenge, []);
    const session = await api("POST", "/v1/sessions", { nonce, proof }, { anonymous: true }).catch(async (error) => {
      await renew();
      throw error;
    });
    setSession(session.token);
    refresh();
  }

  const forRequest = here().pathname !== "/";
  showScreen({
    symbol: "key",
    tone: "good",
    title: forRequest ? "Sign in to read this request" : "Your agents, your say",
    lines: [
      forRequest ? "Signing in approves nothing." : "See what is waiting and what is in force. Signing in approves nothing.",
      !forRequest && ["No passkey yet? Run ", el("code", {}, "assent pair"), " on your computer."],
    ],
    extra: el("a", { class: "button quiet", href: "/#recover" }, "Lost your passkey?"),
    buttons: button("Sign in", signIn, { style: "primary" }),
  });
  while (!signal.aborted) {
    await pause(renewMillis, signal);
    if (!document.hidden) await renew();
  }
}

/**
 * The page adds the prefix itself, so no answer from the verifier can make a sign-in sign a statement.
 * @param {AbortSignal} [signal]
 */
export async function fetchChallenge(signal) {
  const { nonce } = await api("POST", "/v1/sessions/challenge", {}, { anonymous: true, signal });
  return { nonce, challenge: await sha256(fromText("assent-sign-in-v1\n"), fromBase64url(nonce)) };
}
