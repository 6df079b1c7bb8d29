import assert from "node:assert/strict";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { numberFrames, SteppedWearable, watchFrames } from "./in-step.js";
import { Phone } from "./phone.js";
import { LAN_NAME, Stage } from "./stage.js";

test(
  "over TLS, a passkey and a look unlock the owner's ring alone, and a hand-over locks it",
  Stage.of(async (stage) => {
    const video = stage.simulate("face.y4m", "--seed=1", "--duration=35");
    const framesASecond = numberFrames(video);
    const owner = stage.simulate("owner.csv", "--seed=1", "--duration=600");
    const stranger = stage.simulate("stranger.csv", "--seed=5", "--duration=900");

    const { link, origin } = await stage.serve("--lan", "--hostname", LAN_NAME);
    assert.match(origin, new RegExp(`^https://${LAN_NAME}:`));
    const authority = stage.path("state/certificates/samepulse.test/authority.crt");
    const context = await stage.launch({ video, authority });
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
    assert.deepEqual(await phone.lookAt(["Ring", "Other ring"]), {
      Ring: "Matched",
      "Other ring": "No match",
    });
    assert.deepEqual(new Set(await phone.cameras()), new Set(["ended"]));

    await dashboard.shows("Ring", "Trusted");
    assert.equal(await dashboard.state("Other ring"), "Locked");

    ring.handTo(stranger);
    await dashboard.shows("Ring", "Locked");
    assert.match(await dashboard.card("Ring").innerText(), /Another wearer/);
    assert.match(await dashboard.page.locator("#history").innerText(), /Another wearer/);
    assert.doesNotMatch(JSON.stringify(ring.heard), /score|reason|values/);
  }),
);
