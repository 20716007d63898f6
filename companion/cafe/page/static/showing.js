// What the parts of the page have in common.

import say from "./phrases.js";

const shown = new WeakMap();

/** Leaves a node alone unless its content has changed, so that focus stays and nothing is announced twice. */
export function show(node, ...children) {
  const content = children.map((child) => child.outerHTML ?? child).join("");
  if (shown.get(node) !== content) node.replaceChildren(...children);
  shown.set(node, content);
}

export const filled = (phrase, values) => phrase.replace(/\{(\w+)\}/g, (_, key) => values[key]);

/** `noun` names a phrase for one, and with an "s" the phrase for many. */
export function counting(count, noun) {
  const isOne = new Intl.PluralRules(say.language).select(count) === "one";
  return filled(say[isOne ? noun : `${noun}s`], { number: count.toLocaleString(say.language) });
}

export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return "<1 min";
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")}`;
}
