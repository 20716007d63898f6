// The staff page: signing in, and its tabs.

import { onSubmit, post, Refusal } from "../api.js";
import { byId, fill } from "../dom.js";
import { keepFocus } from "../focus.js";
import { segments } from "../parts/fields.js";
import say from "../phrases.js";
import * as backup from "../staff/backup.js";
import * as counter from "../staff/counter.js";
import { openHealth, refreshHealth } from "../staff/health.js";
import * as help from "../staff/help.js";
import "../staff/position.js";
import { openRecordings } from "../staff/recordings.js";
import { openSettings } from "../staff/settings.js";
import * as updates from "../staff/updates.js";
import * as wifi from "../staff/wifi.js";

const POLL_MS = 500;
const SIGNED_OUT = 401;
const TABS = [
  { value: "health", label: say.health, open: openHealth },
  { value: "position", label: say.position_tab },
  { value: "settings", label: say.settings, open: openSettings },
  { value: "recordings", label: say.recordings, open: openRecordings },
  { value: "network", label: say.network_tab, open: () => openCards({ wifi, counter }) },
  { value: "upkeep", label: say.upkeep_tab, open: () => openCards({ backup, updates, help }) },
];

function openCards(parts) {
  return Promise.all(Object.entries(parts).map(([name, part]) => part.open(byId(`${name}-card`))));
}

function showOffice(isOpen) {
  byId("office").hidden = !isOpen;
  byId("sign-in").hidden = isOpen;
  if (!isOpen) byId("pin").focus();
}

function showTab(chosen) {
  for (const { value } of TABS) byId(value).hidden = value !== chosen;
}

async function openTab(chosen) {
  showTab(chosen);
  await TABS.find(({ value }) => value === chosen).open?.();
}

async function enter() {
  const first = (TABS.find(({ value }) => `#${value}` === location.hash) ?? TABS[0]).value;
  fill(byId("tabs"), segments("tab", TABS, first, openTab));
  await openHealth(); // Every tab shows a guest's call, which comes with the sensors' health.
  if (first !== TABS[0].value) await openTab(first);
  else showTab(first);
  showOffice(true);
}

/** An ended session leads back to the PIN, and a table that is away for a moment is asked again later. */
function quietly(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.status === SIGNED_OUT || byId("office").hidden) showOffice(false);
}

async function poll() {
  if (!byId("office").hidden && !document.hidden) await refreshHealth().catch(quietly);
  setTimeout(poll, POLL_MS);
}

onSubmit(byId("sign-in"), async () => {
  const pin = byId("pin").value;
  byId("sign-in").reset();
  await post("/api/staff/sign-in", { pin });
  await enter();
});
byId("sign-out").addEventListener("click", () => post("/api/staff/sign-out").then(() => showOffice(false)));
await enter().catch(quietly);
poll();
keepFocus();
