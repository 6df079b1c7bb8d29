import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Dashboard } from "./dashboard.js";
import { numberFrames, SteppedWearable, watchFrames } from "./in-step.js";
import { Phone } from "./phone.js";
import { SHARED, Stage } from "./stage.js";

const FACES = join(SHARED, "data", "face");
/** The videos are heavily compressed. This stretch has a pulse that matches with time to spare. */
const FIRST_FRAME = 464;
const FRAMES = 1000;

test(
  "a real face unlocks the sensor on its own finger alone, and a hand-over locks it",
  { skip: !existsSync(FACES) && `skipped: no real data at ${FACES}` },
  Stage.of(async (stage) => {
    const video = stage.path("face.y4m");
    const cut = `trim=start_frame=${FIRST_FRAME}:end_frame=${FIRST_FRAME + FRAMES},setpts=PTS-STARTPTS`;
    execFileSync("ffmpeg", [
      "-v",
      "error",
      "-i",
      join(FACES, "16.mp4"),
      "-vf",
      cut,
      "-pix_fmt",
      "yuv420p",
      video,
    ]);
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
