import { Refusal } from "./api.js";
import { describe, setText } from "./dom.js";

/** No answer, a clash with what is going on, and a wait. These end by themselves. */
const PASSING = [0, 409, 429];
const PASSING_SHOWN_MS = 5000;

/** Why the last thing that the user asked for failed, for no longer than that is true. */
export class Problem {
  #alert;
  #timer = 0;

  /** @param {Element} alert */
  constructor(alert) {
    this.#alert = alert;
  }

  /** @param {unknown} cause An error, or a text. */
  show(cause) {
    clearTimeout(this.#timer);
    const passes = cause instanceof Refusal && PASSING.includes(cause.status);
    this.#timer = passes ? setTimeout(() => this.clear(), PASSING_SHOWN_MS) : 0;
    setText(this.#alert, describe(cause));
  }

  clear() {
    this.show("");
  }

  /** The service has told of a change, which may have ended the cause. */
  noteChange() {
    if (this.#timer) this.clear();
  }

  /** @param {() => Promise<unknown>} action */
  async attempt(action) {
    this.clear();
    await action().catch((error) => this.show(error));
  }
}
