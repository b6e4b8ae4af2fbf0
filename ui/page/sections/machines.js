import { group, row } from "../kit.js";
import { changeButton, loadDevices, personName } from "./authority.js";

/** @type {import("../lib/types.js").Section} */
export default {
  id: "machines",
  title: "Machines",
  summary: "The computers that may ask",
  live: true,
  async render({ person: me }) {
    const isOwner = me.role === "owner";
    const devices = await loadDevices();
    const machines = devices.machines.map(({ id, name, person }) =>
      row({
        title: name,
        details: [`Belongs to ${personName(devices, person)}`, id],
        action: isOwner && changeButton("Revoke", name, { kind: "machine.revoke", target: id }),
      }),
    );
    const verifierKey = row({
      title: "Its signing key",
      details: ["Replace it if it may have leaked. Every machine must then connect again; grants stay."],
      action: changeButton("Replace", "The verifier's key", { kind: "verifier.replace" }),
    });
    return [group("Connected", machines, { empty: "None. Run assent connect on one to add it." }), isOwner && group("The verifier", [verifierKey])];
  },
};
