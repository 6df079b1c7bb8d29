// Times the camera's WebAssembly module on pictures of 640×480, in processor time.
// Usage: node module.js samepulse-camera.wasm MODELS_FOLDER VIDEO
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

import { openCamera } from "../../web/camera-module.js";

const [width, height, rate, seconds] = [640, 480, 30, 10];
const [wasmPath, models, video] = process.argv.slice(2);

function processorMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * @param {string} format
 * @param {string} [filter] A further one of ffmpeg's.
 */
function film(format, filter = "null") {
  const filters = `fps=${rate},scale=${width}:${height},${filter},format=${format.toLowerCase()}`;
  const words = ["-v", "error", "-i", video, "-frames", `${rate * seconds}`, "-vf", filters];
  const bytes = execFileSync("ffmpeg", [...words, "-f", "rawvideo", "-"], { maxBuffer: 2 ** 30 });
  const size = width * height * (format === "RGBA" ? 4 : 1.5);
  return Array.from({ length: bytes.length / size }, (_, index) => {
    const data = bytes.subarray(index * size, (index + 1) * size);
    return { time: index / rate, format, width, height, data };
  });
}

/**
 * @param {string} name
 * @param {ReturnType<typeof film>} pictures
 * @param {string[]} networks Their files.
 */
async function time(name, pictures, networks) {
  const weights = networks.map((file) => readFileSync(`${models}/${file}`));
  const camera = await openCamera(wasm, { weights });
  const times = pictures.map((picture) => {
    const before = processorMs();
    camera.push(picture);
    return processorMs() - before;
  });
  const mean = times.reduce((sum, each) => sum + each) / times.length;
  const share = ((mean * rate) / 10).toFixed(0);
  const longest = Math.max(...times).toFixed(0);
  const label = `${name}, ${camera.extractors.join(" + ")}`.padEnd(32);
  console.log(
    `${label}${mean.toFixed(1)} ms a picture, ${share}% of a core, ${longest} ms at most`,
  );
  camera.close();
}

const wasm = await WebAssembly.compile(readFileSync(wasmPath));
if (existsSync(video)) {
  const installed = ["me-rppg.onnx", "tn-rppg.h5"].filter((file) =>
    existsSync(`${models}/${file}`),
  );
  const pictures = film("RGBA");
  for (let count = installed.length; count >= 0; --count) {
    await time("RGBA", pictures, installed.slice(0, count));
  }
  await time("NV12", film("NV12"), []);
  await time("RGBA with no face", film("RGBA", "vflip"), []);
} else {
  console.error(`skipped: no video at ${video}`);
}
