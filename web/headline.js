// What the phone's page says first: the one thing that the owner can do now, or why there is none.
/** @import {Phase} from "./look.js" */
/** @import {Device} from "./protocol.js" */
/** @import {Roster} from "./roster.js" */
import { listNames } from "./dom.js";

/** @typedef {[title: string, explanation: string]} Headline */

/** @type {Partial<Record<Phase, string>>} */
const WAITING_FOR = {
  camera: "Getting the camera ready…",
  challenge: "Asking the service…",
  passkey: "Confirm with your passkey.",
  tap: "Tap to confirm with your passkey.",
  proof: "Checking that it is you…",
};

/**
 * @param {Roster} roster
 * @returns {Headline | undefined}
 */
function ofVouching(roster) {
  const [vouch] = roster.vouches;
  if (!vouch) return undefined;
  const names = (/** @type {number[]} */ ids) =>
    listNames(ids.flatMap((id) => roster.get(id) ?? []));
  return [
    "Unlocking",
    `${names([vouch.token])} is vouching for ${names(vouch.wearables)}. Keep them on, and hold still.`,
  ];
}

/**
 * @param {Roster} roster
 * @returns {Headline | undefined}
 */
function ofThisPhone(roster) {
  const { self } = roster;
  if (!self || !roster.isHeldBack(self)) return undefined;
  const cause = `The ${self.proof === "pin" ? "PIN" : "passkey"} failed ${self.failures} times in a row.`;
  return self.disabled
    ? ["This phone is disabled", `${cause} Pair the phone again, from the dashboard.`]
    : [`Try again in ${roster.wait(self)} s`, cause];
}

/**
 * @param {Roster} roster
 * @returns {Headline}
 */
function whyNoneIsReady(roster) {
  const asking = roster.wearables.filter(({ asks, disabled }) => asks && !disabled);
  if (asking.some((device) => roster.isReady(device))) {
    return [
      "Pick the other camera",
      "Simulated wearables match only the simulated camera, and real ones only a real camera.",
    ];
  }
  if (asking.some(({ matching }) => matching)) return ["Unlocking", "A look is under way."];
  if (asking.length === 0)
    return ["Nothing to unlock", "The camera stays off until a wearable asks, and you tap."];
  const wait = Math.min(...asking.map((device) => roster.wait(device)));
  return [`Try again in ${wait} s`, "After several tries in a row, a wearable has to wait."];
}

/**
 * @param {Roster} roster
 * @param {object} page
 * @param {Phase} page.phase Of its look.
 * @param {Device[]} page.ready The wearables that a look would match.
 * @param {string} page.cameraTrouble
 * @returns {Headline}
 */
export function headline(roster, { phase, ready, cameraTrouble }) {
  if (!roster.live)
    return ["Not connected", "Take every wearable for locked until the service is back."];
  if (phase !== "over") return ["Unlocking", WAITING_FOR[phase] ?? ""];
  const first = ofVouching(roster) ?? ofThisPhone(roster);
  if (first) return first;
  if (ready.length === 0) return whyNoneIsReady(roster);
  if (cameraTrouble) return ["A look needs a camera", cameraTrouble];
  return [
    ready.length === 1
      ? "1 wearable asks to be unlocked"
      : `${ready.length} wearables ask to be unlocked`,
    "Look at the camera for a few seconds. Those that feel the pulse in your face will unlock.",
  ];
}
