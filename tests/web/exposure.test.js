import assert from "node:assert/strict";
import { test } from "node:test";

import { ExposureLock } from "../../web/exposure.js";

const BOTH = { exposureMode: ["continuous", "manual"], whiteBalanceMode: ["manual", "continuous"] };

/**
 * @param {object} capabilities
 * @param {object} [settings]
 */
function camera(capabilities, settings = {}) {
  /** @type {unknown[]} */
  const asked = [];
  const lock = new ExposureLock({
    getCapabilities: () => capabilities,
    getSettings: () => settings,
    applyConstraints: ({ advanced = [] } = {}) => {
      asked.push(...advanced);
      return Promise.reject(new Error("A camera may refuse"));
    },
  });
  /** @type {(time: number, level: number, hasFace?: boolean) => void} */
  const see = (time, level, hasFace = true) =>
    lock.follow(new Uint8Array(4000).fill(level), time, hasFace);
  return { lock, asked, see };
}

test("it locks once the camera has settled on a face, and lets go at the end", async () => {
  const { lock, asked, see } = camera(BOTH);
  see(0, 20);
  see(0.5, 60);
  see(1.5, 100, false);
  assert.deepEqual(asked, []);
  see(2, 100);
  see(3, 110);
  assert.deepEqual(asked, [{ exposureMode: "manual", whiteBalanceMode: "manual" }]);
  await lock.release();
  assert.deepEqual(asked.slice(1), [
    { exposureMode: "continuous", whiteBalanceMode: "continuous" },
  ]);
});

test("a lock that changes the brightness is undone, for good", () => {
  for (const level of [0, 60, 160]) {
    const { asked, see } = camera({ exposureMode: BOTH.exposureMode });
    [100, 100, level, 100, 100].forEach((each, time) => see(time, each));
    assert.deepEqual(asked, [{ exposureMode: "manual" }, { exposureMode: "continuous" }]);
  }
});

test("it leaves alone what can't be locked, and what its owner has set by hand", async () => {
  const cameras = [
    camera({}),
    camera({ exposureMode: ["continuous"] }),
    camera(BOTH, { exposureMode: "manual", whiteBalanceMode: "manual" }),
  ];
  for (const { lock, asked, see } of cameras) {
    [100, 100, 10].forEach((level, time) => see(time, level));
    await lock.release();
    assert.deepEqual(asked, []);
  }
});
