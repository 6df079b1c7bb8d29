/** @import {LinkOptions} from "./link.js" */
/** @import {Message} from "./protocol.js" */
/** @import {Samples} from "./sensors.js" */
import { Link, now } from "./link.js";

/** A sensor may notify for every sample, which would be more messages than the service takes. */
const GATHER_S = 0.1;
/** Even with eight channels, these fit in a message. */
const MOST_ROWS = 200;
/** A clock that gains or loses this much on the page's, at once, was set. */
const CLOCK_STEP_S = 3;
/** A request lapses. It is renewed as samples come, since a hidden page's timers are slowed. */
export const ASK_EVERY_S = 5;
const SILENCE_S = 3;

/**
 * Is a sensor's wearable toward the service. It connects when the first samples tell what kind, and
 * asks to be unlocked whenever it is locked.
 */
export class Forwarder {
  #options;
  /** @type {Link | undefined} */
  #link;
  /** @type {number[]} */
  #times = [];
  /** @type {Samples["values"]} */
  #values = [];
  #sentAt = -Infinity;
  #lastTime = -Infinity;
  /** The page's clock less the samples', at their last arrival. */
  #offset = NaN;
  #fedAt = -Infinity;
  #askAt = Infinity;
  #locked = false;

  /** @param {Pick<LinkOptions, "token" | "onMessage" | "onStatus">} options */
  constructor(options) {
    this.#options = options;
  }

  /** Whether the sensor is sending. */
  get isFed() {
    return now() < this.#fedAt + SILENCE_S;
  }

  /**
   * @param {Samples} samples
   * @param {"auto" | "down"} polarity
   */
  push({ clock, times, values }, polarity) {
    this.#fedAt = now();
    const offset = now() - times[times.length - 1];
    if (Math.abs(offset - this.#offset) > CLOCK_STEP_S) {
      this.close();
      this.#options.onStatus("down");
    }
    this.#offset = offset;
    const hello = { clock, polarity, channels: values[0].length };
    this.#link ??= new Link({
      ...this.#options,
      hello,
      tellsTime: clock === "round-trip",
      onMessage: (message) => this.#receive(message),
    });
    if (this.#locked && now() >= this.#askAt) {
      this.#askAt = now() + ASK_EVERY_S;
      this.#link.send({ type: "unlock" });
    }

    times.forEach((time, row) => {
      if (time <= this.#lastTime) return;
      this.#lastTime = time;
      this.#times.push(time);
      this.#values.push(values[row]);
    });
    if (now() < this.#sentAt + GATHER_S) return;
    this.#sentAt = now();
    while (this.#times.length > 0) {
      const [some, their] = [this.#times.splice(0, MOST_ROWS), this.#values.splice(0, MOST_ROWS)];
      this.#link.send({ type: "samples", times: some, values: their });
    }
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "state") this.#locked = message.state === "locked";
    if (message.type === "state" || message.type === "result") this.#askAt = now();
    this.#options.onMessage(message);
  }

  /** The wearable locks, as it is no longer connected. */
  close() {
    this.#link?.close();
    this.#link = undefined;
    this.#times = [];
    this.#values = [];
    this.#lastTime = -Infinity;
  }
}
