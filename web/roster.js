/** @import {Device, Message, Vouch} from "./protocol.js" */
import { now } from "./link.js";

/** Many devices may change at once, and are then drawn once. */
const GATHER_MS = 30;

/** The devices, as the service last told of them. Without a link, no state is known. */
export class Roster {
  /** @type {Map<number, Device>} */
  #devices = new Map();
  /** When each may try again. @type {Map<number, number>} */
  #readyAt = new Map();
  /** The wearables whose vouch would work now. @type {Set<number>} */
  #offered = new Set();
  #onChange;
  #timer = 0;
  live = false;
  vouching = false;
  demo = false;
  /** Whether all the rights that were taken away would stay so after a restart. */
  stored = true;
  /** Those under way. @type {Vouch[]} */
  vouches = [];
  /** On a phone's page, that phone. @type {Device | undefined} */
  self;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get all() {
    return [...this.#devices.values()];
  }

  get wearables() {
    return this.all.filter(({ kind }) => kind === "wearable");
  }

  /** @param {number} id */
  get(id) {
    return this.#devices.get(id);
  }

  /**
   * Tells whether the message was one of those about the devices.
   * @param {Message} message
   */
  apply(message) {
    if (message.type === "devices") {
      this.#devices.clear();
      message.devices.forEach((device) => this.#keep(device));
      this.vouching = message.vouching;
      this.demo = message.demo;
      this.live = true;
    } else if (message.type === "device") {
      this.#keep(message.device);
    } else if (message.type === "self") {
      this.self = message.device;
      this.#noteWait(message.device);
    } else if (message.type === "vouches") {
      this.#offered = new Set(message.offered);
      this.vouches = message.running;
    } else if (message.type === "storage") {
      this.stored = message.stored;
    } else if (message.type === "revoked") {
      this.#devices.delete(message.id);
    } else {
      return false;
    }
    this.#timer ||= setTimeout(() => this.#changed(), GATHER_MS);
    return true;
  }

  /** Keeps who the devices are, and forgets how they were. */
  lose() {
    this.live = false;
    this.stored = true;
    this.self = undefined;
    this.#offered.clear();
    this.vouches = [];
    for (const { id, name, kind, simulated, proof } of this.all) {
      this.#keep({ id, name, kind, simulated, proof, connected: false });
    }
    this.#changed();
  }

  /**
   * Whole seconds until it may try again.
   * @param {Device} device
   */
  wait(device) {
    return Math.max(0, Math.ceil((this.#readyAt.get(device.id) ?? 0) - now()));
  }

  /**
   * Whether its failures keep it from trying now.
   * @param {Device} device
   */
  isHeldBack(device) {
    return Boolean(device.disabled) || this.wait(device) > 0;
  }

  /**
   * Whether a look or a vouch would match it now.
   * @param {Device} device
   */
  isReady(device) {
    return Boolean(device.asks) && !device.matching && !this.isHeldBack(device);
  }

  /**
   * Whether a tap on this page would start its vouch.
   * @param {Device} device
   */
  canVouch(device) {
    return this.#offered.has(device.id) && !(this.self && this.isHeldBack(this.self));
  }

  /**
   * The wearables that lock if this device is revoked: those it unlocked, and theirs in turn.
   * @param {Device} device
   */
  dependentsOf({ id }) {
    /** @type {(wearable?: Device) => boolean} */
    const depends = (wearable) =>
      wearable !== undefined &&
      (wearable.unlocked_by === id ||
        wearable.vouched_by === id ||
        depends(this.get(wearable.vouched_by ?? NaN)));
    return this.wearables.filter(depends);
  }

  /**
   * What it is waiting for, or an empty text.
   * @param {Device} device
   */
  situation(device) {
    if (!this.live) return "Take it for locked until the service is back.";
    if (device.disabled) return "Disabled after too many failed matches. Pair it again.";
    if (!device.connected) return "Not connected.";
    if (device.matching) return "Being matched…";
    if (this.vouches.some(({ token }) => token === device.id)) return "Vouching…";
    const needsMatch = device.state === "locked" || device.state === "doubt";
    if (needsMatch && this.wait(device) > 0)
      return `May be matched again in ${this.wait(device)} s.`;
    if (device.state === "doubt") return "Another look restores trust.";
    if (device.asks) return "Asks to be unlocked.";
    const token = this.#devices.get(device.vouched_by ?? NaN);
    return token ? `Vouched for by ${token.name}.` : "";
  }

  /** @param {Device} device */
  #keep(device) {
    this.#devices.set(device.id, device);
    this.#noteWait(device);
  }

  /** @param {Device} device */
  #noteWait(device) {
    this.#readyAt.set(device.id, now() + (device.wait_s ?? 0));
  }

  #changed() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#onChange();
  }
}
