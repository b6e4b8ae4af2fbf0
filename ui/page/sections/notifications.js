// The channels on which the owner is told of requests and changes.

import { actions, api, badge, button, counted, el, field, group, note, openRequest, refresh, row, timeAgo, toast } from "../kit.js";
import { currentEndpoint, pushWorker, subscribe } from "./push.js";

/**
 * @typedef {object} Channel
 * @property {string} name
 * @property {"push" | "ntfy" | "webhook"} type
 * @property {"ok" | "failing" | "gone"} state
 * @property {number} waiting
 * @property {string} [delivered]
 * @property {string} [error]
 * @property {string} [url]
 */

/** @type {import("../lib/types.js").Section} */
export default {
  id: "notifications",
  title: "Notifications",
  summary: "How you hear of requests and changes",
  live: true,
  async render({ person }) {
    /** @type {{channels: Channel[], push_key: string}} */
    const { channels, push_key } = await api("GET", "/v1/channels");
    return [
      await thisDevice(channels, push_key),
      group("Channels", channels.map((channel) => channelRow(channel, person.role === "owner")), { empty: "None yet. Until you add one, you hear of nothing unless you open this page." }),
      person.role === "owner" && ntfyForm(),
      note("info", "A notification can be late or lost, and can never approve anything. The start page is what counts."),
    ];
  },
};

/** @type {import("../lib/types.js").Section} */
export const failedDelivery = {
  id: "failed-delivery",
  title: "Notifications",
  summary: "",
  onStart: true,
  async render() {
    /** @type {{channels: Channel[]}} */
    const { channels } = await api("GET", "/v1/channels");
    const rows = channels.filter(({ error }) => error).map(({ name, error }) => row({ title: name, details: [error], href: "/#notifications" }));
    return rows.length > 0 && group("Notifications are not getting through", rows);
  },
};

/** @param {Channel[]} channels @param {string} pushKey */
async function thisDevice(channels, pushKey) {
  const worker = await pushWorker();
  if (!worker) {
    return note("info", "This browser offers no push here. On an iPhone or iPad, choose Share, then Add to Home Screen, and open the page from there.");
  }
  const endpoint = await currentEndpoint(worker, pushKey, channels.filter(({ state }) => state === "gone").map(({ url }) => url));
  const mine = channels.find(({ url }) => url === endpoint);
  if (mine) return group("This device", [row({ title: "Push is on", details: [`It is the channel “${mine.name}”.`] })]);
  const turnOn = async () => openRequest(await api("POST", "/v1/channels", await subscribe(worker, pushKey)));
  return group("This device", [
    row({ title: "Push is off", details: ["It needs no account, and only this device can read it."], action: button("Turn on", turnOn, { style: "primary" }) }),
  ]);
}

/** @param {Channel} channel @param {boolean} isOwner */
function channelRow({ name, type, state, waiting, delivered, error, url }, isOwner) {
  async function test() {
    const [{ error }] = (await api("POST", "/v1/channels/test", { name })).channels;
    if (error) toast(`${name} failed.`, { next: error, bad: true });
    else if (state === "ok") toast("Sent.");
    else refresh();
  }
  const remove = async () => openRequest(await api("POST", "/v1/channels/remove", { name }));
  return row({
    title: [name, " ", state !== "ok" && badge(state, "bad")],
    details: [
      url ? `${type}, through ${new URL(url).host}` : type,
      error ?? (delivered && ["Delivered ", timeAgo(delivered)]),
      state === "failing" && waiting > 0 && `${counted(waiting, "message")} waiting`,
    ],
    action: [button("Test", test, { about: name }), isOwner && button("Remove", remove, { style: "danger", about: name })],
  });
}

function ntfyForm() {
  const address = field("Topic address", { type: "url", autocapitalize: "none", placeholder: "https://ntfy.example.org/a-long-random-name" });
  const token = field("Access token, if it needs one", { type: "password" });
  async function add() {
    openRequest(await api("POST", "/v1/channels", { type: "ntfy", url: address.input.value.trim(), secret: token.input.value.trim() }));
  }
  return el(
    "section",
    { class: "group" },
    el("div", { class: "group-head" }, el("h2", {}, "Add an ntfy topic")),
    el("div", { class: "card form" }, address.element, token.element, actions(button("Add topic", add))),
  );
}
