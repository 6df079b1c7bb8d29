/** @import {CameraKit} from "./camera-kit.js" */
/** @import {Link} from "./link.js" */
/** @import {Challenge, Message} from "./protocol.js" */
/** @import {Viewfinder} from "./viewfinder.js" */
import { Refusal } from "./api.js";
import { Filming } from "./filming.js";
import { now } from "./link.js";
import { usePasskey } from "./passkey.js";

/** The service keeps a challenge for a minute, and the passkey may need much of that. */
const CHALLENGE_FRESH_S = 10;

/**
 * `camera`: testing it, and starting the worker. `challenge`: waiting for one. `passkey`: the
 * browser is asking for it. `tap`: the browser refused, and may want a fresh tap. `proof`: the
 * service is checking it. `filming`: the service is listening for the pulse.
 * @typedef {"camera" | "challenge" | "passkey" | "tap" | "proof" | "filming" | "over"} Phase
 */

/**
 * @typedef {object} LookOptions
 * @property {Link} link
 * @property {Viewfinder} viewfinder
 * @property {CameraKit} kit
 * @property {boolean} simulated
 * @property {string} [pin] Without one, it asks for the passkey.
 * @property {(cause: unknown) => void} onPhase With why it failed: an error, or a text that may be empty.
 */

/**
 * One attempt, from the owner's tap to its end. Nothing else opens the camera, and this takes no
 * picture before the service has accepted the proof.
 */
export class Look {
  /** @type {Phase} */
  phase = "camera";
  #options;
  #ended = new AbortController();
  #filming;
  /** @type {Challenge | undefined} */
  #challenge;
  #challengedAt = 0;

  /** @param {LookOptions} options */
  constructor(options) {
    this.#options = options;
    this.#filming = new Filming(options.link, options.viewfinder, this.#ended.signal);
  }

  begin() {
    const { kit, simulated } = this.#options;
    if (simulated) return this.#askForProof();
    this.#enter("camera");
    const fail = (/** @type {unknown} */ error) => this.cancel(error);
    this.#filming.prepare(kit, fail).then(() => this.#askForProof(), fail);
  }

  #askForProof() {
    if (this.phase === "over") return;
    const { link, pin } = this.#options;
    if (pin !== undefined) return this.#prove({ pin });
    link.send({ type: "challenge" });
    this.#enter("challenge");
  }

  /**
   * Safari doesn't count a tap that came before a message on the socket. A first refusal therefore
   * keeps the challenge, for a second tap to call this with nothing in between. A tap that
   * comes late starts over.
   */
  async askForPasskey() {
    if (!this.#challenge) return;
    if (now() > this.#challengedAt + CHALLENGE_FRESH_S) return this.#askForProof();
    const isSecondTap = this.phase === "tap";
    const options = { ...this.#challenge, credential_ids: [this.#challenge.credential_id] };
    this.#enter("passkey");
    try {
      const { passkey } = await usePasskey(options, this.#ended.signal);
      this.#prove({ passkey });
    } catch (error) {
      if (isSecondTap) this.end(error);
      else this.#enter("tap");
    }
  }

  /** @param {Message} message */
  receive(message) {
    const { viewfinder } = this.#options;
    if (message.type === "error") {
      this.cancel(new Refusal(message.message, message.status));
    } else if (message.type === "challenge" && this.phase === "challenge") {
      this.#challenge = message;
      this.#challengedAt = now();
      this.askForPasskey();
    } else if (message.type === "looking" && this.phase === "proof") {
      this.#film();
    } else if (message.type === "done" && (this.phase === "proof" || this.phase === "filming")) {
      const why = message.message ?? "";
      this.end(message.status ? new Refusal(why, message.status) : why);
    } else if (message.type === "progress" && this.phase === "filming") {
      viewfinder.showProgress(message.fraction, message.advice);
    }
  }

  /** A passkey's sheet may hide the page too, so only filming minds. The demo films nobody. */
  noteVisibility() {
    if (document.hidden && this.phase === "filming" && !this.#options.simulated) {
      this.cancel("The camera stopped, because this page was hidden.");
    }
  }

  /** @param {unknown} cause */
  cancel(cause) {
    if (this.phase === "proof" || this.phase === "filming")
      this.#options.link.send({ type: "cancel" });
    this.end(cause);
  }

  /** @param {unknown} cause */
  end(cause) {
    this.#ended.abort();
    this.#enter("over", cause);
  }

  /** @param {{pin: string} | {passkey: object}} proof */
  #prove(proof) {
    if (this.phase === "over") return;
    const { link, simulated } = this.#options;
    link.send({ type: "look", ...proof, simulated: simulated || undefined });
    this.#enter("proof");
  }

  #film() {
    const { viewfinder, simulated } = this.#options;
    viewfinder.reset(simulated);
    this.#enter("filming");
    this.noteVisibility();
    if (simulated || this.phase !== "filming") return;
    this.#filming.run().catch((error) => this.cancel(error));
  }

  /**
   * @param {Phase} phase
   * @param {unknown} [cause]
   */
  #enter(phase, cause = "") {
    if (this.phase === "over") return;
    this.phase = phase;
    this.#options.onPhase(cause);
  }
}
