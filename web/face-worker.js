// Reads one look's pictures, away from the page's thread. It uses no network.
/** @import {Kit} from "./camera-kit.js" */
/** @import {Picture} from "./camera-module.js" */
import { Backlog } from "./backlog.js";
import { openCamera } from "./camera-module.js";

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/**
 * What one picture gave. The codes and the samples are the protocol's.
 * @typedef {object} Reading
 * @property {Box | null} face In shares of the picture.
 * @property {boolean} found Whether the pulse has begun: a face was fit to read, and any warm-up is over.
 * @property {{now?: string, worst?: string}} advice
 * @property {string[]} extractors Those that run.
 * @property {Float64Array} times
 * @property {Float64Array} values
 */

/** @typedef {{type: "open", kit: Kit} | {type: "picture", picture: Picture, sentMs: number} | {type: "close"}} Request */
/** @typedef {{type: "opened"} | {type: "reading"} & Reading | {type: "failed", why: string}} Answer */

/** The costliest first. */
const NETWORKS = ["tn-rppg", "me-rppg"];

const backlog = new Backlog();
/** @type {Awaited<ReturnType<typeof openCamera>> | undefined} */
let camera;
/** From when there may be a pulse. @type {number | undefined} */
let startsAt;

/** @param {Answer} answer */
const tell = (answer) => postMessage(answer);

/**
 * @param {Picture} picture
 * @param {number} sentMs By `Date.now`, the one clock that the two threads share.
 */
function read(picture, sentMs) {
  if (!camera) return;
  const { extractors } = camera;
  const spare = extractors.length > 1 && NETWORKS.find((name) => extractors.includes(name));
  if (spare && backlog.isTooMuch(Date.now() / 1000, (Date.now() - sentMs) / 1000))
    camera.drop(spare);

  const { face, advice, times, values } = camera.push(picture);
  const { time, rotation = 0 } = picture;
  const sides = [picture.width, picture.height];
  const [width, height] = rotation % 180 === 0 ? sides : sides.reverse();
  // It asks for a blink only when all else is well.
  if (face && (advice?.code ?? "blink") === "blink") startsAt ??= time + camera.warmUp;
  tell({
    type: "reading",
    face: face && {
      left: face.left / width,
      top: face.top / height,
      width: face.width / width,
      height: face.height / height,
    },
    found: time >= (startsAt ?? Infinity),
    advice: { now: advice?.code, worst: camera.explain(startsAt ?? time)?.code },
    extractors: camera.extractors,
    times,
    values,
  });
}

/** @param {MessageEvent<Request>} event */
onmessage = async ({ data: request }) => {
  try {
    if (request.type === "picture") return read(request.picture, request.sentMs);
    if (request.type === "open") {
      camera = await openCamera(request.kit.wasm, request.kit);
      return tell({ type: "opened" });
    }
    camera?.close();
    close();
  } catch (error) {
    tell({ type: "failed", why: error instanceof Error ? error.message : String(error) });
  }
};
