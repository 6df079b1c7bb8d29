/** @import {Method} from "./api.js" */
/** @import {Status} from "./link.js" */
/** @import {About, Device, Message} from "./protocol.js" */
import "./parts.js";
import { download, onSecretInAddress, Refusal, request } from "./api.js";
import { showLinkStatus } from "./badge.js";
import { Copyable, newLinkCommand } from "./commands.js";
import { Confirmation } from "./confirmation.js";
import { DemoGuide } from "./demo-guide.js";
import { describe, element, find, fromTemplate, Rows, setText, showView } from "./dom.js";
import { HistoryList } from "./history.js";
import { Link } from "./link.js";
import { PairingDialog } from "./pairing-dialog.js";
import { Problem } from "./problem.js";
import { Roster } from "./roster.js";
import { WearableCard } from "./wearable-card.js";

const TOKEN_KEY = "samepulse.owner";
const MOST_WATCHED = 32;

const problem = new Problem(element("#problem"));
const loginProblem = element("#login-problem");
const newLink = new Copyable("#new-link", loginProblem);
const vouching = find("#vouching", HTMLInputElement);
const roster = new Roster(draw);
const guide = new DemoGuide();
const confirmation = new Confirmation();
const decisions = new HistoryList(
  (path) => call("GET", path),
  (action) => action().catch((error) => problem.show(error)),
);
const pairing = new PairingDialog({
  makeCode: (wish) => call("POST", "/api/codes", wish),
  devices: () => roster.all,
  about: () => about,
});
const cards = new Rows(element("#wearables"), makeCard);
const others = new Rows(element("#others"), makeRow);
/** The ids of the cards on the screen, which alone get waves. @type {Set<number>} */
const inSight = new Set();
const sight = new IntersectionObserver(noteSight);

let token = "";
/** @type {About} */
let about = {};
/** @type {Link | undefined} */
let link;

/**
 * @param {Method} method
 * @param {string} path
 * @param {object} [body]
 */
function call(method, path, body) {
  return request(method, path, { token, body });
}

/** @param {Parameters<typeof call>} change */
function act(...change) {
  return problem.attempt(() => call(...change));
}

/** @param {Device} wearable */
function makeCard(wearable) {
  const card = new WearableCard(wearable, roster, {
    revoke,
    vouch: ({ id }) => act("POST", "/api/vouch", { token: id }),
    cancelVouch: ({ id }) => act("DELETE", `/api/vouch/${id}`),
    handOver: ({ id }, wearer) => act("POST", "/api/demo", { wearable: id, wearer }),
  });
  sight.observe(card.root);
  const dispose = () => {
    sight.unobserve(card.root);
    inSight.delete(wearable.id);
  };
  return Object.assign(card, { dispose });
}

/** @param {Device} device A phone or an application. */
function standingOf(device) {
  if (device.disabled)
    return ["disabled after too many failed tries: pair it again, which locks what it unlocked"];
  if (roster.wait(device) > 0) return [`may try again in ${roster.wait(device)} s`];
  return device.connected ? ["connected"] : [];
}

/** @param {Device} first A phone or an application. */
function makeRow(first) {
  const root = fromTemplate("#other-row");
  element("button", root).onclick = () => revoke(first);
  /** @param {Device} device */
  const update = (device) => {
    const { name, kind, proof } = device;
    const what =
      kind === "app" ? "Application" : `Phone with a ${proof === "pin" ? "PIN" : "passkey"}`;
    setText(element(".name", root), name);
    setText(element(".reason", root), [what, ...standingOf(device)].join(" · "));
    element("button", root).setAttribute("aria-label", `Revoke ${name}`);
  };
  return { root, update };
}

/** @param {Device} device */
function revoke(device) {
  confirmation.ask({
    title: `Revoke ${device.name}?`,
    effect: "It is disconnected at once, and must be paired again to be used.",
    locks: () => roster.dependentsOf(device),
    verb: "Revoke",
    act: () => act("DELETE", `/api/devices/${device.id}`),
  });
}

/** @param {boolean} allowed */
function allowVouching(allowed) {
  const change = () => act("POST", "/api/settings", { vouching: allowed });
  const locks = () => roster.wearables.filter(({ vouched_by }) => vouched_by);
  if (allowed || locks().length === 0) return change();
  confirmation.ask({
    title: "Turn vouching off?",
    effect: "Each wearable then needs a look of its own.",
    locks,
    verb: "Turn it off",
    act: change,
  });
}

