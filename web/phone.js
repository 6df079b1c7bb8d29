/** @import {Status} from "./link.js" */
/** @import {Device, Message} from "./protocol.js" */
import "./parts.js";
import { onSecretInAddress, request } from "./api.js";
import { setBadge, showLinkStatus } from "./badge.js";
import { CameraKit } from "./camera-kit.js";
import { Camera } from "./camera.js";
import { element, find, fromTemplate, Rows, sentence, setText, showView } from "./dom.js";
import { headline } from "./headline.js";
import { Link } from "./link.js";
import { Look } from "./look.js";
import { PhonePairing } from "./phone-pairing.js";
import { Problem } from "./problem.js";
import { PHONE_PROTOCOL } from "./protocol.js";
import { Results } from "./results.js";
import { Roster } from "./roster.js";
import { Viewfinder } from "./viewfinder.js";

const TOKEN_KEY = "samepulse.phone";
const OUTDATED = 426;
const stored = () => localStorage.getItem(TOKEN_KEY) ?? "";

const form = find("#unlock-form", HTMLFormElement);
const pin = find("#pin", HTMLInputElement);
const unlock = element("#unlock");
const cancel = element("#cancel");
const vouchProgress = find("#vouch-progress", HTMLProgressElement);
const problem = new Problem(element("#problem"));
const roster = new Roster(draw);
const results = new Results(roster);
const viewfinder = new Viewfinder();
const rows = new Rows(element("#wearables"), makeRow);
const pairing = new PhonePairing({
  stored,
  onKept: resume,
  onPaired: (token) => {
    localStorage.setItem(TOKEN_KEY, token);
    resume();
    unlock.focus();
  },
});

let token = "";
/** @type {Link | undefined} */
let link;
/** @type {Look | undefined} */
let look;
/** @type {CameraKit | undefined} */
let kit;
let cameraTrouble = "";

const isLooking = () => look !== undefined && look.phase !== "over";
const isSimulated = () => roster.demo && new FormData(form).get("camera") === "simulated";
const isBusy = () => isLooking() || roster.vouches.length > 0;
const lacksCamera = () => cameraTrouble !== "" && !isSimulated();

/** The wearables that a look would match now. */
function ready() {
  const simulated = isSimulated();
  return roster.wearables.filter(
    (device) => roster.isReady(device) && Boolean(device.simulated) === simulated,
  );
}

/** Whether a look could work now, so that no PIN or passkey is asked for in vain. */
function canLook() {
  const { self } = roster;
  return self && !roster.isHeldBack(self) && !isBusy() && !lacksCamera() && ready().length > 0;
}

async function checkCamera() {
  const trouble = await Camera.trouble();
  // From now on the headline says it, for as long as it is true.
  if (trouble && !cameraTrouble) problem.clear();
  cameraTrouble = trouble;
  draw();
}

/** @param {Device} wearable */
function makeRow({ id }) {
  const root = fromTemplate("#wearable-row");
  const vouch = element("button", root);
  vouch.onclick = () =>
    problem.attempt(async () => {
      await request("POST", "/api/vouch", { token, body: { token: id } });
      draw();
      cancel.focus();
    });
  /** @param {Device} device */
  const update = (device) => {
    root.setAttribute("aria-label", device.name);
    setText(element(".name", root), device.name);
    const reason = sentence(device.reason ?? "");
    setText(element(".reason", root), roster.situation(device) || reason);
    setBadge(element(".badge", root), device.state ?? "unknown");
    vouch.hidden = isBusy() || !roster.canVouch(device);
    vouch.setAttribute("aria-label", `Let ${device.name} vouch for those that ask`);
  };
  return { root, update };
}

