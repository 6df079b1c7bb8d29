/** A camera needs about this long to find its exposure. */
const SETTLES_S = 1;
/** A picture that gets darker or brighter by this factor needs the automatic controls back. */
const MOST_CHANGE = 1.3;
/** A prime, so that the samples form no columns. */
const PIXELS_APART = 101;
const CONTROLS = ["exposureMode", "whiteBalanceMode"];

/** @param {ArrayLike<number>} pixels Luma, or R, G, B, A, of which it takes the green. */
function brightnessOf(pixels) {
  let sum = 0;
  for (let at = 1; at < pixels.length; at += 4 * PIXELS_APART) sum += pixels[at];
  return sum / pixels.length;
}

/**
 * Holds a camera's exposure and white balance, whose corrections are far larger than the pulse.
 * Some cameras jump to another exposure when they are locked, so it watches the result.
 */
export class ExposureLock {
  #track;
  /** Those that this camera can lock, and that are automatic now. */
  #controls;
  /** @type {number | undefined} */
  #firstTime;
  /** While it is locked, the brightness from just before. @type {number | undefined} */
  #before;

  /** @param {Pick<MediaStreamTrack, "getCapabilities" | "getSettings" | "applyConstraints">} track */
  constructor(track) {
    this.#track = track;
    const [can, is] = [track.getCapabilities?.() ?? {}, track.getSettings()];
    this.#controls = CONTROLS.filter(
      (name) => Reflect.get(can, name)?.includes("manual") && Reflect.get(is, name) !== "manual",
    );
  }

  /**
   * @param {ArrayLike<number>} pixels Of each picture.
   * @param {number} time
   * @param {boolean} hasFace
   */
  follow(pixels, time, hasFace) {
    if (this.#controls.length === 0) return;
    this.#firstTime ??= time;
    if (this.#before !== undefined) {
      const change = brightnessOf(pixels) / this.#before;
      if (Math.max(change, 1 / change) > MOST_CHANGE) this.release();
    } else if (hasFace && time >= this.#firstTime + SETTLES_S) {
      this.#before = brightnessOf(pixels);
      this.#set("manual");
    }
  }

  /** For good. A webcam would keep the lock for its next user. */
  async release() {
    const released = this.#before !== undefined && this.#set("continuous");
    this.#before = undefined;
    this.#controls = [];
    await released;
  }

  /** A refusal leaves the camera as it was, which is no reason to end a look. @param {string} mode */
  #set(mode) {
    const modes = Object.fromEntries(this.#controls.map((name) => [name, mode]));
    return this.#track.applyConstraints({ advanced: [modes] }).catch(() => {});
  }
}
