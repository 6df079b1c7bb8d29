/** @import {CameraOffer} from "./protocol.js" */
import { fetchFile } from "./api.js";

/** @typedef {{wasm: WebAssembly.Module, weights: ArrayBuffer[], extractors?: string[]}} Kit */

async function compileModule() {
  const bytes = await fetchFile("/samepulse-camera.wasm");
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new Error(
      "This browser can't read a pulse: it lacks WebAssembly with SIMD. Update it, or exempt this page from its lockdown mode.",
      { cause },
    );
  }
}

/** The camera's module and weights. It fetches them at once, so that no look waits for them. */
export class CameraKit {
  #offer;
  #token;
  /** @type {Promise<Kit> | undefined} */
  #kit;

  /**
   * @param {CameraOffer} offer
   * @param {string} token
   */
  constructor(offer, token) {
    this.#offer = offer;
    this.#token = token;
    this.get();
  }

  /** @param {CameraOffer} offer */
  answers(offer) {
    return JSON.stringify(offer) === JSON.stringify(this.#offer);
  }

  /** After a failure, the next call tries again. */
  get() {
    if (!this.#kit) {
      this.#kit = this.#fetch();
      this.#kit.catch(() => (this.#kit = undefined));
    }
    return this.#kit;
  }

  /** @returns {Promise<Kit>} */
  async #fetch() {
    const { extractor, weights: paths } = this.#offer;
    const [wasm, ...weights] = await Promise.all([
      compileModule(),
      ...paths.map((path) => fetchFile(path, this.#token)),
    ]);
    return { wasm, weights, extractors: extractor ? [extractor] : undefined };
  }
}
