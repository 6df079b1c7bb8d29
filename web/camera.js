/** @import {Link} from "./link.js" */
/** @import {Area} from "./pictures.js" */
/** @import {Aim} from "./protocol.js" */
import { now } from "./link.js";
import { average, CROP, encodePicture, FRAME } from "./pictures.js";

const FRAME_SIDE = 320;
const SEARCHING_FRAME_S = 0.3;
const AIMED_FRAME_S = 1;
/** Keeps a camera that insists on 60 frames a second, or more, within the service's limits. */
const CLOSEST_CROPS_S = 0.02;
/** In bytes. A picture that would wait behind more is skipped, and frames give way to crops. */
const BACKLOG_FOR_FRAMES = 64_000;
const BACKLOG_FOR_CROPS = 400_000;

/** @type {Record<string, string>} */
const TROUBLES = {
  NotAllowedError: "The camera is blocked. Allow it for this page in the browser's settings.",
  NotFoundError: "This device has no camera. Plug one in, or pair a phone that has one.",
  NotReadableError: "Another program was using the camera. Close it, and try again.",
};

/**
 * When a frame was captured, in seconds on the page's clock. Not every browser says, or says so on
 * that clock, and the nearest thing is then when the frame reached the page.
 * @param {VideoFrameCallbackMetadata} frame
 */
function timeOf({ captureTime = NaN, presentationTime }) {
  return (Math.abs(presentationTime - captureTime) < 2000 ? captureTime : presentationTime) / 1000;
}

/** Films for one look, and sends the service the pictures that it asks for. */
export class Camera {
  /** Where the face is, once the service has found it. @type {Aim | undefined} */
  aim;
  #video;
  #link;
  #context = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  #frameTime = -Infinity;
  #cropTime = -Infinity;

  /**
   * @param {HTMLVideoElement} video
   * @param {Link} link
   */
  constructor(video, link) {
    this.#video = video;
    this.#link = link;
  }

  /** Why no look could work here, as far as that shows with the camera off. Else an empty text. */
  static async trouble() {
    if (!navigator.mediaDevices)
      return "A browser gives the camera to secure pages only. Open this one by https.";
    if (!("requestVideoFrameCallback" in HTMLVideoElement.prototype))
      return "This browser is too old to time the camera's pictures. Update it.";
    // A browser that won't tell gets the benefit of the doubt.
    const devices = await navigator.mediaDevices.enumerateDevices().catch(() => undefined);
    if (devices?.every(({ kind }) => kind !== "videoinput")) return TROUBLES.NotFoundError;
    const permission = await navigator.permissions
      ?.query({ name: "camera" })
      .catch(() => undefined);
    return permission?.state === "denied" ? TROUBLES.NotAllowedError : "";
  }

  /**
   * Films until `signal` aborts, and throws if the camera fails before that.
   * @param {AbortSignal} signal
   */
  async film(signal) {
    const stream = await navigator.mediaDevices
      .getUserMedia({ video: { facingMode: "user", width: 640, height: 480, frameRate: 30 } })
      .catch((cause) => {
        throw new Error(TROUBLES[cause.name] ?? "The camera didn't start.", { cause });
      });
    const video = this.#video;
    let callback = 0;
    try {
      // The look may have ended while the browser was asking for permission.
      if (signal.aborted) return;
      video.srcObject = stream;
      await new Promise((resolve, reject) => {
        signal.addEventListener("abort", resolve);
        stream.getTracks()[0].onended = () => reject(new Error("The camera stopped."));
        /** @type {VideoFrameRequestCallback} */
        const onFrame = (_, frame) => {
          callback = video.requestVideoFrameCallback(onFrame);
          this.#send(timeOf(frame));
        };
        callback = video.requestVideoFrameCallback(onFrame);
        video.play().catch(reject);
      });
    } finally {
      video.cancelVideoFrameCallback(callback);
      stream.getTracks().forEach((track) => track.stop());
      if (video.srcObject === stream) video.srcObject = null;
      this.#context.canvas.width = 0;
    }
  }

  /** @param {number} time */
  #send(time) {
    const { videoWidth: width, videoHeight: height } = this.#video;
    const { backlog } = this.#link;
    const { aim } = this;
    if (width === 0 || time <= Math.max(this.#frameTime, this.#cropTime) || time < now() - 1)
      return;
    const frameDue =
      time >= this.#frameTime + (aim ? AIMED_FRAME_S : SEARCHING_FRAME_S) &&
      backlog < BACKLOG_FOR_FRAMES;
    const cropDue = aim && time >= this.#cropTime + CLOSEST_CROPS_S && backlog < BACKLOG_FOR_CROPS;
    if (!frameDue && !cropDue) return;

    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#context.drawImage(this.#video, 0, 0);
    if (cropDue) {
      this.#cropTime = time;
      const { left, top, side } = aim;
      this.#sendPart(CROP, { left, top, width: side, height: side }, aim, time);
    }
    if (frameDue) {
      this.#frameTime = time;
      const scale = Math.min(1, FRAME_SIDE / Math.max(width, height));
      const size = { width: Math.round(scale * width), height: Math.round(scale * height) };
      this.#sendPart(FRAME, { left: 0, top: 0, ...size }, size, time);
    }
  }

  /**
   * Sends `part` of the canvas, as it would be were the canvas scaled to `whole`.
   * @param {typeof FRAME | typeof CROP} kind
   * @param {Area} part
   * @param {{width: number, height: number}} whole
   * @param {number} time
   */
  #sendPart(kind, part, whole, time) {
    const { canvas } = this.#context;
    const [across, down] = [canvas.width / whole.width, canvas.height / whole.height];
    const [left, top] = [across * part.left, down * part.top];
    const area = {
      left: left % 1,
      top: top % 1,
      width: across * part.width,
      height: down * part.height,
    };
    const pixels = this.#context.getImageData(
      Math.floor(left),
      Math.floor(top),
      Math.ceil(area.left + area.width),
      Math.ceil(area.top + area.height),
    );
    this.#link.send(
      encodePicture(kind, part, time, average(pixels, area, part.width, part.height)),
    );
  }
}
