// Who can sign: each person's passkeys, links for new ones, and the signing rules.

import { actions, api, badge, button, el, Failure, field, fill, group, row, timeAgo, timeField, toast } from "../kit.js";
import { askFor, changeButton, loadDevices, personName } from "./authority.js";

/** @typedef {import("./authority.js").Devices} Devices */

/** @type {import("../lib/types.js").Section} */
export default {
  id: "devices",
  title: "Passkeys and people",
  summary: "Add a device, report one stolen, invite someone",
  async render({ person: me }) {
    const devices = await loadDevices();
    const others = devices.people.filter(({ id }) => id !== me.id);
    return [
      group("Your passkeys", devices.people.filter(({ id }) => id === me.id).flatMap(({ keys }) => keys.map(keyRow))),
      addPasskey(),
      others.map(({ id, name, role, keys }) =>
        group(`${name}, ${role}`, keys.map(keyRow), {
          empty: "No passkey.",
          action: changeButton("Remove", name, { kind: "person.remove", target: id }),
        }),
      ),
      invite(),
      group("Signing rules", devices.rules.map((rule) => ruleRow(devices, rule)), { empty: "None, so one owner is enough for everything." }),
    ];
  },
};

/** @param {import("../lib/types.js").NamedKey} key */
function keyRow({ id, handle, name, origin, added, last_used, synced }) {
  const theft = el("div");
  const element = row({
    title: [name, " ", badge(synced ? "Synced" : "Not synced")],
    details: [`${handle} · ${origin}`, ["Added ", timeAgo(added), last_used && [" · used ", timeAgo(last_used)]]],
    action: [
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

function addPasskey() {
  const place = el("div");
  fill(place, actions(button("Add a passkey", () => offerLink(place, {}, "Open this link on the new device."))));
  return place;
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
  const create = () => offerLink(place, { person: name.input.value, role: role.value }, `Send this link to ${name.input.value.trim()}.`);
  function showForm() {
    const roleField = el("label", { class: "field" }, el("span", {}, "Role"), role);
    fill(place, el("div", { class: "card form" }, name.element, roleField, button("Create link", create, { style: "primary" })));
    name.input.focus();
  }
  fill(place, actions(button("Invite someone", showForm)));
  return place;
}

/** @param {HTMLElement} place @param {object} pairing @param {string} instruction */
async function offerLink(place, pairing, instruction) {
  const { url } = (await api("POST", "/v1/pairings", pairing)).request;
  const copy = () => navigator.clipboard.writeText(url).then(() => toast("Link copied."));
  // Closing the share sheet is no failure.
  const share = () => navigator.share({ url }).catch(() => {});
  const card = el(
    "div",
    { class: "card form", tabindex: "-1" },
    el("p", { class: "row-title" }, instruction),
    el("p", { class: "mono address" }, url),
    el("p", { class: "detail" }, "It works once, within an hour. Once it is used, approve it on your start page, after comparing the fingerprint on both devices."),
    actions(button("Copy link", copy), "share" in navigator && button("Share", share)),
  );
  fill(place, card);
  card.focus();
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
