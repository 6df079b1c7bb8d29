import assert from "node:assert/strict";
import { test } from "node:test";

import { Backlog } from "../../web/backlog.js";

/**
 * Plays 30 s of pictures to a simulated worker, and gives the networks that it keeps, and the
 * longest wait in the last 10 s.
 * @param {number} slowness Against a phone that needs a tenth of its time for the face, and two
 *   tenths for each network.
 */
function look(slowness) {
  const backlog = new Backlog();
  const networks = ["in bursts", "steady"];
  let [freeAt, longest] = [0, 0];
  for (let picture = 1; picture <= 900; ++picture) {
    const time = picture / 30;
    const turn = Math.max(time, freeAt);
    if (backlog.isTooMuch(turn, turn - time)) networks.shift();
    const burst = networks.length > 1 && picture % 120 === 0 ? 4 * 0.2 : 0;
    freeAt = turn + slowness * ((0.1 + (networks.length > 0 ? 0.2 : 0)) / 30 + burst);
    if (time > 20) longest = Math.max(longest, turn - time);
  }
  return { kept: networks.length, longest };
}

test("a phone keeps as many networks as it has time for", () => {
  const slownesses = [0.5, 1, 1.8, 2.3, 3.6, 6];
  const looks = slownesses.map(look);
  assert.deepEqual(
    looks.map(({ kept }) => kept),
    [2, 2, 2, 1, 0, 0],
  );
  for (const { longest } of looks) assert.ok(longest < 2, `a picture waited ${longest} s`);
});
