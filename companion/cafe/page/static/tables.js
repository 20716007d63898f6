import { byId, html, svg } from "./dom.js";
import { unpairButton } from "./pairing.js";
import say from "./phrases.js";
import { counting, duration, filled, show } from "./showing.js";

const CONDITIONS = ["calling", "faulty", "playing", "free", "offline"];
const MOST_PROBLEMS = 4;

const icon = (condition) => svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#${condition}` }));

function button(table, order, label) {
  return html("button", { "data-path": `tables/${table.id}/${order}`, "aria-label": `${label}: ${table.name}` }, label);
}

function detail(table) {
  if (!table.game) return null;
  const rest = table.condition === "playing" ? counting(table.players, "player") : duration(table.playing_seconds);
  return html("p", {}, `${table.game} · ${rest}`);
}

function problems(lines) {
  const more = lines.length - MOST_PROBLEMS;
  const listed = more > 1 ? [...lines.slice(0, MOST_PROBLEMS), filled(say.more, { number: more })] : lines;
  return listed.map((line) => html("p", { class: "problem" }, line));
}

function tile(table, isPaired) {
  const { condition } = table;
  const seconds = { playing: table.playing_seconds, calling: table.calling_seconds }[condition];
  const elapsed = seconds !== undefined && html("span", { class: "elapsed" }, duration(seconds));
  return html(
    "li",
    { class: condition },
    html("h2", {}, table.name),
    html("p", { class: "condition" }, icon(condition), say[condition], elapsed),
    ...problems(table.problems),
    detail(table),
    condition === "calling" && button(table, "answer", say.answer),
    condition === "offline" && (isPaired ? unpairButton(table) : button(table, "forget", say.remove)),
  );
}

function tally(tables) {
  return CONDITIONS.map((condition) => {
    const count = tables.filter((table) => table.condition === condition).length;
    return html("li", { class: count ? condition : "none" }, icon(condition), html("b", {}, `${count}`), say[condition]);
  });
}

export function showTables({ title, tables, pairing }) {
  const calling = tables.filter((table) => table.condition === "calling").map((table) => table.name);
  const nobody = html("li", { class: "empty" }, pairing ? say.nobody_paired : say.nobody);
  const isPaired = (table) => pairing?.paired.some(({ id }) => id === table.id);
  document.title = calling.length ? `(${calling.length}) ${say.calling} · ${title}` : title;
  show(byId("title"), title);
  show(byId("summary"), ...tally(tables));
  show(byId("calls"), ...(calling.length ? [icon("calling"), filled(say.calls, { names: calling.join(", ") })] : []));
  show(byId("tables"), ...(tables.length ? tables.map((table) => tile(table, isPaired(table))) : [nobody]));
}
