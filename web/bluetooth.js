/** @import {Pairing, PairingOptions} from "./protocol.js" */
import "./parts.js";
import { onSecretInAddress, request } from "./api.js";
import { Bridge } from "./bridge.js";
import { element, find, onSubmit, setText, showView } from "./dom.js";
import { chooseSensor } from "./sensors.js";

const PAIRINGS_KEY = "samepulse.wearables";
const OFFERED = "offered";

const codeForm = find("#code-form", HTMLFormElement);
const sensorForm = find("#sensor-form", HTMLFormElement);
const choice = find("select", HTMLSelectElement, sensorForm);

/** A code that is spent only once a sensor is chosen. @type {{code: string, name: string} | undefined} */
let offer;
/** @type {Bridge | undefined} */
let bridge;

/** @returns {Pairing[]} */
const pairings = () => JSON.parse(localStorage.getItem(PAIRINGS_KEY) ?? "[]");
/** @param {Pairing[]} kept */
const keep = (kept) => localStorage.setItem(PAIRINGS_KEY, JSON.stringify(kept));

function askForCode(why = "") {
  element("#back").hidden = !offer && pairings().length === 0;
  setText(element("[role=alert]", codeForm), why);
  showView("code");
}

/** @param {string} why What ended the last connection. */
function showStart(why, chosen = choice.value) {
  const all = [...pairings(), ...(offer ? [{ id: OFFERED, name: offer.name }] : [])];
  if (all.length === 0) return askForCode(why);
  choice.replaceChildren(
    ...all.map(({ id, name }) => new Option(name, String(id), false, String(id) === chosen)),
  );
  setText(element("[role=alert]", sensorForm), why);
  showView("sensor");
}

/** @param {string} code */
async function pair(code) {
  /** @type {Pairing} */
  const pairing = await request("POST", "/api/pair", { body: { code, kind: "wearable" } });
  offer = undefined;
  // The service gives an id or a name again only when its last holder is gone.
  keep([
    ...pairings().filter(({ id, name }) => id !== pairing.id && name !== pairing.name),
    pairing,
  ]);
  return pairing;
}

/** @param {string} code From a link. */
function useCode(code) {
  if (bridge?.isRunning && !confirm("Disconnect this sensor, which locks it, to pair another?"))
    return;
  bridge?.end("");
  askForCode();
  find("input", HTMLInputElement, codeForm).value = code;
  codeForm.requestSubmit();
}

onSubmit(codeForm, async (field) => {
  const code = field("code").trim();
  /** @type {PairingOptions} */
  const { kind, name } = await request("POST", "/api/pair/options", { body: { code } });
  if (kind !== "wearable")
    throw new Error("That code isn't a wearable's. Make one for a wearable.");
  offer = { code, name };
  codeForm.reset();
  showStart("", OFFERED);
  element(".primary", sensorForm).focus();
});
onSubmit(sensorForm, async (field) => {
  const device = await chooseSensor();
  const pairing =
    offer && field("wearable") === OFFERED
      ? await pair(offer.code)
      : pairings().find(({ id }) => String(id) === field("wearable"));
  if (!pairing) return showStart("That wearable is no longer paired.");
  bridge = new Bridge(device, pairing, (why, revoked) => {
    if (revoked) keep(pairings().filter(({ token }) => token !== pairing.token));
    showStart(why, String(pairing.id));
  });
  bridge.start();
});
element("#pair-another").onclick = () => askForCode();
element("#back").onclick = () => showStart("");
element("#look-again").onclick = () => location.reload();

// Where it couldn't be used, the code stays in the address, for another browser or another try.
if (!navigator.bluetooth) {
  showView("unsupported");
} else if ((await navigator.bluetooth.getAvailability?.()) === false) {
  showView("no-adapter");
} else {
  showStart("");
  onSecretInAddress("code", useCode);
}
