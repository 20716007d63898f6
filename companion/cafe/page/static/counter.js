import { showCharts } from "./charts.js";
import { byId, html } from "./dom.js";
import { showPairing } from "./pairing.js";
import say from "./phrases.js";
import { show } from "./showing.js";
import { showTables } from "./tables.js";

const TABLES_EVERY_MS = 1000;
const FIGURES_EVERY_MS = 15_000;
const PATIENCE_MS = 8000;
const REFUSAL_SHOWN_MS = 30_000;

let sheets = null;
let refusal = null;
let refusalTimer;

async function ask(path, method = "GET") {
  const headers = { "Accept-Language": say.language };
  const response = await fetch(path, { method, headers, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
    throw new Error(say.not_sent);
  });
  if (!response.ok) throw new Error(await response.text());
  return method === "GET" ? response.json() : null;
}

async function refreshTables() {
  const room = await ask(`api/tables?lang=${say.language}`).catch(() => null);
  if (room) {
    showTables(room);
    showPairing(room.pairing);
  }
  document.body.classList.toggle("stale", !room);
  const notices = [...(room?.notices ?? [say.no_answer]), refusal].filter(Boolean);
  show(byId("notices"), ...notices.map((notice) => html("p", { class: "notice" }, notice)));
}

async function refreshFigures() {
  const days = byId("period").value;
  for (const link of document.querySelectorAll("[data-sheet]")) link.href = `${link.dataset.sheet}.csv?days=${days}`;
  const fresh = await ask(`api/figures?days=${days}&lang=${say.language}`).catch(() => null);
  if (fresh && days === byId("period").value) {
    sheets = fresh;
    showCharts(sheets);
  }
}

async function carryOut({ target }) {
  const { path, question } = target.dataset;
  if (!path || (question && !confirm(question))) return;
  clearTimeout(refusalTimer);
  refusal = null;
  try {
    await ask(`api/${path}`, "POST");
  } catch (error) {
    refusal = error.message;
    refusalTimer = setTimeout(() => (refusal = null), REFUSAL_SHOWN_MS);
  }
  await refreshTables();
}

async function repeat(refresh, ms) {
  try {
    await refresh();
  } finally {
    setTimeout(() => repeat(refresh, ms), ms);
  }
}

document.querySelector("main").addEventListener("click", carryOut);
byId("period").addEventListener("change", refreshFigures);
new ResizeObserver(() => sheets && showCharts(sheets)).observe(byId("days"));
repeat(refreshTables, TABLES_EVERY_MS);
repeat(refreshFigures, FIGURES_EVERY_MS);