/** @param {IntersectionObserverEntry[]} changes */
function noteSight(changes) {
  for (const { target, isIntersecting } of changes) {
    const id = Number(target.getAttribute("data-id"));
    if (isIntersecting) {
      inSight.add(id);
    } else {
      inSight.delete(id);
      cards.get(id)?.clearWave();
    }
  }
  watch();
}

function watch() {
  link?.send({ type: "watch", ids: [...inSight].slice(0, MOST_WATCHED) });
}

function draw() {
  const { wearables, all, live, demo } = roster;
  cards.show(wearables);
  others.show(all.filter(({ kind }) => kind !== "wearable"));
  guide.update(roster);
  confirmation.update();
  vouching.checked = roster.vouching;
  element("#unstored").hidden = roster.stored;
  element("#demo-tag").hidden = !demo || !link;
  element("#no-wearables").hidden = !live || wearables.length > 0;
  const trusted = wearables.filter(({ state }) => state === "trusted").length;
  setText(
    element("#summary"),
    live && wearables.length > 0 ? `${trusted} of ${wearables.length} trusted` : "",
  );
}

/** @param {Message} message */
function receive(message) {
  if (roster.apply(message)) problem.noteChange();
  if (message.type === "wave") {
    if (inSight.has(message.id)) cards.get(message.id)?.addWave(message);
  } else if (message.type === "device") {
    pairing.notice(message.device);
  } else if (message.type === "history") {
    decisions.add(message.entry);
    setText(element("#announcement"), `${message.entry.device}: ${message.entry.event}`);
  } else if (message.type === "error") {
    problem.show(new Refusal(message.message, message.status));
  }
}

/** @param {Status} status */
function noteStatus(status) {
  if (status === "revoked") return leave("This login has ended.");
  showLinkStatus(status);
  if (status !== "up") return roster.lose();
  watch();
  decisions.load();
  learnAbout();
}

/** While the service is down, what it last said stands. */
async function learnAbout() {
  about = await request("GET", "/api/about").catch(() => about);
  newLink.showCommand(newLinkCommand(about));
  element("#same-flags").hidden = Boolean(about.state);
}

/** @param {string} [why] What went wrong with a login link. */
function resume(why = "") {
  token = localStorage.getItem(TOKEN_KEY) ?? "";
  if (!token) return leave(why);
  link?.close();
  problem.show(why);
  link = new Link({ token, onMessage: receive, onStatus: noteStatus });
  element("#log-out").hidden = false;
  showView("dashboard");
}

/** @param {string} why */
function leave(why) {
  link?.close();
  link = undefined;
  roster.lose();
  // Another tab may have logged in anew.
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  showLinkStatus();
  element("#log-out").hidden = true;
  setText(loginProblem, why);
  showView("login");
  learnAbout();
}

/** This browser forgets the login first, so that it is out even if the service can't be told. */
async function logOut() {
  leave("");
  const outcome = await call("POST", "/api/logout", {}).then(
    ({ stored }) =>
      stored
        ? ""
        : "Every login has ended, but the service couldn't store that at once. A restart before it could would bring the others back. Its log says when all is stored again.",
    (error) =>
      error.status === 401
        ? ""
        : "This browser is logged out. The service couldn't be told, so logins elsewhere go on. To end those too, log in and out again.",
  );
  setText(loginProblem, outcome);
}

/** @param {string} code */
async function logIn(code) {
  try {
    localStorage.setItem(
      TOKEN_KEY,
      (await request("POST", "/api/login", { body: { code } })).token,
    );
    resume();
  } catch (error) {
    resume(describe(error));
  }
}

for (const button of document.querySelectorAll(".pair-wearable")) {
  button.addEventListener("click", () => pairing.open("wearable"));
}
for (const button of document.querySelectorAll("dialog .close")) {
  button.addEventListener("click", () => button.closest("dialog")?.close());
}
element("#pair-phone").onclick = () => pairing.open("phone");
// Many desktops have no passkeys.
element("#pair-browser").onclick = () => pairing.open("phone", "This browser", "pin");
element("#replaced button").onclick = () => resume();
element("#log-out").onclick = logOut;
element("#export").onclick = () =>
  problem.attempt(() => download("/api/history.csv", token, "samepulse-history.csv"));
// The browser's other tabs log in and out with this one.
addEventListener("storage", ({ key }) => key === TOKEN_KEY && resume());
vouching.onchange = () => {
  allowVouching(vouching.checked);
  // The switch shows what the service has confirmed, and no more.
  vouching.checked = roster.vouching;
};
// Waits count down.
setInterval(draw, 1000);
if (!onSecretInAddress("login", logIn)) resume();
