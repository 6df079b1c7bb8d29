/** @import {Box} from "./face-worker.js" */
import { element, find, sentence, setText } from "./dom.js";

/** In percent. The guide moves in such steps, so that it is seldom drawn anew. */
const GUIDE_STEP = 2;

/** What a look shows: the preview, a guide around the face, progress and advice. */
export class Viewfinder {
  video = find("#preview video", HTMLVideoElement);
  #drawing = find("#preview img", HTMLImageElement);
  #preview = element("#preview");
  #guide = element("#face-guide");
  #progress = find("#progress", HTMLProgressElement);

  constructor() {
    this.video.onresize = () => this.#fit(this.video.videoWidth, this.video.videoHeight);
  }

  /** @param {boolean} simulated */
  reset(simulated) {
    this.video.hidden = simulated;
    this.#drawing.hidden = element("#preview .tag").hidden = !simulated;
    this.#guide.hidden = simulated;
    if (simulated) this.#fit(this.#drawing.naturalWidth, this.#drawing.naturalHeight);
    this.showFace(null);
    this.showProgress(0, null);
  }

  /** @param {Box | null} face In shares of the picture. */
  showFace(face) {
    const insets = face
      ? [face.top, 1 - face.left - face.width, 1 - face.top - face.height, face.left]
      : [];
    this.#guide.style.inset = insets
      .map((share) => `${GUIDE_STEP * Math.round((100 * share) / GUIDE_STEP)}%`)
      .join(" ");
    this.#guide.classList.toggle("found", face !== null);
  }

  /**
   * @param {number} fraction
   * @param {string | null} advice
   */
  showProgress(fraction, advice) {
    this.#progress.value = fraction;
    setText(element("#advice"), sentence(advice ?? "Hold still, and look at the camera"));
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #fit(width, height) {
    if (height > 0) this.#preview.style.setProperty("--aspect", String(width / height));
  }
}
