/** @import {Status} from "./link.js" */
/** @import {Decision, Message, Pairing, State} from "./protocol.js" */
/** @import {Sensor} from "./sensors.js" */
import { setBadge, showLinkStatus } from "./badge.js";
import { fromBase64 } from "./base64.js";
import { describe, element, sentence, setText, showView } from "./dom.js";
import { ASK_EVERY_S, Forwarder } from "./forwarder.js";
import { now } from "./link.js";
import { connectSensor } from "./sensors.js";

/** The service repeats a complaint sooner than this, for as long as it has cause. */
const COMPLAINT_S = ASK_EVERY_S + 2;

/** @type {Record<State, string>} */
const STATES = {
  locked: "It asks to be unlocked. Look at your phone.",
  enrolling: "It is learning your pulse. Keep it on.",
  trusted: "It stays unlocked for as long as you wear it.",
  doubt: "It is no longer sure that you wear it. Look at your phone.",
};
/** @type {Record<Decision, string>} */
const DECISIONS = {
  accept: "",
  reject: "Its last try didn't match. ",
  retry: "Its last try couldn't be judged. ",
};

/** Forwards one sensor's pulse until either side ends it, and shows how its wearable is. */
export class Bridge {
  #ended = new AbortController();
  #device;
  #token;
  /** Both once the sensor is connected. @type {Sensor | undefined} */
  #sensor;
  /** @type {Forwarder | undefined} */
  #forwarder;
  #onEnd;
  #timer = setInterval(() => this.#draw(), 1000);
  /** Unknown while the link is down. @type {State | undefined} */
  #state;
  /** Since its state last changed. @type {Decision | undefined} */
  #decision;
  #complaint = { text: "", until: 0 };

  /**
   * @param {BluetoothDevice} device
   * @param {Pairing} pairing
   * @param {(why: string, revoked: boolean) => void} onEnd
   */
  constructor(device, { name, token }, onEnd) {
    this.#device = device;
    this.#onEnd = onEnd;
    this.#token = token;
    element("#disconnect").onclick = () => this.end("");
    setText(element("#wearable-name"), name);
    setText(element("#sensor-name"), device.name ?? "A sensor with no name");
  }

  get isRunning() {
    return !this.#ended.signal.aborted;
  }

  async start() {
    const { signal } = this.#ended;
    const device = this.#device;
    device.addEventListener("gattserverdisconnected", () => this.end("The sensor disconnected."), {
      signal,
    });
    this.#draw();
    showView("bridge");
    element("#wearable-name").focus();
    try {
      this.#sensor = await connectSensor(device, {
        signal,
        onPacket: (from, bytes) => this.#forwarder?.push(from, bytes),
      });
    } catch (error) {
      return this.#fail(error);
    } finally {
      // It may have been ended while it was connecting.
      if (signal.aborted) device.gatt?.disconnect();
    }
    if (signal.aborted) return;
    this.#forwarder = new Forwarder(this.#sensor.protocol, {
      token: this.#token,
      onStatus: (status) => this.#noteStatus(status),
      onMessage: (message) => this.#receive(message),
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    this.end(
      error instanceof DOMException
        ? "The sensor couldn't be reached. Bring it closer, close other apps that use it, and try again."
        : describe(error),
    );
  }

  /** @param {string} why */
  end(why, revoked = false) {
    if (!this.isRunning) return;
    this.#ended.abort();
    clearInterval(this.#timer);
    this.#forwarder?.close();
    this.#device.gatt?.disconnect();
    showLinkStatus();
    this.#onEnd(why, revoked);
  }

  /** @param {Status} status */
  #noteStatus(status) {
    showLinkStatus(status);
    this.#state = this.#decision = undefined;
    this.#draw();
    if (status === "replaced") this.end("This wearable was connected from somewhere else.");
    if (status === "revoked")
      this.end("This wearable is no longer paired. Pair it again from the dashboard.", true);
  }

  /** @param {Message} message */
  #receive(message) {
    const complain = (/** @type {string} */ text) =>
      (this.#complaint = { text, until: now() + COMPLAINT_S });
    if (message.type === "state") {
      this.#state = message.state;
      this.#decision = undefined;
    } else if (message.type === "result") {
      this.#decision = message.decision;
    } else if (message.type === "write") {
      this.#sensor?.write?.(fromBase64(message.bytes)).catch((error) => this.#fail(error));
    } else if (message.type === "unusable") {
      this.end(sentence(message.message));
    } else if (message.type === "refused") {
      complain(`The service throws away some samples as ${message.why}.`);
    } else if (message.type === "error") {
      complain(sentence(message.message));
    }
    this.#draw();
  }

  #note() {
    if (!this.#forwarder?.isFed) return "Waiting for the sensor to send its pulse…";
    if (!this.#state) return "Trying to reach the service…";
    if (now() < this.#complaint.until) return this.#complaint.text;
    return DECISIONS[this.#decision ?? "accept"] + STATES[this.#state];
  }

  #draw() {
    setBadge(element("#state"), this.#state ?? "unknown");
    setText(element("#note"), this.#note());
  }
}
