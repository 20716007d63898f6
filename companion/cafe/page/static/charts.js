// Each chart is drawn from the rows of its CSV file, at the width it is shown, so that its text never shrinks.

import { byId, html, svg } from "./dom.js";
import say from "./phrases.js";
import { counting, filled, show } from "./showing.js";

const HEIGHT = 190;
const MARGIN = { left: 34, top: 10, bottom: 22 };
const LABEL_WIDTH = 56;
const NARROWEST = 240;
const ROW = 26;
const ONE_LINE_WIDTH = 400;
const DATES = say.language === "en" ? "en-GB" : say.language;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const total = ([, ...counts]) => sum(counts);
const text = (x, y, words, kind = "") => svg("text", { x, y, class: kind }, `${words}`);
const chart = (width, height, label, parts) => svg("svg", { width, height, role: "img", "aria-label": label }, ...parts);

/** Round numbers from zero to `most` or just beyond. */
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 4, 1)));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * 5 >= most);
  return Array.from({ length: Math.max(Math.ceil(most / step), 1) + 1 }, (_, index) => index * step);
}

function columns(width, [[, ...games], ...rows], labelOf, nameOf) {
  const scale = ticks(Math.max(...rows.map(total)));
  const floor = HEIGHT - MARGIN.bottom;
  const y = (count) => floor - (count / scale.at(-1)) * (floor - MARGIN.top);
  const slot = (width - MARGIN.left) / rows.length;
  const thickness = Math.min(slot * 0.76, 56);
  const labelEvery = Math.ceil(LABEL_WIDTH / slot);
  const grid = scale.flatMap((count) => [
    svg("line", { x1: MARGIN.left, x2: width, y1: y(count), y2: y(count) }),
    text(MARGIN.left - 8, y(count) + 4, count, "end"),
  ]);
  const bars = rows.map(([key, ...counts], index) => {
    const middle = MARGIN.left + (index + 0.5) * slot;
    const stack = counts.map((count, series) => {
      const top = y(sum(counts.slice(0, series + 1)));
      const box = { x: middle - thickness / 2, y: top, width: thickness, height: floor - y(count) };
      return svg("rect", { ...box, class: `series-${series}` });
    });
    const hint = `${nameOf(key)}: ${counts.map((count, series) => `${count} ${games[series]}`).join(", ")}`;
    const labelled = index % labelEvery === 0 && middle + LABEL_WIDTH / 3 < width;
    return svg("g", {}, svg("title", {}, hint), ...stack, labelled && text(middle, HEIGHT - 4, labelOf(key), "middle"));
  });
  const busiest = rows.reduce((best, row) => (total(row) > total(best) ? row : best));
  return chart(width, HEIGHT, `${filled(say.busiest, { when: nameOf(busiest[0]) })}, ${counting(total(busiest), "finished_game")}`, [...grid, ...bars]);
}

function days(width, sheet) {
  const spelt = (day, more) => new Date(`${day}T12:00`).toLocaleDateString(DATES, { day: "numeric", month: "short", ...more });
  return columns(width, sheet, spelt, (day) => spelt(day, { weekday: "long" }));
}

function hours(width, [heading, ...rows]) {
  const open = rows.slice(Math.max(rows.findIndex(total) - 1, 0), rows.findLastIndex(total) + 2);
  const spelt = (hour) => `${hour}:00`;
  return columns(width, [heading, ...open], spelt, spelt);
}

function lengths(width, [, ...rows], games) {
  const scale = ticks(Math.max(...rows.map((row) => row.at(-1))) * 1.1);
  const x = (minutes) => 8 + (minutes / scale.at(-1)) * (width - 24);
  const pitch = 3 * ROW;
  const floor = rows.length * pitch;
  const axis = scale.flatMap((minutes) => [
    svg("line", { x1: x(minutes), x2: x(minutes), y1: floor, y2: floor + 6 }),
    text(x(minutes), floor + 20, minutes, "middle"),
  ]);
  const spreads = rows.flatMap(([game, , low, median, high], index) => {
    const top = index * pitch;
    const band = { y: top + 36, height: 20, rx: 4 };
    return [
      svg("text", { x: x(0), y: top + 26, class: "strong" }, `${game} `, svg("tspan", {}, `${Math.round(median)} min`)),
      text(x(scale.at(-1)), top + (width < ONE_LINE_WIDTH ? 74 : 26), filled(say.half_take, { low: Math.round(low), high: Math.round(high) }), "end"),
      svg("rect", { ...band, x: x(0), width: x(scale.at(-1)) - x(0), class: "track" }),
      svg("rect", { ...band, x: x(low), width: x(high) - x(low), class: `series-${games.indexOf(game)}` }),
      svg("rect", { x: x(median) - 2, y: top + 32, width: 4, height: 28, rx: 2, class: "median" }),
    ];
  });
  const label = rows.map(([game, , , median]) => `${game}: ${Math.round(median)} min`).join(". ");
  return chart(width, floor + ROW, label, [...axis, ...spreads]);
}

function fouls(width, [, ...rows], games) {
  if (!rows.length) return html("p", { class: "empty" }, say.no_fouls);
  const left = Math.min(240, width * 0.7);
  const bars = rows.flatMap(([game, rule, times], index) => {
    const length = (times / rows[0][2]) * (width - left - 44);
    const top = index * ROW;
    return [
      svg("text", { x: 0, y: top + 17 }, svg("tspan", { class: "rule" }, rule), ` ${game}`),
      svg("rect", { x: left, y: top + 5, width: length, height: 16, rx: 3, class: `series-${games.indexOf(game)}` }),
      text(left + length + 6, top + 17, times),
    ];
  });
  const label = rows.map(([game, rule, times]) => `${rule}, ${game}: ${times}`).join(". ");
  return chart(width, rows.length * ROW, label, bars);
}

function legendEntry(game, series) {
  const swatch = svg("rect", { width: 14, height: 14, rx: 3, class: `series-${series}` });
  return html("li", {}, svg("svg", { width: 14, height: 14, "aria-hidden": true }, swatch), game);
}

/** The sheets are in English, as in the CSV files. A foul gets the headline that the table's panel gives it. */
function translated({ names, days, hours, lengths, fouls }) {
  const title = (game) => (Object.hasOwn(names.games, game) ? names.games[game] : game);
  const headline = (game, rule) => (names.fouls[`${game}/${rule}`] ?? rule).replaceAll("-", " ").toUpperCase();
  const byColumn = ([[key, ...games], ...rows]) => [[key, ...games.map(title)], ...rows];
  return {
    days: byColumn(days),
    hours: byColumn(hours),
    lengths: lengths.map(([game, ...rest]) => [title(game), ...rest]),
    fouls: fouls.map(([game, rule, times]) => [title(game), headline(game, rule), times]),
  };
}

export function showCharts(english) {
  const sheets = translated(english);
  const [[, ...games], ...rows] = sheets.days;
  const finished = sum(rows.map(total));
  show(byId("total"), counting(finished, "finished_game"));
  show(byId("legend"), ...games.map(legendEntry));
  for (const [name, draw] of Object.entries({ days, hours, lengths, fouls })) {
    const place = byId(name);
    const nothing = html("p", { class: "empty" }, say.no_games);
    show(place, finished ? draw(Math.max(place.clientWidth, NARROWEST), sheets[name], games) : nothing);
  }
}
