/** @import {Taken} from "./picture-taker.js" */
import { ExposureLock } from "./exposure.js";
import { now } from "./link.js";
import { lightOf, PictureTaker } from "./picture-taker.js";

const WISH = { video: { facingMode: "user", width: 640, height: 480, frameRate: 30 } };
/** It bounds the work for a camera that insists on more. */
const CLOSEST_PICTURES_S = 0.02;
const RELEASE_WITHIN_MS = 300;

const BUSY = "Another program was using the camera. Close it, and try again.";
/** @type {Record<string, string>} */
const TROUBLES = {
  NotAllowedError: "The camera is blocked. Allow it for this page in the browser's settings.",
  NotFoundError: "This device has no camera. Plug one in, or pair a phone that has one.",
  NotReadableError: BUSY,
  // As Firefox says it.
  AbortError: BUSY,
};

/**
 * When a frame was captured, in seconds on the page's clock. Not every browser says, or says so on
 * that clock, and the nearest thing is then when the frame reached the page.
 * @param {VideoFrameCallbackMetadata} frame
 */
function timeOf({ captureTime = NaN, presentationTime }) {
  return (Math.abs(presentationTime - captureTime) < 2000 ? captureTime : presentationTime) / 1000;
}

function open() {
  return navigator.mediaDevices.getUserMedia(WISH).catch((cause) => {
    throw new Error(TROUBLES[cause.name] ?? "The camera didn't start.", { cause });
  });
}

/** @param {MediaStream} stream */
const stop = (stream) => stream.getTracks().forEach((track) => track.stop());

/** Films for one look. */
export class Camera {
  /** The exposure is locked once there is one. */
  hasFace = false;
  #video;
  #lastTime = -Infinity;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.#video = video;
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

  /** Throws if it won't start, which only opening it can show. No picture is taken. */
  static async test() {
    stop(await open());
  }

  /**
   * Films until `signal` aborts, and throws if the camera fails before that.
   * @param {AbortSignal} signal
   * @param {(picture: Taken) => void} onPicture
   */
  async film(signal, onPicture) {
    const stream = await open();
    // The look may have ended meanwhile.
    if (signal.aborted) return stop(stream);
    const [track] = stream.getTracks();
    const exposure = new ExposureLock(track);
    const video = this.#video;
    const taker = new PictureTaker(video);
    let handedOn = Promise.resolve();
    let callback = 0;
    try {
      video.srcObject = stream;
      await new Promise((resolve, reject) => {
        signal.addEventListener("abort", resolve);
        track.onended = () => reject(new Error("The camera stopped."));
        /** @type {VideoFrameRequestCallback} */
        const onFrame = (_, frame) => {
          callback = video.requestVideoFrameCallback(onFrame);
          const time = timeOf(frame);
          if (!this.#isFresh(time)) return;
          // In their order, however long each copy takes.
          handedOn = Promise.all([taker.take(time), handedOn]).then(([picture]) => {
            if (!picture || signal.aborted) return;
            exposure.follow(lightOf(picture), time, this.hasFace);
            onPicture(picture);
          }, reject);
        };
        callback = video.requestVideoFrameCallback(onFrame);
        video.play().catch(reject);
      });
    } finally {
      video.cancelVideoFrameCallback(callback);
      if (video.srcObject === stream) video.srcObject = null;
      taker.forget();
      await Promise.race([
        exposure.release(),
        new Promise((resolve) => setTimeout(resolve, RELEASE_WITHIN_MS)),
      ]);
      stop(stream);
    }
  }

  /** Whether a frame is neither stale nor too soon. @param {number} time */
  #isFresh(time) {
    const soonest = Math.max(this.#lastTime + CLOSEST_PICTURES_S, now() - 1);
    if (this.#video.videoWidth === 0 || time < soonest) return false;
    this.#lastTime = time;
    return true;
  }
}
