/** A picture that waited less than this found the worker keeping up. */
const PROMPT_S = 0.25;
/** A network's burst of work leaves a backlog too, but one that shrinks within this time. */
const GRACE_S = 2;
/** The page skips pictures soon after this, so the backlog would grow no further. */
const HOPELESS_S = 2.5;

/** Tells a phone that is too slow from one that only works in bursts. */
export class Backlog {
  /** Since the worker was last prompt. @type {{time: number, waited: number} | undefined} */
  #mark;

  /**
   * Whether there is too much work. After a yes, the lighter load gets its own grace.
   * @param {number} time At which a picture's turn has come, in seconds.
   * @param {number} waited How long it waited for that.
   */
  isTooMuch(time, waited) {
    if (waited < PROMPT_S) {
      this.#mark = undefined;
      return false;
    }
    const mark = (this.#mark ??= { time, waited });
    if (time < mark.time + GRACE_S) return false;
    this.#mark = { time, waited };
    return waited >= Math.min(mark.waited, HOPELESS_S);
  }
}
