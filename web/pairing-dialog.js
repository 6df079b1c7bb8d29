/** @import {About, Code, Device, Kind, Proof} from "./protocol.js" */
import { appCommand, Copyable, streamCommand } from "./commands.js";
import { element, find, onSubmit, setText } from "./dom.js";
import { now } from "./link.js";

/** Modules of white that a QR code needs around it. */
const QUIET_ZONE = 4;
const LOOPBACK = /^(localhost|127\..*|\[::1\])$/;

/**
 * @param {SVGSVGElement} svg
 * @param {string[]} rows
 */
function drawQr(svg, rows) {
  const side = rows.length + 2 * QUIET_ZONE;
  svg.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`);
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  find("path", SVGPathElement, svg).setAttribute("d", squares.join(""));
}

/**
 * @typedef {object} PairingService
 * @property {(wish: object) => Promise<Code>} makeCode
 * @property {() => Device[]} devices
 * @property {() => About} about
 */

/** Asks what to pair, shows its one-time code, and closes when the device has used it. */
export class PairingDialog {
  #dialog = find("#pairing", HTMLDialogElement);
  #form = find("form", HTMLFormElement, this.#dialog);
  #offer = element("#offer");
  #way = find("#way select", HTMLSelectElement);
  #source = find("#source", HTMLInputElement);
  #alert = element("[role=alert]", this.#offer);
  #link = new Copyable("#link", this.#alert);
  #streamLine = new Copyable("#stream-line", this.#alert);
  #appLine = new Copyable("#app-line", this.#alert);
  #about;
  #timer = 0;
  /** @type {((device: Device) => boolean) | undefined} */
  #isAwaited;

  /** @param {PairingService} service */
  constructor({ makeCode, devices, about }) {
    this.#about = about;
    this.#form.addEventListener("change", () => this.#showKind());
    onSubmit(this.#form, async (field) => {
      const kind = field("kind");
      const name = field("name").trim();
      const proof = kind === "phone" ? field("proof") : undefined;
      const earlier = new Set(devices().map(({ id }) => id));
      this.#showCode(await makeCode({ kind, name, proof }), proof === "passkey");
      this.#isAwaited = (device) =>
        device.kind === kind && device.name === name && !earlier.has(device.id);
    });
    this.#dialog.addEventListener("close", () => {
      clearInterval(this.#timer);
      this.#isAwaited = undefined;
    });
  }

  /**
   * @param {Kind} kind
   * @param {string} [name]
   * @param {Proof} [proof]
   */
  open(kind, name = "", proof = "passkey") {
    this.#form.reset();
    for (const value of [kind, proof]) {
      find(`[value=${value}]`, HTMLInputElement, this.#form).checked = true;
    }
    find("[name=name]", HTMLInputElement, this.#form).value = name;
    setText(element("[role=alert]", this.#form), "");
    this.#showKind();
    this.#form.hidden = false;
    this.#offer.hidden = true;
    this.#dialog.showModal();
  }

  /** @param {Device} device */
  notice(device) {
    if (this.#isAwaited?.(device)) this.#dialog.close();
  }

  #showKind() {
    const kind = String(new FormData(this.#form).get("kind"));
    for (const part of this.#dialog.querySelectorAll("[data-kinds]")) {
      part.toggleAttribute("hidden", !part.getAttribute("data-kinds")?.includes(kind));
    }
  }

  /**
   * The link and the commands, by the name or the address that is picked.
   * @param {Code} offer
   */
  #showWay(offer) {
    const { link, qr } = [offer, ...offer.by_address][this.#way.selectedIndex];
    const { origin, hostname, protocol } = new URL(link);
    const about = this.#about();
    const source = this.#source.value.trim() || this.#source.placeholder;
    this.#link.show([link]);
    this.#streamLine.showCommand(streamCommand(about, { source, origin, code: offer.code }));
    this.#appLine.showCommand(appCommand(about, { origin, code: offer.code }));
    drawQr(find("#qr", SVGSVGElement), qr);
    const local = LOOPBACK.test(hostname);
    element("#only-local").hidden = !local;
    element("#certificate-hint").hidden = local;
    setText(element("#certificate-hint code"), `${origin}/authority.crt`);
    element("#authority-hint").hidden = protocol !== "https:" || Boolean(about.authority);
  }

  /**
   * @param {Code} offer
   * @param {boolean} needsName A passkey works under the service's name alone.
   */
  #showCode(offer, needsName) {
    const { code, link, by_address, expires_in_s } = offer;
    setText(element("#code"), code);
    setText(this.#alert, "");
    const hosts = [offer, ...by_address].map((way) => new URL(way.link).hostname);
    this.#way.replaceChildren(
      ...hosts.map((host) => new Option(host, host, false, host === location.hostname)),
    );
    element("#way").hidden = hosts.length === 1;
    this.#offer.oninput = () => this.#showWay(offer);
    this.#showWay(offer);
    const { pathname, hash } = new URL(link);
    for (const anchor of this.#offer.querySelectorAll(".open-link"))
      anchor.setAttribute("href", needsName ? link : pathname + hash);

    const end = now() + expires_in_s;
    const countDown = () => {
      const left = Math.ceil(end - now());
      const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      setText(
        element("#expiry"),
        left > 0 ? `For one use, within ${clock}` : "Expired. Close this, and make a new code.",
      );
    };
    countDown();
    clearInterval(this.#timer);
    this.#timer = setInterval(countDown, 1000);

    this.#form.hidden = true;
    this.#offer.hidden = false;
    element("#code").focus();
  }
}
