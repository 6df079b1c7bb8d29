/** @import {Picture} from "./camera-module.js" */

/** @typedef {Picture & {data: Uint8Array | Uint8ClampedArray}} Taken */

/** It bounds the work for a camera that insists on more. */
const LONGEST_SIDE = 1280;
const PLANAR = ["I420", "NV12"];

/** Copies pictures out of a video. */
export class PictureTaker {
  #video;
  #context = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d", { willReadFrequently: true })
  );
  /** Until that fails once. A browser that doesn't tell a frame's rotation may have hidden one. */
  #copiesPlanes = "rotation" in (window.VideoFrame?.prototype ?? {});

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.#video = video;
  }

  /**
   * The picture that the video shows now, unless it is lost.
   * @param {number} time
   * @returns {Promise<Taken | undefined>}
   */
  async take(time) {
    if (!this.#copiesPlanes) return this.#draw(time);
    const picture = await this.#copyPlanes(time).catch(() => undefined);
    if (!picture) this.#copiesPlanes = false;
    return picture;
  }

  forget() {
    this.#context.canvas.width = 0;
  }

  /** The camera's own planes cost far less than a canvas. @param {number} time */
  async #copyPlanes(time) {
    const frame = new VideoFrame(this.#video);
    try {
      const { width = Infinity, height = Infinity } = frame.visibleRect ?? {};
      const format = frame.format ?? "";
      const [rotation, flip] = [Reflect.get(frame, "rotation"), Reflect.get(frame, "flip")];
      if (!PLANAR.includes(format) || flip || Math.max(width, height) > LONGEST_SIDE)
        return undefined;
      const { fullRange, matrix } = frame.colorSpace;
      const data = new Uint8Array(frame.allocationSize());
      const layout = await frame.copyTo(data);
      return { time, format, width, height, data, layout, rotation, fullRange, matrix };
    } finally {
      frame.close();
    }
  }

  /** It scales only if it must, since that may skip pixels that carry the pulse. @param {number} time */
  #draw(time) {
    const { videoWidth, videoHeight } = this.#video;
    const scale = Math.min(1, LONGEST_SIDE / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(scale * side));
    const { canvas } = this.#context;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.#context.drawImage(this.#video, 0, 0, width, height);
    const { data } = this.#context.getImageData(0, 0, width, height);
    return { time, format: "RGBA", width, height, data };
  }
}

/** The part of a picture's data that shows how bright it is. @param {Taken} picture */
export const lightOf = ({ format, width, height, data }) =>
  PLANAR.includes(format) ? data.subarray(0, width * height) : data;
