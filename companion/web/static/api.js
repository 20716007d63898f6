// Requests to the table, and telling the user how they went.

import { byId } from "./dom.js";
import say from "./phrases.js";

const TOAST_MS = 5000;
let toastTimer;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function ask(path, options) {
  let response;
  let answer;
  try {
    response = await fetch(path, options);
    answer = await response.json();
  } catch {
    throw new Refusal(0, say.failed);
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

export const get = (path) => ask(path);

export function post(path, body = {}) {
  byId("toast").hidden = true; // It was about the last request.
  return ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** Sends a file as it is. */
export function upload(path, file) {
  byId("toast").hidden = true;
  return ask(path, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file });
}

export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").hidden = true), TOAST_MS);
}

export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}

// A refusal that no caller deals with is shown as it came.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
