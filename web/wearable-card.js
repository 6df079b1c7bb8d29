/** @import {Device, Wave} from "./protocol.js" */
/** @import {Roster} from "./roster.js" */
import { setBadge } from "./badge.js";
import { element, find, fromTemplate, sentence, setText } from "./dom.js";
import { now } from "./link.js";
import { WaveLine } from "./wave.js";

const QUALITIES = { clear: "Clear", weak: "Weak", none: "No pulse" };
/** The service judges a wave only while it is watched, and needs this much to find a pulse. */
const JUDGED_AFTER_S = 10;
/** For what the page hasn't been told. */
const UNTOLD = "–";
/** @type {Record<string, string>} */
const NO_EVIDENCE = { locked: "Not checked while locked", enrolling: "Still learning your pulse" };

/**
 * @typedef {object} CardActions
 * @property {(device: Device) => void} revoke
 * @property {(device: Device) => void} vouch
 * @property {(device: Device) => void} cancelVouch
 * @property {(device: Device, wearer: string) => void} handOver
 */

/** One wearable on the dashboard. */
export class WearableCard {
  root = fromTemplate("#wearable-card");
  #line = new WaveLine(find(".wave path", SVGPathElement, this.root));
  #wearers = [...this.root.querySelectorAll("button")].filter(({ name }) => name === "wearer");
  #device;
  #roster;
  /** The latest, while they come. @type {Wave | undefined} */
  #wave;
  #watchedSince = 0;

  /**
   * @param {Device} device
   * @param {Roster} roster
   * @param {CardActions} actions
   */
  constructor(device, roster, actions) {
    this.#device = device;
    this.#roster = roster;
    this.root.dataset.id = String(device.id);
    this.#part(".revoke").onclick = () => actions.revoke(this.#device);
    this.#part(".vouch").onclick = () => actions.vouch(this.#device);
    this.#part(".cancel").onclick = () => actions.cancelVouch(this.#device);
    for (const button of this.#wearers) {
      button.onclick = () => actions.handOver(this.#device, button.value);
    }
  }

  /** @param {Device} device */
  update(device) {
    this.#device = device;
    const state = device.state ?? "unknown";
    this.root.dataset.state = state;
    this.root.setAttribute("aria-label", device.name);
    setBadge(this.#part(".badge"), state);
    setText(this.#part(".name"), device.name);
    const [reason, situation] = [sentence(device.reason ?? ""), this.#roster.situation(device)];
    setText(this.#part(".reason"), reason === situation ? "" : reason);
    setText(this.#part(".situation"), situation);
    setText(
      this.#part(".failures"),
      device.failures ? `Failed matches in a row: ${device.failures}.` : "",
    );
    this.#part(".tag").hidden = this.#part(".wearer").hidden = !device.simulated;
    this.#part(".revoke").hidden = Boolean(device.simulated);
    this.#part(".revoke").setAttribute("aria-label", `Revoke ${device.name}`);
    this.#part(".wearer").setAttribute("aria-label", `${device.name} is worn by`);
    this.#showVouching();
    for (const button of this.#wearers) {
      button.setAttribute("aria-pressed", String(button.value === device.wearer));
    }
    if (device.connected) this.#showReadings();
    else this.clearWave();
  }

  /** @param {Wave} wave */
  addWave(wave) {
    if (!this.#device.connected) return;
    if (!this.#wave) this.#watchedSince = now();
    this.#wave = wave;
    this.#line.add(wave);
    this.#showReadings();
  }

  clearWave() {
    this.#wave = undefined;
    this.#line.clear();
    this.#showReadings();
  }

  #showVouching() {
    const { id, name } = this.#device;
    this.#part(".vouch").hidden = !this.#roster.canVouch(this.#device);
    this.#part(".vouch").setAttribute("aria-label", `Let ${name} vouch for those that ask`);
    const vouch = this.#roster.vouches.find(({ token }) => token === id);
    this.#part(".vouching").hidden = !vouch;
    this.#part(".cancel").setAttribute("aria-label", `Cancel the vouching of ${name}`);
    find(".vouching progress", HTMLProgressElement, this.root).value = vouch?.fraction ?? 0;
  }

  #quality() {
    if (this.#roster.live && !this.#device.connected) return "No signal";
    if (!this.#wave) return UNTOLD;
    const { quality } = this.#wave;
    const isEarly = quality === "none" && now() < this.#watchedSince + JUDGED_AFTER_S;
    return isEarly ? "Checking" : QUALITIES[quality];
  }

  #showReadings() {
    const quality = this.#quality();
    setText(this.#part(".quality"), quality);
    // The line is scaled to fill its box, which would make the faintest noise look like a pulse.
    this.root.classList.toggle("flat", quality === QUALITIES.none);
    const evidence = this.#wave?.evidence ?? null;
    setText(
      this.#part(".evidence"),
      evidence === null
        ? (NO_EVIDENCE[this.#device.state ?? ""] ?? UNTOLD)
        : `${Math.round(100 * evidence)}%`,
    );
    const bar = find("dd progress", HTMLProgressElement, this.root);
    bar.hidden = evidence === null;
    bar.value = evidence ?? 0;
  }

  /** @param {string} selector */
  #part(selector) {
    return element(selector, this.root);
  }
}
