// The Wi-Fi card. Most changes take this phone off the table's network, so each is explained before it is made.

import { get, onSubmit, post, Refusal } from "../api.js";
import { fill, html, whenChanged } from "../dom.js";
import { toggle } from "../parts/fields.js";
import say from "../phrases.js";

const PATH = "/api/staff/wifi";
const POLL_MS = 1000;
const LOST_MS = 4000;
const BARS = 4;
const KINDS = { wpa2: "WPA2", wpa3: "WPA3", open: say.wifi_open };

const status = html("div", { class: "wifi-status", role: "status" });
const lost = html("p", { class: "wifi-setback", role: "alert", hidden: true }, say.wifi_lost);
const lists = html("div", { class: "wifi-lists" });
const question = html("div", { hidden: true });
let state;
let isPolling = false;

const hasPassword = (security) => security === "wpa2" || security === "wpa3";
const button = (label, click, more = {}) => html("button", { type: "button", click, ...more }, label);
const named = (name) => html("b", { class: "wifi-name", translate: "no" }, name);
const hex = (text) => [...new TextEncoder().encode(text)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

function closeQuestion() {
  fill(question).hidden = true;
  lists.hidden = false;
}

async function send(deed, body) {
  show(await post(`${PATH}/${deed}`, body));
  closeQuestion();
}

/** Takes the place of the lists until it is answered. Without `act` it only explains. */
function ask({ title, fields = [], warning, dropsPhones = true, label = say.wifi_go_on, act }) {
  const confirm = act && html("button", { class: "primary" }, label);
  const form = html(
    "form",
    { class: "wifi-question" },
    named(title),
    fields,
    html("p", {}, warning),
    act && dropsPhones && state.playing && html("p", { class: "wifi-setback" }, say.wifi_game_is_on),
    html("div", { class: "actions" }, confirm, button(say.wifi_cancel, closeQuestion)),
  );
  onSubmit(form, async () => {
    confirm.disabled = true;
    await act().finally(() => (confirm.disabled = false));
  });
  fill(question, form).hidden = false;
  lists.hidden = true;
  form.querySelector("input, button").focus();
}

function typed(label, attributes) {
  const asTyped = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
  const input = html("input", { required: true, ...asTyped, ...attributes });
  return [input, html("label", { class: "stacked" }, label, input)];
}

function passwordField() {
  const [input, label] = typed(say.wifi_password, { type: "password", name: "password" });
  const change = (event) => (input.type = event.target.checked ? "text" : "password");
  return [input, html("div", {}, label, toggle(say.wifi_show_password, { change }))];
}

function askToJoin(title, fields, body) {
  ask({ title, fields, warning: say.wifi_before_joining, label: say.wifi_join, act: () => send("join", body()) });
}

function pick({ ssid, name, security, unsupported }) {
  if (unsupported) return ask({ title: name, warning: unsupported });
  const [password, field] = passwordField();
  askToJoin(name, hasPassword(security) ? [field] : [], () => ({ ssid, security, password: password.value }));
}

function pickHidden() {
  const [name, nameField] = typed(say.wifi_name, { type: "text", name: "name", maxlength: 32 });
  const [password, field] = passwordField();
  const change = () => (field.hidden = password.disabled = !hasPassword(kind.value));
  const options = Object.entries(KINDS).map(([value, label]) => html("option", { value }, label));
  const kind = html("select", { name: "security", change }, options);
  const fields = [nameField, html("label", { class: "stacked" }, say.wifi_security, kind), field];
  askToJoin(say.wifi_other, fields, () => ({ ssid: hex(name.value), security: kind.value, password: password.value }));
}

function forget({ ssid, name, in_use: inUse }) {
  const warning = inUse ? `${say.wifi_before_forgetting} ${say.wifi_before_leaving}` : say.wifi_before_forgetting;
  ask({ title: name, warning, dropsPhones: inUse, label: say.wifi_forget, act: () => send("forget", { ssid }) });
}

async function lookAgain() {
  if (state.link !== "own") return send("scan");
  ask({ title: say.wifi_look, warning: say.wifi_before_looking, act: () => send("scan") });
}

async function switchOwn(event) {
  event.preventDefault(); // The switch shows what the table has, not what was wished for.
  const keep = !state.keeps_own;
  const act = () => send("own", { keep });
  const moves = keep ? state.link !== "own" : state.known.length > 0;
  if (!moves) return act();
  ask({ title: keep ? say.wifi_keep_own : say.wifi_known, warning: say.wifi_before_leaving, act });
}

function knownRow(network) {
  const join = () => askToJoin(network.name, [], () => ({ ssid: network.ssid }));
  const buttons = [
    !network.in_use && button(say.wifi_join, join, { class: "quiet" }),
    button(say.wifi_forget, () => forget(network), { class: "quiet" }),
  ];
  return html("li", {}, named(network.name), html("div", { class: "actions" }, buttons));
}

function nearbyRow(network) {
  const bars = Math.max(1, Math.ceil((network.strength * BARS) / 100));
  const label = `${say.wifi_signal} ${bars}/${BARS}`;
  const marks = Array.from({ length: BARS }, (_, index) => html("i", { class: index < bars && "lit" }));
  const signal = html("span", { class: "wifi-signal", role: "img", "aria-label": label }, marks);
  const isOpen = !network.unsupported && !hasPassword(network.security);
  const parts = [signal, named(network.name), isOpen && html("small", {}, say.wifi_open)];
  return html("li", {}, button(parts, () => pick(network), { class: network.unsupported && "unsupported" }));
}

const drawStatus = whenChanged(({ link, text, name, own_password: password, addresses, setback, remark }) => {
  status.dataset.link = link;
  fill(
    status,
    setback && html("p", { class: "wifi-setback" }, named(setback.name), setback.why),
    html("p", {}, text),
    name && named(name),
    password && html("p", {}, `${say.wifi_password}: `, html("code", {}, password)),
    addresses.length > 0 && html("p", { class: "note" }, addresses.join(", ")),
    remark && html("p", { class: "note" }, remark),
  );
});

const drawLists = whenChanged((usable, busy, known, nearby, keepsOwn) => {
  const none = html("p", {}, busy ? say.wifi_looking : say.wifi_none_nearby);
  const controls = [
    known.length > 0 && html("h3", {}, say.wifi_known),
    known.length > 0 && html("ul", { class: "wifi-known" }, known.map(knownRow)),
    html("h3", {}, say.wifi_nearby),
    nearby.length ? html("ul", { class: "wifi-nearby" }, nearby.map(nearbyRow)) : none,
    html(
      "div",
      { class: "actions" },
      button(say.wifi_look, lookAgain, { id: "wifi-look" }),
      button(say.wifi_other, pickHidden, { id: "wifi-hidden" }),
    ),
    toggle(say.wifi_keep_own, { id: "wifi-keep-own", checked: keepsOwn, click: switchOwn }),
    html("p", { class: "note" }, say.wifi_keep_own_help),
  ];
  fill(lists, usable && html("fieldset", { disabled: busy, "aria-busy": String(busy) }, controls));
});

function show(latest) {
  state = latest;
  lost.hidden = true;
  const { link, text, name, own_password, addresses, setback, remark } = state;
  drawStatus({ link, text, name, own_password, addresses, setback, remark });
  drawLists(state.usable, state.busy, state.known, state.nearby, state.keeps_own);
}

/** A request to a network that has gone is not refused. It hangs, so it is given only so long. */
async function poll(card) {
  if (card.offsetParent && !document.hidden) {
    const late = new Promise((resolve) => setTimeout(resolve, LOST_MS));
    const asked = get(PATH).catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
    const latest = await Promise.race([asked, late]);
    if (latest) show(latest);
    else lost.hidden = false;
  }
  setTimeout(poll, POLL_MS, card);
}

/** Fills the card, each time that its tab is opened. */
export async function open(card) {
  fill(card, html("h2", {}, say.wifi), lost, status, lists, question);
  closeQuestion();
  if (!isPolling) setTimeout(poll, POLL_MS, card);
  isPolling = true;
  show(await get(PATH));
  const isFreeToLook = (state.link === "joined" || state.link === "cable") && !state.busy && !state.setback;
  if (isFreeToLook && state.nearby.length === 0) await send("scan");
}
