// The sign-in of a browser that knows no verifier: a new one, or one that has lost its storage.

import { el } from "../lib/dom.js";
import { addressOf } from "../lib/link.js";
import { button } from "../lib/parts.js";
import { findVerifier } from "../lib/passkey.js";
import { showScreen } from "./screens.js";

export function showFindVerifier() {
  async function find() {
    location.replace(addressOf("/", await findVerifier()));
  }
  showScreen({
    symbol: "key",
    tone: "good",
    title: "Find your verifier",
    lines: [
      "This browser does not know your verifier, and your passkey does. So you sign in twice, this once. Signing in approves nothing.",
      ["No passkey yet? Run ", el("code", {}, "assent pair"), " on your computer."],
      ["Lost it? Open the link that ", el("code", {}, "assent status"), " shows, and recover from there."],
    ],
    buttons: button("Sign in", find, { style: "primary" }),
  });
}
