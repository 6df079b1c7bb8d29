/** @import {Pairing, PairingOptions, RecoveryOptions} from "./protocol.js" */
import { request } from "./api.js";
import { element, find, onSubmit, setText, showView } from "./dom.js";
import { createPasskey, requirePasskeys, usePasskey } from "./passkey.js";

/**
 * @typedef {object} Keeper
 * @property {() => string} stored The credential that this browser has, or an empty text.
 * @property {(token: string) => void} onPaired
 * @property {() => void} onKept The owner wants the stored one after all.
 */

/** To a credential: from a code and the proof that the owner chose, or from a paired passkey. */
export class PhonePairing {
  #codeForm = find("#code-form", HTMLFormElement);
  #proofForm = find("#proof-form", HTMLFormElement);
  #recoveryForm = find("#recovery-form", HTMLFormElement);
  #stored;
  /** @type {PairingOptions & {code: string, replaces: string} | undefined} */
  #offer;

  /** @param {Keeper} keeper */
  constructor({ stored, onPaired, onKept }) {
    this.#stored = stored;
    onSubmit(this.#codeForm, (field) => this.#lookUp(field("code").trim()));
    onSubmit(this.#proofForm, async (field) => {
      const offer = this.#offer;
      if (!offer) return;
      if (field("pin") !== field("again")) throw new Error("The two PINs differ.");
      const proof =
        offer.proof === "pin" ? { pin: field("pin") } : { passkey: await createPasskey(offer) };
      /** @type {Pairing} */
      const { token } = await request("POST", "/api/pair", {
        body: { code: offer.code, kind: "phone", replaces: offer.replaces, ...proof },
      });
      this.#codeForm.reset();
      this.#proofForm.reset();
      onPaired(token);
    });
    onSubmit(this.#recoveryForm, async () => {
      /** @type {RecoveryOptions} */
      const options = await request("POST", "/api/recover/options");
      const body = await usePasskey(options);
      onPaired((await request("POST", "/api/recover", { body })).token);
    });
    element("#other-code").onclick = () => this.ask("");
    element("#replace").onclick = () => this.#askForProof();
    for (const button of document.querySelectorAll(".home"))
      button.addEventListener("click", onKept);
  }

  /** @param {string} why */
  ask(why) {
    setText(element("[role=alert]", this.#codeForm), why);
    setText(element("[role=alert]", this.#recoveryForm), "");
    const isPaired = this.#stored() !== "";
    element(".home", this.#codeForm).hidden = !isPaired;
    this.#recoveryForm.hidden = isPaired;
    showView("code");
  }

  /** @param {string} code From a link. */
  use(code) {
    this.ask("");
    find("input", HTMLInputElement, this.#codeForm).value = code;
    this.#codeForm.requestSubmit();
  }

  /** @param {string} code */
  async #lookUp(code) {
    /** @type {PairingOptions} */
    const options = await request("POST", "/api/pair/options", { body: { code } });
    if (options.kind !== "phone")
      throw new Error("That code isn't a phone's. Make one for a phone.");
    if (options.proof === "passkey") requirePasskeys(options.rp_id);
    this.#offer = { ...options, code, replaces: this.#stored() };
    const old = await this.#pairedName(this.#offer.replaces);
    if (!old) return this.#askForProof();
    setText(element("#replacing .old"), old);
    setText(element("#replacing .name"), options.name);
    showView("replacing");
    element("#replacing .home").focus();
  }

  /**
   * @param {string} token
   * @returns {Promise<string | undefined>} The name, if the credential is still valid.
   */
  async #pairedName(token) {
    if (!token) return undefined;
    const me = await request("GET", "/api/me", { token }).catch((error) => {
      if (error.status !== 401) throw error;
    });
    return me?.name;
  }

  #askForProof() {
    const byPin = this.#offer?.proof === "pin";
    const pins = find("fieldset", HTMLFieldSetElement, this.#proofForm);
    pins.hidden = pins.disabled = !byPin;
    element("#about-passkey").hidden = byPin;
    setText(element(".name", this.#proofForm), this.#offer?.name ?? "");
    setText(element("[role=alert]", this.#proofForm), "");
    setText(element(".primary", this.#proofForm), byPin ? "Set the PIN" : "Create a passkey");
    showView("proof");
    element(byPin ? "input" : ".primary", this.#proofForm).focus();
  }
}
