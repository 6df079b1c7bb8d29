/** @import {Kit} from "./camera-kit.js" */
/** @import {Answer, Reading, Request} from "./face-worker.js" */
/** @import {Taken} from "./picture-taker.js" */

/** About 3 s of pictures, which take up to 110 MB at 640×480. While more wait for the worker, new ones are skipped. */
const MOST_UNREAD = 90;

/** The page's end of the worker that reads one look. */
export class FaceReader {
  #worker = new Worker("/face-worker.js", { type: "module" });
  #unread = 0;

  /**
   * The worker ends when `signal` aborts, and calls nothing after that.
   * @param {AbortSignal} signal
   * @param {{onOpen: (value?: undefined) => void, onReading: (reading: Reading) => void, onFailure: (error: Error) => void}} listener
   */
  constructor(signal, { onOpen, onReading, onFailure }) {
    const fail = (/** @type {string} */ why) =>
      onFailure(new Error(`This browser couldn't read the pulse: ${why}`));
    this.#worker.onerror = () => fail("its worker failed. Reload the page");
    this.#worker.onmessage = (/** @type {MessageEvent<Answer>} */ { data: answer }) => {
      if (answer.type === "opened") return onOpen();
      if (answer.type === "failed") return fail(answer.why);
      --this.#unread;
      onReading(answer);
    };
    signal.addEventListener("abort", () => {
      this.#worker.onmessage = this.#worker.onerror = null;
      // It wipes its memory, which `terminate` wouldn't.
      this.#post({ type: "close" });
    });
  }

  get hasRoom() {
    return this.#unread < MOST_UNREAD;
  }

  /** @param {Kit} kit */
  open(kit) {
    this.#post({ type: "open", kit });
  }

  /**
   * The picture is the worker's from now on.
   * @param {Taken} picture
   */
  read(picture) {
    ++this.#unread;
    this.#post({ type: "picture", picture, sentMs: Date.now() }, [picture.data.buffer]);
  }

  /**
   * @param {Request} request
   * @param {Transferable[]} [transfer]
   */
  #post(request, transfer = []) {
    this.#worker.postMessage(request, transfer);
  }
}
