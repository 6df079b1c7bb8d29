import { execFileSync } from "node:child_process";

/**
 * The first seconds of a video, as a .y4m file of 4:2:0.
 * @param {string} path
 * @param {number} seconds
 */
export function decode(path, seconds) {
  const options = `-t ${seconds} -pix_fmt yuv420p -f yuv4mpegpipe -`.split(" ");
  const words = ["-nostdin", "-v", "error", "-threads", "1", "-i", path, ...options];
  return execFileSync("ffmpeg", words, { maxBuffer: 2 ** 30 });
}

/**
 * The pictures of such a file, as a camera takes them.
 * @param {Buffer} file
 */
export function picturesOf(file) {
  const start = file.indexOf("\n") + 1;
  const header = file.toString("latin1", 0, start).match(/ W(\d+) H(\d+) F(\d+):(\d+)/) ?? [];
  const [width, height, count, seconds] = header.slice(1).map(Number);
  const marker = "FRAME\n".length;
  const size = marker + (width * height * 3) / 2;
  return Array.from({ length: (file.length - start) / size }, (_, index) => ({
    time: (index * seconds) / count,
    format: "I420",
    width,
    height,
    data: file.subarray(start + index * size + marker, start + (index + 1) * size),
  }));
}
