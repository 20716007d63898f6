// The file for asking for help.

import { Refusal } from "../api.js";
import { fill, html } from "../dom.js";
import say from "../phrases.js";
import { whileBusy } from "./busy.js";

const KEPT_MS = 60_000;

/** A plain link could not say that the table is working, nor why it refused. */
async function download() {
  let response;
  let content;
  try {
    response = await fetch("/api/staff/help-file");
    content = await (response.ok ? response.blob() : response.json());
  } catch {
    throw new Refusal(0, say.failed);
  }
  if (!response.ok) throw new Refusal(response.status, content.error);
  const href = URL.createObjectURL(content);
  html("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** Fills the card, each time that its tab is opened. */
export async function open(card) {
  if (card.hasChildNodes()) return;
  const status = html("p", { class: "work-status", role: "status" });
  const click = () => whileBusy([button], status, say.help_file_making, download);
  const button = html("button", { id: "make-help-file", click }, say.help_file_make);
  const notes = [html("p", {}, say.help_file_help), html("p", { class: "note" }, say.help_file_safe)];
  fill(card, html("h2", {}, say.help_file), notes, button, status);
}
