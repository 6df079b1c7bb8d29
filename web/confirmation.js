/** @import {Device} from "./protocol.js" */
import { element, find, listNames, setText } from "./dom.js";

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} effect
 * @property {() => Device[]} locks The wearables that would lock too.
 * @property {string} verb
 * @property {() => void} act
 */

/** Asks before something is taken away, and names what would lock with it. */
export class Confirmation {
  #dialog = find("#confirming", HTMLDialogElement);
  /** @type {Question["locks"]} */
  #locks = () => [];

  /** @param {Question} question */
  ask({ title, effect, locks, verb, act }) {
    setText(element("h2", this.#dialog), title);
    setText(element(".effect", this.#dialog), effect);
    const button = element(".danger", this.#dialog);
    setText(button, verb);
    button.onclick = () => {
      this.#dialog.close();
      act();
    };
    this.#locks = locks;
    this.#dialog.showModal();
    this.update();
  }

  update() {
    if (!this.#dialog.open) return;
    const wearables = this.#locks();
    const warning = element(".locks", this.#dialog);
    warning.hidden = wearables.length === 0;
    setText(warning, `This locks ${listNames(wearables)}.`);
  }
}
