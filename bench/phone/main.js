// Has the phone's page read a real face in headless Chromium, with each set of networks, and prints
// how many pictures it read and the processor time that they took. Run it on one core.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Dashboard } from "../../tests/browser/dashboard.js";
import { cutRealFace, NETWORKS } from "../../tests/browser/face-video.js";
import { Phone, PIN } from "../../tests/browser/phone.js";
import { Stage, until } from "../../tests/browser/stage.js";

/** Four of TN-rPPG's chunks, within the 20 s for which the service waits to hear of a face. */
const SECONDS = 16;
const WARM_UP_PICTURES = 60;

/** Runs in the page. A service that hears of no face ends no look early. */
function withholdPulse() {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (/** @type {string} */ message) {
    if (!/^{"type":"(face|samples)"/.test(message)) send.call(this, message);
  };
}

/**
 * @param {Stage} stage
 * @param {string[]} networks
 * @param {number} rivals Busy programs that share the core, to make a slow phone of it.
 */
async function measure(stage, networks, rivals) {
  for (const file of networks) stage.addModel(file);
  const { link } = await stage.serve();
  const context = await stage.launch({ video: cutRealFace(stage) });
  const dashboard = await Dashboard.open(context, link);
  await dashboard.stream(stage, "Ring", stage.simulate("ring.csv", "--duration=300"));
  const phone = await Phone.withPin(context, dashboard, "Phone");
  await dashboard.page.close();
  await phone.page.evaluate(withholdPulse);
  await phone.says("1 wearable asks to be unlocked");
  const devTools = await context.browser()?.newBrowserCDPSession();
  assert.ok(devTools);
  const tally = async () => {
    const { processInfo } = await devTools.send("SystemInfo.getProcessInfo");
    const cpu = (/** @type {RegExp} */ kind) =>
      processInfo.reduce((sum, { type, cpuTime }) => sum + (kind.test(type) ? cpuTime : 0), 0);
    const work = await phone.work();
    return { ...work, page: cpu(/renderer/), all: cpu(/./), time: performance.now() / 1000 };
  };

  await phone.unlock(PIN);
  await until("it reads", async () => (await phone.work()).pictures > WARM_UP_PICTURES);
  for (let rival = 0; rival < rivals; ++rival) {
    const child = spawn("timeout", [`${SECONDS}`, "sha1sum", "/dev/zero"]);
    stage.atEnd(() => child.kill());
  }
  const before = await tally();
  await sleep(1000 * SECONDS);
  const after = await tally();
  const gain = (/** @type {"pictures" | "page" | "all" | "time"} */ key) =>
    after[key] - before[key];
  return {
    weights: networks.map((file) => basename(file)).join(" ") || "none",
    rivals,
    "pictures a second": Number((gain("pictures") / gain("time")).toFixed(1)),
    "ms a picture: page": Number(((1000 * gain("page")) / gain("pictures")).toFixed(1)),
    "all of Chromium": Number(((1000 * gain("all")) / gain("pictures")).toFixed(1)),
    extractors: after.extractors.join(", then "),
  };
}

/** @type {[string[], number][]} */
const CASES = [
  [[], 0],
  [NETWORKS.slice(0, 1), 0],
  [NETWORKS, 0],
  [NETWORKS, 2],
];
/** @type {object[]} */
const rows = [];
for (const [networks, rivals] of CASES)
  await Stage.of(async (stage) => void rows.push(await measure(stage, networks, rivals)))();
console.table(rows);
