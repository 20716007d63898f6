// Offering a release file to the table, and following what becomes of it.

import { get, post, Refusal, upload } from "../api.js";
import { fill, html, whenChanged } from "../dom.js";
import say from "../phrases.js";

const PATH = "/api/staff/update";
const POLL_MS = 1500;

let card;
let status;
let isSending = false;
let problem = null;

const notice = (kind, title, ...more) =>
  html("div", { class: `update-notice ${kind}`, role: "status" }, html("b", {}, title), ...more);

const paragraph = (text) => text && html("p", {}, text);

function offerNotice({ title, checksum, steps }) {
  const rows = html("code", {}, checksum.join("\n"));
  return notice("", title, html("p", {}, html("span", { class: "note" }, say.update_checksum), rows), ...steps.map(paragraph));
}

function actions({ offer }) {
  const input = html("input", { type: "file", hidden: true, change: () => send(input.files[0], input) });
  const button = offer
    ? html("button", { click: withdraw }, say.update_withdraw)
    : html("button", { click: () => input.click() }, say.update_choose);
  return [!offer && html("p", { class: "note" }, say.update_help), input, button];
}

function body() {
  const { unavailable, progress, offer, outcome, expired } = status;
  if (unavailable) return [html("p", { class: "note" }, unavailable)];
  if (progress) return [notice("", progress, paragraph(say.update_restarts))];
  if (isSending) return [notice("", say.update_sending)];
  const failure = problem ?? (expired && say.update_expired);
  const last = outcome && notice(outcome.installed ? "good" : "bad", outcome.title, paragraph(outcome.reason));
  return [failure ? notice("bad", failure) : !offer && last, offer && offerNotice(offer), ...actions(status)];
}

const drawIfChanged = whenChanged(() =>
  fill(card, html("h2", {}, say.update_title), paragraph(status.running), body()),
);

function draw(answer = status) {
  if (answer.offer?.sha256 !== status?.offer?.sha256) problem = null;
  status = answer;
  drawIfChanged(status, isSending, problem);
}

async function send(file, input) {
  if (!file) return;
  // A browser that is refused in mid-upload often shows only that the connection broke.
  problem = file.size > status.most_bytes ? say.update_too_large : null;
  isSending = !problem;
  draw();
  try {
    if (isSending) status = await upload(PATH, file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    problem = error.message;
  } finally {
    input.value = "";
    isSending = false;
    draw();
  }
}

const withdraw = async () => draw(await post(`${PATH}/withdraw`));

async function poll() {
  try {
    if (card.offsetParent && !document.hidden && !isSending) draw(await get(PATH));
  } catch (error) {
    // The table is away while it restarts.
    if (!(error instanceof Refusal)) throw error;
  } finally {
    setTimeout(poll, POLL_MS);
  }
}

/** Fills the card, each time that its tab is opened. */
export async function open(given) {
  const answer = await get(PATH);
  if (!card) setTimeout(poll, POLL_MS);
  card = given;
  draw(answer);
}
