/** @import {Stage} from "./stage.js" */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

import { SHARED } from "./stage.js";

export const FACES = join(SHARED, "data", "face");
/** The videos are heavily compressed. This stretch has a pulse that matches with time to spare. */
export const FIRST_FRAME = 464;
const FRAMES = 1000;

/** A real face at 640×480, for Chromium's fake camera. @param {Stage} stage */
export function cutRealFace(stage) {
  const video = stage.path("face.y4m");
  const cut = `trim=start_frame=${FIRST_FRAME}:end_frame=${FIRST_FRAME + FRAMES},setpts=PTS-STARTPTS`;
  const source = join(FACES, "16.mp4");
  execFileSync("ffmpeg", ["-v", "error", "-i", source, "-vf", cut, "-pix_fmt", "yuv420p", video]);
  return video;
}

/** The files of the camera networks that lie beside the recordings. */
export const NETWORKS = ["me-rppg.onnx", "tn-rppg.h5"]
  .map((name) => join(SHARED, "models", name))
  .filter(existsSync);
