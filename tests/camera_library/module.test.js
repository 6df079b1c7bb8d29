import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { openCamera } from "../../web/camera-module.js";
import { decode, picturesOf } from "./y4m.js";

const build = process.env.SAMEPULSE_BUILD ?? "build";
const shared = process.env.SAMEPULSE_SHARED ?? process.env.SAMEPULSE_USUAL_SHARED ?? "../shared";
const wasm = await WebAssembly.compile(readFileSync(`${build}/lib/samepulse-camera.wasm`));
const folder = mkdtempSync(`${tmpdir()}/samepulse-test-`);
process.on("exit", () => rmSync(folder, { recursive: true }));

function samepulse(words, models = folder) {
  const env = { ...process.env, SAMEPULSE_MODELS: models };
  return execFileSync(`${build}/bin/samepulse`, words, { env, encoding: "utf8", stdio: "pipe" });
}

const drawn = `${folder}/drawn.y4m`;
samepulse(["simulate", "--seed", "1", "--duration", "8", "-o", drawn]);
const pictures = picturesOf(readFileSync(drawn));

/** The times and the first channel of all that a camera gives. */
function read(camera, film) {
  const news = [...film.map((picture) => camera.push(picture)), camera.finish()];
  return {
    times: news.flatMap(({ times }) => [...times]),
    pulse: news.flatMap(({ values }) => [...values].filter((_, i) => i % camera.channels === 0)),
  };
}

/** The root mean square of the difference, over that of the expected pulse. */
function errorOf(pulse, expected) {
  assert.equal(pulse.length, expected.length);
  assert.ok(expected.length > 100);
  return Math.hypot(...pulse.map((value, i) => value - expected[i])) / Math.hypot(...expected);
}

async function compareWithNative(t, video, method, models, weights) {
  const lines = samepulse(["pulse", video, "--method", method], models).trim().split("\n");
  const rows = lines.slice(1).map((line) => line.split(",").map(Number));
  const camera = await openCamera(wasm, { weights, extractors: method === "auto" ? [] : [method] });
  const { times, pulse } = read(camera, picturesOf(readFileSync(video)));
  const expected = rows.map((row) => row[1]);
  const error = errorOf(pulse, expected);
  t.diagnostic(`${method} differs by ${error.toExponential(1)}`);
  assert.ok(error < 0.001, `${method} differs by ${error}`);
  assert.ok(times.every((time, i) => Math.abs(time - rows[i][0]) < 1e-3));
}

test("the module imports nothing, so a picture can't leave it", () => {
  assert.deepEqual(WebAssembly.Module.imports(wasm), []);
});

test("a drawn face gives the native pulse", async (t) => {
  for (const method of ["auto", "pos"]) await compareWithNative(t, drawn, method, folder, []);
});

const real = `${shared}/data/face/08.mp4`;
const skip = existsSync(real) && existsSync(`${shared}/models`) ? false : `no real data at ${real}`;
test("a real face gives the native pulse, by each network and by all", { skip }, async (t) => {
  const models = `${shared}/models`;
  const weights = ["me-rppg.onnx", "tn-rppg.h5"].map((name) => readFileSync(`${models}/${name}`));
  writeFileSync(`${folder}/real.y4m`, decode(real, 8));
  for (const method of ["me-rppg", "tn-rppg", "auto"]) {
    await compareWithNative(t, `${folder}/real.y4m`, method, models, weights);
  }
  const camera = await openCamera(wasm, { weights });
  camera.drop("tn-rppg");
  assert.deepEqual(camera.extractors, ["pbv", "me-rppg"]);
});

test("a picture's layout and turn reach the module", async () => {
  const { width, height } = pictures[0];
  const [luma, chroma] = [width * height, (width * height) / 4];
  // Backwards, a picture is upside down, and its planes lie in the other order.
  const layout = [
    { offset: 2 * chroma, stride: width },
    { offset: chroma, stride: width / 2 },
    { offset: 0, stride: width / 2 },
  ];
  assert.equal(pictures[0].data.length, luma + 2 * chroma);
  const turned = pictures.map((picture) => {
    return { ...picture, data: Uint8Array.from(picture.data).reverse(), layout, rotation: 180 };
  });
  const { pulse } = read(await openCamera(wasm), pictures);
  assert.ok(errorOf(read(await openCamera(wasm), turned).pulse, pulse) < 0.01);
});

test("the news has the face, the advice and the start", async () => {
  const camera = await openCamera(wasm);
  const black = { time: -1, format: "RGBA", width: 64, height: 48, data: new ArrayBuffer(12288) };
  const { face, advice, starts } = camera.push(black);
  assert.deepEqual([face, starts], [null, null]);
  assert.deepEqual(advice, { code: "too_dark", text: "too dark: turn toward a light" });
  const news = pictures.slice(0, 70).map((picture) => camera.push(picture))[69];
  assert.ok(Math.abs(news.face.left + news.face.width / 2 - 160) < 15);
  assert.ok(news.starts > 1.5 && news.starts < 2);
  assert.equal(news.advice, null);
  assert.equal(camera.explain(-1).code, "missing_pictures");
  assert.ok(camera.extractors.includes("pbv"));
});

test("bad input throws a code, and the camera goes on", async () => {
  const camera = await openCamera(wasm);
  const [first] = pictures;
  const planes = (offset, stride) => ({ layout: Array(3).fill({ offset, stride }) });
  const faults = {
    bad_format: [{ format: "I444" }, { rotation: 90.5 }, { matrix: "other" }],
    bad_size: [
      { width: 322 },
      { width: 2 ** 32 + 320 },
      { height: undefined },
      { data: first.data.subarray(1) },
      { data: null },
      { layout: [] },
      planes(-8, 320),
      planes(2 ** 32, 320),
    ],
    bad_stride: [planes(0, 319), planes(0, -320)],
    bad_time: [{ time: NaN }, { time: null }],
  };
  for (const [code, changes] of Object.entries(faults)) {
    for (const change of changes)
      assert.throws(() => camera.push({ ...first, ...change }), { code });
  }
  assert.throws(() => camera.drop("pbv"), { code: "invalid_argument" });
  assert.ok(camera.push(first).face);
  assert.throws(() => camera.push(first), { code: "bad_time" });
  await assert.rejects(openCamera(wasm, { weights: [first.data] }), { code: "bad_weights" });
  await assert.rejects(openCamera(wasm, { extractors: ["tn-rppg"] }), { code: "bad_weights" });
  await assert.rejects(openCamera(wasm, { extractors: ["other"] }), { code: "invalid_argument" });
});

test("closing zeroes all memory", async (t) => {
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  const camera = await openCamera(wasm);
  const { memory } = (await instantiate.mock.calls[0].result).exports;
  const holdsAnything = () => new Uint32Array(memory.buffer).some((word) => word !== 0);
  camera.push(pictures[0]);
  assert.ok(holdsAnything());
  camera.close();
  assert.ok(!holdsAnything());
  assert.throws(() => camera.push(pictures[1]), { code: "finished" });
});
