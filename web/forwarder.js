/** @import {LinkOptions} from "./link.js" */
/** @import {Message} from "./protocol.js" */
/** @import {Pipe, Sensor} from "./sensors.js" */
import { toBase64 } from "./base64.js";
import { Link, now } from "./link.js";

/** A UART may notify for every line, which would be more messages than the service takes. */
const GATHER_S = 0.03;
/** These fit in a message. */
const MOST_BYTES = 8000;
/** A request lapses. It is renewed as packets come, since a hidden page's timers are slowed. */
export const ASK_EVERY_S = 5;
const SILENCE_S = 3;

/** Is a sensor's wearable toward the service, and asks to be unlocked whenever it is locked. */
export class Forwarder {
  #link;
  #gathers;
  /** @type {number[]} */
  #gathered = [];
  #timer = 0;
  #sentAt = -Infinity;
  #fedAt = -Infinity;
  #askAt = Infinity;
  #locked = false;

  /**
   * @param {Sensor["protocol"]} protocol
   * @param {Pick<LinkOptions, "token" | "onMessage" | "onStatus">} options
   */
  constructor(protocol, options) {
    this.#gathers = protocol === "uart";
    this.#link = new Link({
      ...options,
      hello: { packets: protocol },
      onMessage: (message) => {
        this.#receive(message);
        options.onMessage(message);
      },
    });
  }

  /** Whether the sensor is sending. */
  get isFed() {
    return now() < this.#fedAt + SILENCE_S;
  }

  /**
   * @param {Pipe} from
   * @param {Uint8Array} bytes One notification.
   */
  push(from, bytes) {
    if (from === "data") this.#noteData();
    if (!this.#gathers) return this.#send(from, bytes);
    this.#gathered.push(...bytes);
    clearTimeout(this.#timer);
    const wait = this.#sentAt + GATHER_S - now();
    if (wait <= 0 || this.#gathered.length > MOST_BYTES) return this.#flush();
    this.#timer = window.setTimeout(() => this.#flush(), 1000 * wait);
  }

  /** The wearable locks, as it is no longer connected. */
  close() {
    clearTimeout(this.#timer);
    this.#link.close();
  }

  #noteData() {
    this.#fedAt = now();
    if (!this.#locked || now() < this.#askAt) return;
    this.#askAt = now() + ASK_EVERY_S;
    this.#link.send({ type: "unlock" });
  }

  #flush() {
    this.#sentAt = now();
    this.#send("data", Uint8Array.from(this.#gathered.splice(0)));
  }

  /**
   * @param {Pipe} from
   * @param {Uint8Array} bytes
   */
  #send(from, bytes) {
    this.#link.send({ type: "packet", from, bytes: toBase64(bytes) });
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "state") this.#locked = message.state === "locked";
    if (message.type === "state" || message.type === "result") this.#askAt = now();
  }
}
