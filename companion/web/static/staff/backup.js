// Downloading a backup, and restoring one.

import { get, post, Refusal, upload } from "../api.js";
import { fill, html } from "../dom.js";
import say from "../phrases.js";
import { whileBusy } from "./busy.js";

const SIGNED_OUT = 401;
const PLAYING = 409;
const ASK_EVERY_MS = 1000;
const SLOW_AFTER_ASKS = 45;
const GLIMPSE_BYTES = 1024;

const status = html("p", { id: "backup-status", class: "work-status", role: "status" });
const aside = html("div", { id: "backup-aside" });
const chooser = html("input", { id: "restore-file", type: "file", hidden: true, change: chosen });
const buttons = [
  html("button", { id: "choose-backup", click: () => chooser.click() }, say.restore_choose),
  html("button", { id: "make-backup", class: "primary", click: () => make() }, say.backup_make),
];
// It lies outside the office, which is hidden when the restart ends the session.
const dialog = html("dialog", { id: "restore", class: "card", "aria-labelledby": "restore-title" });
let mostBytes;

const allButtons = () => [...buttons, ...aside.querySelectorAll("button")];
const warning = (text) => text && html("p", { class: "refused" }, text);
const title = (text) => html("h3", { id: "restore-title" }, text);

function make(which = {}) {
  return whileBusy(allButtons(), status, say.backup_making, async () => {
    const made = await post("/api/staff/backup", which);
    const link = html("a", { href: "/api/staff/backup/file", download: true }, say.backup_again);
    fill(status, made.warnings.map((text) => `${text} `), link);
    link.click();
  });
}

function chosen() {
  const [file] = chooser.files;
  chooser.value = ""; // Or choosing the same file again would do nothing.
  if (!file) return;
  whileBusy(allButtons(), status, say.restore_checking, async () => {
    if (file.size > mostBytes) throw new Refusal(0, say.backup_too_large);
    // A film chosen by mistake need not be sent whole to be refused.
    const isZip = (await file.slice(0, 2).text().catch(() => "")) === "PK";
    ask(await upload("/api/staff/restore/file", isZip ? file : file.slice(0, GLIMPSE_BYTES)));
  });
}

function facts(backup) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  const rows = [
    [say.restore_table, backup.table],
    [say.restore_made, backup.made && new Date(backup.made * 1000).toLocaleString(document.documentElement.lang, style)],
    [say.restore_games, String(backup.games)],
    [say.recordings, String(backup.recordings)],
  ].filter(([, value]) => value);
  return html("dl", {}, rows.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

function ask(backup) {
  const outcome = html("p", { class: "work-status", role: "status" });
  const click = () => whileBusy(choices, outcome, "", () => restore(backup));
  const choices = [
    html("button", { id: "cancel-restore", click: () => dialog.close() }, say.restore_cancel),
    html("button", { id: "confirm-restore", class: "primary", click }, backup.playing ? say.restore_interrupt : say.restore_confirm),
  ];
  fill(
    dialog,
    title(say.restore_ask),
    facts(backup),
    [say.restore_help, backup.pin].map((text) => html("p", {}, text)),
    [...backup.warnings, backup.playing].map(warning),
    outcome,
    html("div", { class: "actions" }, choices),
  );
  dialog.onclose = () => post("/api/staff/restore/discard", { upload: backup.upload }).catch(() => {});
  if (!dialog.open) dialog.showModal();
  choices[0].focus();
}

async function restore(backup) {
  let answer;
  try {
    answer = await post("/api/staff/restore", { upload: backup.upload, interrupt: Boolean(backup.playing) });
  } catch (error) {
    if (error.status !== PLAYING) throw error;
    return ask({ ...backup, playing: error.message }); // A game has begun since the file was sent.
  }
  dialog.onclose = () => location.reload();
  const notes = [html("p", {}, backup.pin), html("p", { class: "note paths" }, `${say.restore_aside} ${answer.aside}`)];
  fill(dialog, title(say.restore_waiting), notes);
  if (!dialog.open) dialog.showModal(); // Escape came too late to stop it.
  await restarted(() => dialog.append(warning(say.restore_slow)));
  const signIn = html("button", { class: "primary", click: () => dialog.close() }, say.sign_in);
  fill(dialog, title(say.restore_done), notes, html("div", { class: "actions" }, signIn));
  signIn.focus();
}

/** A table that has restarted no longer knows the session. */
async function restarted(onSlow) {
  for (let asks = 1; ; asks++) {
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS));
    if ((await get("/api/staff/backup").catch((error) => error.status)) === SIGNED_OUT) return;
    if (asks === SLOW_AFTER_ASKS) onSlow();
  }
}

function asideRow(path) {
  const download = html("button", { class: "quiet", click: () => make({ aside: path }) }, say.download);
  return html("li", {}, html("span", { class: "paths" }, path.split("/").at(-1)), download);
}

/** Fills the card, each time that its tab is opened. */
export async function open(card) {
  if (!card.hasChildNodes()) {
    const notes = [html("p", {}, say.backup_help), html("p", { class: "note" }, say.backup_private)];
    fill(card, html("h2", {}, say.backup), notes, html("div", { class: "actions" }, buttons), chooser, status, aside);
    document.body.append(dialog);
  }
  const table = await get("/api/staff/backup");
  mostBytes = table.most_bytes;
  const earlier = [html("p", { class: "note" }, say.aside_help), html("ul", {}, table.aside.map(asideRow))];
  fill(aside, table.aside.length > 0 && earlier);
}
