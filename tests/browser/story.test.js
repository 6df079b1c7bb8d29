import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { numberFrames, SteppedWearable, watchFrames } from "./in-step.js";
import { Phone } from "./phone.js";
import { LAN_NAME, Stage, until } from "./stage.js";
import { Wire } from "./wire.js";

/** All that a phone may say. @type {Record<string, RegExp>} */
const MESSAGES = {
  hello: /^,"protocol":2$/,
  pong: /^,"id":\d+,"time":[\d.]+$/,
  challenge: /^$/,
  look: /^,"passkey":{("\w+":"[\w-]{1,400}",?){3}}$/,
  advice: /^(,"(now|worst)":"[a-z_]{1,20}"){0,2}$/,
  face: /^$/,
  samples: /^,"times":\[[\d.,]+\],"values":\[(\[[^,\]"]{1,25}\],?)+\]$/,
};
/** A pulse takes about half, with its framing. Even the networks' crops of 36 pixels a side take 117,000. */
const MOST_BYTES_A_SECOND = 8000;

/**
 * @param {(string | Buffer)[]} frames Of the phone's socket.
 * @param {number} seconds For which it looked.
 */
function assertOnlyAPulse(frames, seconds) {
  let samples = 0;
  for (const frame of frames) {
    assert.ok(typeof frame === "string", "a binary message");
    const [, type, rest] = /^{"type":"(\w+)"(.*)}$/.exec(frame) ?? [];
    assert.match(rest, MESSAGES[type]);
    samples += JSON.parse(frame).values?.length ?? 0;
  }
  assert.ok(samples > 0 && samples <= 30 * seconds, `${samples} samples in ${seconds} s`);
}

test(
  "over TLS, a passkey and a look unlock the owner's ring alone, no picture leaves the phone, and a hand-over locks it",
  Stage.of(async (stage) => {
    const video = stage.simulate("face.y4m", "--seed=1", "--duration=35");
    const framesASecond = numberFrames(video);
    const owner = stage.simulate("owner.csv", "--seed=1", "--duration=600");
    const stranger = stage.simulate("stranger.csv", "--seed=5", "--duration=900");

    const { link, origin } = await stage.serve("--lan", "--hostname", LAN_NAME);
    assert.match(origin, new RegExp(`^https://${LAN_NAME}:`));
    const authority = stage.path("state/certificates/samepulse.test/authority.crt");
    const wire = await Wire.to(stage, origin);
    const context = await stage.launch({ video, authority, wire });
    const dashboard = await Dashboard.open(context, link);

    const token = await dashboard.pairWearable("Ring");
    const ring = new SteppedWearable(stage, { origin, token, authority, recording: owner });
    // Only Chromium can be told where the name leads.
    await dashboard.stream(stage, "Other ring", stranger, (command) =>
      command.replace(`//${LAN_NAME}`, "//localhost"),
    );

    const phone = await Phone.open(context, (await dashboard.offer("Phone", "Phone")).link);
    await phone.pairWithPasskey();
    await phone.says("2 wearables ask to be unlocked");
    assert.deepEqual(await phone.cameras(), []);

    await watchFrames(phone.page, (frame, time) => ring.follow(frame / framesASecond, time));
    /** Of the page and its worker. @type {string[]} */
    const requests = [];
    phone.page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    const before = { bytes: wire.bytesSent, ms: performance.now() };
    assert.deepEqual(await phone.lookAt(["Ring", "Other ring"]), {
      Ring: "Matched",
      "Other ring": "No match",
    });
    await until("the camera is off", async () => !(await phone.cameras()).includes("live"));

    const seconds = (performance.now() - before.ms) / 1000;
    assertOnlyAPulse(phone.sent, seconds);
    assert.ok(requests.includes(`GET ${origin}/camera-module.js`), "the worker is watched");
    for (const request of requests)
      assert.match(request.replace(origin, ""), /^GET \/[a-z-]+\.js$/);
    const rate = (wire.bytesSent - before.bytes) / seconds;
    assert.ok(rate > 0 && rate < MOST_BYTES_A_SECOND, `the browser sent ${rate} bytes a second`);

    await dashboard.shows("Ring", "Trusted");
    assert.equal(await dashboard.state("Other ring"), "Locked");

    ring.handTo(stranger);
    await dashboard.shows("Ring", "Locked");
    assert.match(await dashboard.card("Ring").innerText(), /Another wearer/);
    assert.match(await dashboard.page.locator("#history").innerText(), /Another wearer/);
    assert.doesNotMatch(JSON.stringify(ring.heard), /score|reason|values/);
  }),
);
