// Who can sign: each person's passkeys, links for new ones, and the signing rules.

import { actions, api, badge, button, el, Failure, field, fill, group, openRequest, row, timeAgo, timeField } from "../kit.js";
import { askFor, changeButton, loadDevices, personName } from "./authority.js";

/** @typedef {import("./authority.js").Devices} Devices */

/** @type {import("../lib/types.js").Section} */
export default {
  id: "devices",
  title: "Passkeys and people",
  summary: "Add a device, report one stolen, invite someone",
  live: true,
  async render({ person: me }) {
    const devices = await loadDevices();
    const others = devices.people.filter(({ id }) => id !== me.id);
    const isOwner = me.role === "owner";
    return [
      group("Your passkeys", devices.people.filter(({ id }) => id === me.id).flatMap(({ keys }) => keys.map((key) => keyRow(key, true)))),
      actions(button("Add a passkey", () => offerLink({}))),
      others.map(({ id, name, role, keys }) =>
        group(`${name}, ${role}`, keys.map((key) => keyRow(key, isOwner)), {
          empty: "No passkey.",
          action: isOwner && changeButton("Remove", name, { kind: "person.remove", target: id }),
        }),
      ),
      isOwner && invite(),
      group("Signing rules", devices.rules.map((rule) => ruleRow(devices, rule)), { empty: "None, so one owner is enough for everything." }),
    ];
  },
};

/** @param {import("../lib/types.js").NamedKey} key @param {boolean} mayChange */
function keyRow({ id, handle, name, origin, added, last_used, synced }, mayChange) {
  const theft = el("div");
  const element = row({
    title: [name, " ", badge(synced ? "Synced" : "Not synced")],
    details: [`${handle} · ${origin}`, ["Added ", timeAgo(added), last_used && [" · used ", timeAgo(last_used)]]],
    action: mayChange && [
      changeButton("Retire", name, { kind: "key.retire", target: id }),
      button("Report stolen", () => showTheftForm(theft, id), { style: "danger", about: name }),
    ],
  });
  element.append(theft);
  return element;
}

/** @param {HTMLElement} place @param {string} target */
function showTheftForm(place, target) {
  const since = timeField("When was it last safely yours?");
  function report() {
    if (!since.time()) throw new Failure("Choose a time.", "If you are unsure, choose an earlier one.");
    return askFor({ kind: "key.stolen", target, since: since.time() });
  }
  const effect = "What it granted after that time is cancelled, with the people, passkeys and machines it admitted. You read the list before you sign. Its revocations stay.";
  fill(place, el("div", { class: "form" }, since.element, el("p", { class: "detail" }, effect), button("Continue", report, { style: "primary" })));
  since.input.focus();
}

function invite() {
  const place = el("div");
  const name = field("Name", { maxlength: "64" });
  const role = el(
    "select",
    {},
    el("option", { value: "approver" }, "Approver: signs under a rule"),
    el("option", { value: "owner" }, "Owner: grants and revokes alone"),
  );
  const create = () => offerLink({ person: name.input.value, role: role.value });
  function showForm() {
    const roleField = el("label", { class: "field" }, el("span", {}, "Role"), role);
    fill(place, el("div", { class: "card form" }, name.element, roleField, button("Create link", create, { style: "primary" })));
    name.input.focus();
  }
  fill(place, actions(button("Invite someone", showForm)));
  return place;
}

/** @param {object} pairing */
async function offerLink(pairing) {
  openRequest((await api("POST", "/v1/pairings", pairing)).request);
}

/** @param {Devices} devices @param {Devices["rules"][number]} rule */
function ruleRow(devices, { name, need, people, covers, asker_counts }) {
  return row({
    title: name,
    details: [
      `${need} of ${people.map((id) => personName(devices, id)).join(", ")}; whoever asks ${asker_counts ? "counts" : "does not count"}`,
      Boolean(covers?.length) && `Covers ${covers?.join(", ")}`,
    ],
  });
}
