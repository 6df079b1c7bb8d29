import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { cutRealFace, FACES, FIRST_FRAME, NETWORKS } from "./face-video.js";
import { numberFrames, SteppedWearable, watchFrames } from "./in-step.js";
import { Phone, PIN } from "./phone.js";
import { Stage, until } from "./stage.js";

test(
  "a real face unlocks the sensor on its own finger alone, and a hand-over locks it",
  { skip: !existsSync(FACES) && `skipped: no real data at ${FACES}` },
  Stage.of(async (stage) => {
    const video = cutRealFace(stage);
    for (const file of NETWORKS) stage.addModel(file);
    const framesASecond = numberFrames(video);

    const { link, origin } = await stage.serve();
    const context = await stage.launch({ video });
    const dashboard = await Dashboard.open(context, link);
    /**
     * @param {string} name
     * @param {string} file
     */
    const wear = async (name, file) =>
      new SteppedWearable(stage, {
        origin,
        token: await dashboard.pairWearable(name),
        recording: join(FACES, file),
      });
    const sensors = [
      await wear("Finger", "16-finger.csv"),
      await wear("Other finger", "12-finger.csv"),
    ];

    const phone = await Phone.open(context, (await dashboard.offer("Phone", "Phone")).link);
    await phone.pairWithPasskey();
    await phone.says("2 wearables ask to be unlocked");
    // The weights come before any tap, and only once.
    const downloads = () =>
      phone.page.evaluate(() =>
        /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"))
          .filter(({ name }) => name.includes("/api/weights/"))
          .map(({ transferSize }) => transferSize > 0),
      );
    for (const isDownloaded of [true, false]) {
      await until(
        "the weights are here",
        async () => (await downloads()).length === NETWORKS.length,
      );
      assert.deepEqual(
        await downloads(),
        NETWORKS.map(() => isDownloaded),
      );
      await phone.page.reload();
    }
    await phone.says("2 wearables ask to be unlocked");
    await watchFrames(phone.page, (frame, time) => {
      for (const sensor of sensors) sensor.follow((FIRST_FRAME + frame) / framesASecond, time);
    });
    assert.deepEqual(await phone.lookAt(["Finger", "Other finger"]), {
      Finger: "Matched",
      "Other finger": "No match",
    });
    await dashboard.shows("Finger", "Trusted");
    assert.equal(await dashboard.state("Other finger"), "Locked");

    sensors[0].handTo(join(FACES, "20-finger.csv"));
    await dashboard.shows("Finger", "Locked");
    assert.match(await dashboard.card("Finger").innerText(), /Another wearer/);
  }),
);

for (const [camera, first, last] of [
  ["auto", "me-rppg+pbv+tn-rppg", "pbv"],
  ["me-rppg", "me-rppg+pbv", "pbv"],
  ["tn-rppg", "tn-rppg", "tn-rppg"],
]) {
  test(
    `with --camera ${camera} a phone reads by ${first}, and by ${last} if it falls behind`,
    { skip: NETWORKS.length < 2 && "skipped: no real data, for want of both networks" },
    Stage.of(async (stage) => {
      for (const file of NETWORKS) stage.addModel(file);
      const { link } = await stage.serve(`--camera=${camera}`);
      const context = await stage.launch();
      const dashboard = await Dashboard.open(context, link);
      await dashboard.stream(stage, "Ring", stage.simulate("ring.csv", "--duration=300"));
      const phone = await Phone.withPin(context, dashboard, "Phone");
      await phone.says("1 wearable asks to be unlocked");
      // To the worker, each picture has then waited for 3 s.
      await phone.page.evaluate(() => {
        const { now } = Date;
        Date.now = () => now() - 3000;
      });
      await phone.unlock(PIN);
      await until("pictures are read", async () => (await phone.work()).pictures > 90);
      await until(`${last} is left`, async () => (await phone.work()).extractors.at(-1) === last);
      assert.equal((await phone.work()).extractors[0], first);
    }),
  );
}
