// What is left to do after the first pairing. Only the browser that paired shows it.

import { api, button, group, load, navigate, refresh, row, save } from "../kit.js";
import { loadDevices } from "./authority.js";

const flag = "setting-up";

/** Leads from the first pairing to the start page, where the first agreement arrives. */
export function continueButton() {
  function begin() {
    save(flag, true);
    navigate("/");
  }
  return button("Continue", begin, { style: "primary" });
}

/** @type {import("../lib/types.js").Section} */
export default {
  id: "setup",
  title: "Finish setting up",
  summary: "",
  onStart: true,
  async render({ person }) {
    if (!load(flag)) return null;
    const [{ people }, { channels }] = await Promise.all([loadDevices(), api("GET", "/v1/channels")]);
    const hasPaper = people.some(({ id, paper_key }) => id === person.id && paper_key);
    const rows = [
      ...(hasPaper ? [] : [row({ title: "Make a paper key", details: ["A way back in if your passkey is lost"], href: "/#paper" })]),
      ...(channels.length > 0 ? [] : [row({ title: "Turn on notifications", details: ["Hear of requests wherever you are"], href: "/#notifications" })]),
    ];
    function skip() {
      save(flag, false);
      refresh();
    }
    save(flag, rows.length > 0);
    return rows.length > 0 && group("Finish setting up", rows, { action: button("Skip", skip, { key: "skip" }) });
  },
};