function draw() {
  const phase = look?.phase ?? "over";
  const [title, explanation] = headline(roster, {
    phase,
    ready: ready(),
    cameraTrouble: lacksCamera() ? cameraTrouble : "",
  });
  setText(element("#title"), title);
  setText(element("#explanation"), explanation);
  const vouch = isLooking() ? undefined : roster.vouches.at(0);
  vouchProgress.hidden = !vouch;
  vouchProgress.value = vouch?.fraction ?? 0;
  unlock.hidden = element("#results").hidden = Boolean(vouch);
  setText(unlock, phase === "tap" ? "Use passkey" : "Unlock");
  // Not `disabled`, which would drop the focus.
  unlock.setAttribute("aria-disabled", String(phase !== "tap" && !canLook()));
  element("#pin-field").hidden = pin.disabled =
    roster.self?.proof !== "pin" || Boolean(vouch) || lacksCamera();
  element("#unstored").hidden = roster.stored;
  element("#demo-tag").hidden = !roster.demo;
  element("#cameras").hidden = !roster.demo || Boolean(vouch);
  element("#filming").hidden = phase !== "filming";
  element("#asking").hidden = phase === "filming";
  cancel.hidden = !isBusy();
  rows.show(roster.wearables);
}

/** @param {unknown} cause */
function notePhase(cause) {
  const hadFocus = form.contains(document.activeElement);
  // A PIN that a failing camera kept from being sent needn't be typed again.
  if (look?.phase === "proof") pin.value = "";
  problem.show(cause);
  draw();
  if (hadFocus) (look?.phase === "filming" ? cancel : unlock).focus({ preventScroll: true });
  if (!isLooking()) checkCamera();
}

/** @param {Message} message */
function receive(message) {
  if (roster.apply(message)) {
    problem.noteChange();
    results.noteChange();
  } else if (message.type === "camera") {
    if (!kit?.answers(message)) kit = new CameraKit(message, token);
  } else if (message.type === "result") {
    results.add(message);
  } else if (isLooking()) {
    look?.receive(message);
  } else if (message.type === "error" && message.status === OUTDATED) {
    problem.show(message.message);
  }
}

/** @param {Status} status */
function noteStatus(status) {
  showLinkStatus(status);
  if (status === "up") return;
  forget();
  if (status !== "revoked") return;
  if (stored() === token) localStorage.removeItem(TOKEN_KEY);
  pairing.ask("This phone is no longer paired.");
}

/** Drops all that was true only while the link was up. The headline says that it is down. */
function forget() {
  look?.end("");
  roster.lose();
  results.clear();
  problem.clear();
}

function disconnect() {
  forget();
  link?.close();
  kit = undefined;
  showLinkStatus();
}

function resume() {
  disconnect();
  token = stored();
  if (!token) return pairing.ask("");
  link = new Link({
    token,
    hello: { protocol: PHONE_PROTOCOL },
    tellsTime: true,
    onMessage: receive,
    onStatus: noteStatus,
  });
  showView("home");
}

async function beginLook() {
  await checkCamera();
  if (!link || !kit || !canLook()) return;
  results.clear();
  const secret = pin.disabled ? undefined : pin.value;
  look = new Look({
    link,
    viewfinder,
    kit,
    simulated: isSimulated(),
    pin: secret,
    onPhase: notePhase,
  });
  look.begin();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (look?.phase === "tap") look.askForPasskey();
  else beginLook();
});
form.onchange = draw;
cancel.onclick = () => {
  const [vouch] = roster.vouches;
  if (isLooking()) look?.cancel("");
  else if (vouch) problem.attempt(() => request("DELETE", `/api/vouch/${vouch.token}`, { token }));
};
element("#replaced button").onclick = resume;
document.addEventListener("visibilitychange", () => look?.noteVisibility());
navigator.mediaDevices?.addEventListener("devicechange", checkCamera);
// Waits count down, and not every browser tells when its camera is allowed again.
setInterval(() => (cameraTrouble ? checkCamera() : draw()), 1000);
checkCamera();

const hasCode = onSecretInAddress("code", (code) => {
  disconnect();
  pairing.use(code);
});
if (!hasCode) resume();
