/** @import {CameraKit} from "./camera-kit.js" */
/** @import {Reading} from "./face-worker.js" */
/** @import {Link} from "./link.js" */
/** @import {Viewfinder} from "./viewfinder.js" */
import { Camera } from "./camera.js";
import { FaceReader } from "./face-reader.js";

/** Within a message's limit, with full-length numbers. */
const SAMPLES_IN_MESSAGE = 500;
const STALLED_AFTER_MS = 2000;

/**
 * One look's way from the camera to the service. Pictures go to the worker alone, and the link gets
 * only the pulse and the codes of the advice.
 */
export class Filming {
  #link;
  #viewfinder;
  #signal;
  #camera;
  /** @type {FaceReader | undefined} */
  #reader;
  #found = false;
  /** @type {Reading["advice"]} */
  #advice = {};
  #stall = 0;

  /**
   * @param {Link} link
   * @param {Viewfinder} viewfinder
   * @param {AbortSignal} signal Ends it.
   */
  constructor(link, viewfinder, signal) {
    this.#link = link;
    this.#viewfinder = viewfinder;
    this.#signal = signal;
    this.#camera = new Camera(viewfinder.video);
    signal.addEventListener("abort", () => clearTimeout(this.#stall));
  }

  /**
   * Does all that can be done before a proof, so that none is spent on a look that can't work.
   * @param {CameraKit} kit
   * @param {(error: Error) => void} onFailure For now, and for later.
   */
  prepare(kit, onFailure) {
    const opened = new Promise((onOpen) => {
      const onReading = (/** @type {Reading} */ reading) => this.#report(reading);
      this.#reader = new FaceReader(this.#signal, { onOpen, onReading, onFailure });
    });
    return Promise.all([Camera.test(), kit.get().then((it) => this.#reader?.open(it)), opened]);
  }

  /** Throws if the camera fails. */
  run() {
    this.#expectPicture();
    return this.#camera.film(this.#signal, (picture) => {
      this.#expectPicture();
      if (this.#reader?.hasRoom) this.#reader.read(picture);
    });
  }

  #expectPicture() {
    clearTimeout(this.#stall);
    this.#stall = window.setTimeout(
      () => this.#advise({ now: "missing_pictures", worst: "missing_pictures" }),
      STALLED_AFTER_MS,
    );
  }

  /** @param {Reading} reading */
  #report({ face, found, advice, times, values }) {
    this.#viewfinder.showFace(face);
    if (found && !this.#found) {
      this.#found = this.#camera.hasFace = true;
      this.#link.send({ type: "face" });
    }
    this.#advise(advice);
    for (let first = 0; this.#found && first < times.length; first += SAMPLES_IN_MESSAGE) {
      const end = first + SAMPLES_IN_MESSAGE;
      this.#link.send({
        type: "samples",
        times: [...times.subarray(first, end)],
        values: Array.from(values.subarray(first, end), (value) => [value]),
      });
    }
  }

  /** @param {Reading["advice"]} advice */
  #advise(advice) {
    if (advice.now === this.#advice.now && advice.worst === this.#advice.worst) return;
    this.#advice = advice;
    this.#link.send({ type: "advice", ...advice });
  }
}
