// The counter's card: making this table the counter, or pairing it with one.

import { get, onSubmit, post, Refusal } from "../api.js";
import { fill, html, whenChanged } from "../dom.js";
import { toggle } from "../parts/fields.js";
import say from "../phrases.js";

const ROUTE = "/api/staff/counter";
const POLL_MS = 1000;

const switcher = toggle(say.counter_switch, { id: "counter-switch", change: switchOver });
const box = switcher.querySelector("input");
const status = html("div", { class: "counter-part", "aria-live": "polite" });
const findButton = html("button", { type: "button", class: "primary", click: find }, say.counter_find);
const found = html("ul", { class: "counter-found" });
const address = html("input", { type: "text", required: true, maxlength: 255, autocapitalize: "off", spellcheck: "false" });
const typed = html("form", { class: "counter-row", hidden: true }, html("label", { class: "stacked" }, say.counter_address, address), html("button", {}, say.counter_pair));
const finder = html("fieldset", { class: "counter-part", hidden: true }, findButton, found, typed);
let timer;
let orders = 0;

const button = (label, click, kind) => html("button", { type: "button", class: kind, click }, label);
const link = (href, label, kind) => html("a", { href, class: kind, target: "_blank", rel: "noreferrer" }, label);
const named = (name, host) => html("span", {}, html("b", {}, name || say.counter), host && ` ${host}`);

function comparing({ name, code, confirmed }) {
  return [
    named(name),
    html("p", { class: "counter-code" }, code),
    html("p", {}, confirmed ? say.counter_confirmed : say.counter_compare),
    html(
      "div",
      { class: "actions" },
      !confirmed && button(say.counter_confirm, () => order("/confirm", { code }), "primary"),
      button(say.counter_cancel, () => order("/cancel")),
    ),
  ];
}

function standing({ role, working, status: text, page, paired, failure }) {
  const unpair = () => confirm(say.counter_unpair_sure) && order("/unpair");
  return [
    html("p", { class: role === "alone" ? "note" : `counter-status ${working ? "well" : ""}` }, working && "✓ ", text),
    page && link(`http://${location.hostname}:${page.port}${page.path}`, say.counter_open, "button"),
    page && html("p", { class: "note" }, say.counter_secret),
    role === "paired" && html("div", { class: "counter-row" }, named(paired.name, paired.host), button(say.counter_unpair, unpair)),
    failure && html("p", { class: "counter-status failed" }, failure),
  ];
}

const drawStatus = whenChanged((state) => fill(status, state.pairing ? comparing(state.pairing) : standing(state)));

function draw(state) {
  box.checked = state.role === "counter";
  finder.hidden = box.checked || Boolean(state.pairing) || (state.role === "paired" && state.working);
  drawStatus(state);
}

async function order(path, body) {
  orders += 1;
  finder.disabled = true;
  try {
    draw(await post(ROUTE + path, body));
  } finally {
    orders += 1;
    finder.disabled = false;
  }
}

async function switchOver() {
  const on = box.checked;
  box.checked = !on; // The table's answer moves it.
  if (on || confirm(say.counter_off_sure)) await order("", { on });
}

function counterRow({ name, host, port, staff_port: staffPort }) {
  const staffPage = staffPort > 0 && link(`http://${host}:${staffPort}/staff#network`, say.counter_staff_page, "note");
  const pair = button(say.counter_pair, () => order("/pair", { address: `${host}:${port}` }), "primary");
  return html("li", { class: "counter-row" }, html("div", {}, named(name, host), staffPage), pair);
}

async function find() {
  Object.assign(findButton, { disabled: true, textContent: say.counter_finding });
  try {
    const { counters } = await post(`${ROUTE}/find`);
    fill(found, counters.length ? counters.map(counterRow) : html("li", { class: "note" }, say.counter_none));
  } finally {
    Object.assign(findButton, { disabled: false, textContent: say.counter_find, className: "" });
    typed.hidden = false;
  }
}

/** An answer that crossed an order is out of date. */
async function refresh() {
  const before = orders;
  const state = await get(ROUTE);
  if (before === orders) draw(state);
}

/** Until the tab is left. The rest of the page deals with a table that is away, or a session that has ended. */
async function poll(card) {
  try {
    if (card.offsetParent && !document.hidden) await refresh();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  clearTimeout(timer);
  if (!card.closest("section").hidden) timer = setTimeout(() => poll(card), POLL_MS);
}

onSubmit(typed, () => order("/pair", { address: address.value }));

/** Fills the card, each time that its tab is opened. */
export async function open(card) {
  await refresh();
  fill(card, html("h2", {}, say.counter), switcher, status, finder);
  clearTimeout(timer);
  timer = setTimeout(() => poll(card), POLL_MS);
}
