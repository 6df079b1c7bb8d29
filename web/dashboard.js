/** @import {Status} from "./link.js" */
/** @import {Device, Message} from "./protocol.js" */
import { onSecretInAddress, request } from "./api.js";
import { setLinkBadge } from "./badge.js";
import { DemoGuide } from "./demo-guide.js";
import {
  attempt,
  describe,
  element,
  find,
  fromTemplate,
  Rows,
  sentence,
  setText,
  showView,
} from "./dom.js";
import { HistoryList } from "./history.js";
import { Link } from "./link.js";
import { PairingDialog } from "./pairing-dialog.js";
import { Roster } from "./roster.js";
import { WearableCard } from "./wearable-card.js";

const TOKEN_KEY = "samepulse.owner";
const MOST_WATCHED = 32;

const problem = element("#problem");
const vouching = find("#vouching", HTMLInputElement);
const roster = new Roster(draw);
const guide = new DemoGuide();
const decisions = new HistoryList(element("#history"));
const pairing = new PairingDialog(
  (wish) => call("POST", "/api/codes", wish),
  () => roster.all,
);
const cards = new Rows(element("#wearables"), makeCard);
const others = new Rows(element("#others"), makeRow);
/** The ids of the cards on the screen, which alone get waves. @type {Set<number>} */
const inSight = new Set();
const sight = new IntersectionObserver(noteSight);

let token = "";
/** @type {Link | undefined} */
let link;

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 */
function call(method, path, body) {
  return request(method, path, { token, body });
}

/**
 * @param {string} path
 * @param {object} body
 */
function post(path, body) {
  return attempt(problem, () => call("POST", path, body).then(warnIfUnstored));
}

/** @param {Device} wearable */
function makeCard(wearable) {
  const card = new WearableCard(wearable, roster, {
    revoke,
    vouch: ({ id }) => post("/api/vouch", { token: id }),
    handOver: ({ id }, wearer) => post("/api/demo", { wearable: id, wearer }),
  });
  sight.observe(card.root);
  const dispose = () => {
    sight.unobserve(card.root);
    inSight.delete(wearable.id);
  };
  return Object.assign(card, { dispose });
}

/** @param {Device} first A phone or an application. */
function makeRow(first) {
  const root = fromTemplate("#other-row");
  element("button", root).onclick = () => revoke(first);
  /** @param {Device} device */
  const update = ({ name, kind, proof, connected, disabled }) => {
    const what =
      kind === "app" ? "Application" : `Phone with a ${proof === "pin" ? "PIN" : "passkey"}`;
    setText(element(".name", root), name);
    const how = disabled
      ? " · disabled after too many failed proofs"
      : connected
        ? " · connected"
        : "";
    setText(element(".reason", root), what + how);
    element("button", root).setAttribute("aria-label", `Revoke ${name}`);
  };
  return { root, update };
}

/** @param {Device} device */
function revoke({ id, name }) {
  const dialog = find("#revoking", HTMLDialogElement);
  setText(element(".name", dialog), name);
  element(".danger", dialog).onclick = () => {
    dialog.close();
    attempt(problem, () => call("DELETE", `/api/devices/${id}`).then(warnIfUnstored));
  };
  dialog.showModal();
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

/**
 * Says so if a right that was taken away would be back after a restart.
 * @param {{warning?: string}} answer
 */
function warnIfUnstored({ warning }) {
  if (warning) throw new Error(warning);
}

function draw() {
  const { wearables, all, live, demo } = roster;
  cards.show(wearables);
  others.show(all.filter(({ kind }) => kind !== "wearable"));
  guide.update(roster);
  vouching.checked = roster.vouching;
  element("#demo-tag").hidden = !demo;
  element("#no-wearables").hidden = !live || wearables.length > 0;
  const trusted = wearables.filter(({ state }) => state === "trusted").length;
  setText(
    element("#summary"),
    live && wearables.length > 0 ? `${trusted} of ${wearables.length} trusted` : "",
  );
}

/** @param {Message} message */
function receive(message) {
  roster.apply(message);
  if (message.type === "wave") {
    if (inSight.has(message.id)) cards.get(message.id)?.addWave(message);
  } else if (message.type === "device") {
    pairing.notice(message.device);
  } else if (message.type === "history") {
    decisions.add(message.entry);
    setText(element("#announcement"), `${message.entry.device}: ${message.entry.event}`);
  } else if (message.type === "error") {
    setText(problem, sentence(message.message));
  }
}

/** @param {Status} status */
function noteStatus(status) {
  if (status === "revoked") return leave("This login has ended.");
  setLinkBadge(element("#status"), status);
  element("#offline").hidden = status !== "down";
  element("#replaced").hidden = status !== "replaced";
  if (status !== "up") return roster.lose();
  watch();
  attempt(problem, () => decisions.load(call("GET", "/api/history")));
}

/** @param {string} [why] What to say if there is no login to resume. */
function resume(why = "") {
  token = localStorage.getItem(TOKEN_KEY) ?? "";
  if (!token) return leave(why);
  link?.close();
  link = new Link({ token, onMessage: receive, onStatus: noteStatus });
  element("#log-out").hidden = false;
  showView("dashboard");
}

/** @param {string} why */
function leave(why) {
  link?.close();
  roster.lose();
  // Another tab may have logged in anew.
  if (localStorage.getItem(TOKEN_KEY) === token) localStorage.removeItem(TOKEN_KEY);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  element("#status").hidden = element("#log-out").hidden = element("#demo-tag").hidden = true;
  setText(element("#login-problem"), why);
  showView("login");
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
element("#log-out").onclick = () =>
  attempt(problem, async () => {
    // Or the end of its socket could put other words in the answer's place.
    link?.close();
    const { warning } = await call("POST", "/api/logout", {}).catch((error) => {
      resume();
      throw error;
    });
    leave(warning ? sentence(warning) : "");
  });
vouching.onchange = () => {
  post("/api/settings", { vouching: vouching.checked });
  // The switch shows what the service has confirmed, and no more.
  vouching.checked = roster.vouching;
};
// Waits count down.
setInterval(draw, 1000);
if (!onSecretInAddress("login", logIn)) resume();
