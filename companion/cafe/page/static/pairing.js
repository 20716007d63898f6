// Adding and removing tables, at a counter that has its own broker.

import { byId, html } from "./dom.js";
import say from "./phrases.js";
import { filled, show } from "./showing.js";

const button = (label, path, more = {}) => html("button", { "data-path": path, ...more }, label);

export function unpairButton({ id, name }) {
  const more = { "data-question": filled(say.remove_sure, { name }), "aria-label": `${say.remove}: ${name}` };
  return button(say.remove, `tables/${id}/unpair`, more);
}

function request({ id, name, code, accepted, replaces }) {
  return html(
    "li",
    {},
    html("h3", {}, name),
    html("p", { class: "code" }, code),
    replaces && html("p", {}, filled(say.replaces, { name: replaces })),
    html("p", {}, accepted ? say.accepted : say.compare),
    html("div", {}, !accepted && button(say.accept, `pairing/${id}/accept`, { class: "primary" }), button(say.decline, `pairing/${id}/decline`)),
  );
}

export function showPairing(pairing) {
  byId("pairing").hidden = !pairing;
  if (!pairing) return;
  const { seconds_open: isOpen, addresses, requests, paired } = pairing;
  const help = [say.adding_help, addresses.length > 0 && filled(say.address_help, { address: addresses.join(", ") })];
  show(byId("adding"), isOpen ? button(say.stop_adding, "pairing/close") : button(say.add, "pairing/open", { class: "primary" }));
  show(byId("adding-help"), isOpen ? help.filter(Boolean).join(" ") : "");
  show(byId("requests"), ...requests.map(request));
  byId("paired").hidden = !paired.length;
  show(byId("paired-count"), `${paired.length}`);
  show(byId("paired-list"), ...paired.map((table) => html("li", {}, html("span", {}, table.name), unpairButton(table))));
}
