/** @import {BrowserContext, CDPSession, Page} from "playwright-core" */
/** @import {Dashboard} from "./dashboard.js" */
import { until } from "./stage.js";

export const PIN = "271828";
/** A busy machine drops frames, and the service then asks for another look. */
export const MOST_LOOKS = 4;

/** Runs in the page, and keeps every stream that it shows, and so takes pictures of, or only opens. */
function recordCameras() {
  /** @type {{stream: Promise<MediaStream>, filmed?: boolean}[]} */
  const cameras = [];
  const { mediaDevices } = navigator;
  if (!mediaDevices) return;
  const open = mediaDevices.getUserMedia.bind(mediaDevices);
  mediaDevices.getUserMedia = (wish) => cameras[cameras.push({ stream: open(wish) }) - 1].stream;
  const { play } = HTMLVideoElement.prototype;
  HTMLVideoElement.prototype.play = function () {
    cameras[cameras.length - 1].filmed = true;
    return play.call(this);
  };
  Object.assign(window, { cameras });
}

/** Runs in the page. While `window.sockets.blocked`, the service turns each new socket down. */
function watchSockets() {
  const sockets = { blocked: false, latest: /** @type {WebSocket | undefined} */ (undefined) };
  class Watched extends WebSocket {
    /**
     * @param {string} address
     * @param {string[]} protocols
     */
    constructor(address, protocols) {
      super(sockets.blocked ? `${address}-blocked` : address, protocols);
      sockets.latest = this;
    }
  }
  Object.assign(window, { sockets, WebSocket: Watched });
}

/** Runs in the page, and keeps count of what its workers tell it. */
function watchWorkers() {
  const work = { pictures: 0, samples: 0, extractors: /** @type {string[]} */ ([]) };
  class Watched extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} call */
    constructor(...call) {
      super(...call);
      this.addEventListener("message", ({ data }) => {
        if (data.type !== "reading") return;
        work.pictures += 1;
        work.samples += data.times.length;
        const running = [...data.extractors].sort().join("+");
        if (running !== work.extractors.at(-1)) work.extractors.push(running);
      });
    }
  }
  Object.assign(window, { work, Worker: Watched });
}

/** The phone's page, with a virtual authenticator, as its owner uses it. */
export class Phone {
  /** Every frame that it sent on a socket. @type {(string | Buffer)[]} */
  sent = [];
  #devTools;
  #authenticatorId;

  /**
   * @param {Page} page
   * @param {CDPSession} devTools
   * @param {string} authenticatorId
   */
  constructor(page, devTools, authenticatorId) {
    this.page = page;
    this.pinField = page.getByLabel("PIN", { exact: true });
    page.on("websocket", (socket) =>
      socket.on("framesent", ({ payload }) => this.sent.push(payload)),
    );
    this.#devTools = devTools;
    this.#authenticatorId = authenticatorId;
  }

  /**
   * @param {BrowserContext} context
   * @param {string} address
   */
  static async open(context, address) {
    const page = await context.newPage();
    await page.setViewportSize({ width: 390, height: 800 });
    await page.addInitScript(recordCameras);
    await page.addInitScript(watchSockets);
    await page.addInitScript(watchWorkers);
    const devTools = await context.newCDPSession(page);
    await devTools.send("WebAuthn.enable");
    const { authenticatorId } = await devTools.send("WebAuthn.addVirtualAuthenticator", {
      options: {
        protocol: "ctap2",
        transport: "internal",
        hasUserVerification: true,
        isUserVerified: true,
      },
    });
    const phone = new Phone(page, devTools, authenticatorId);
    await page.goto(address);
    return phone;
  }

  /**
   * A new phone, paired with the usual PIN.
   * @param {BrowserContext} context
   * @param {Dashboard} dashboard
   * @param {string} name
   */
  static async withPin(context, dashboard, name) {
    const phone = await Phone.open(context, (await dashboard.offer("Phone", name, "PIN")).link);
    await phone.pairWithPin();
    return phone;
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  tap(name) {
    return this.button(name).click();
  }

  /** @param {string | RegExp} text */
  says(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async pairWithPasskey() {
    await this.tap("Create a passkey");
    await this.says("Live");
  }

  async pairWithPin() {
    for (const label of ["New PIN", "Once more"]) await this.page.getByLabel(label).fill(PIN);
    await this.tap("Set the PIN");
    await this.says("Live");
  }

  /** Ends the socket and lets no other open, or lets them again. @param {boolean} blocked */
  blockSockets(blocked) {
    return this.page.evaluate((isBlocked) => {
      const sockets = Object.assign(Reflect.get(window, "sockets"), { blocked: isBlocked });
      if (isBlocked) sockets.latest.close();
    }, blocked);
  }

  /** Makes the authenticator's signatures wrong, or right again. @param {boolean} isBogusSignature */
  forge(isBogusSignature) {
    return this.#devTools.send("WebAuthn.setResponseOverrideBits", {
      authenticatorId: this.#authenticatorId,
      isBogusSignature,
    });
  }

  /** For each time that the page opened the camera: `live`, `ended`, or `tested` and shut unused. */
  cameras() {
    return this.page.evaluate(() => {
      /** @type {{stream: Promise<MediaStream>, filmed?: boolean}[]} */
      const cameras = Reflect.get(window, "cameras");
      return Promise.all(
        cameras.map(async ({ stream, filmed }) => {
          const { readyState } = (await stream).getTracks()[0];
          return readyState === "ended" && !filmed ? "tested" : readyState;
        }),
      );
    });
  }

  /**
   * What the page has read so far, and each set of extractors that it has run.
   * @returns {Promise<{pictures: number, samples: number, extractors: string[]}>}
   */
  work() {
    return this.page.evaluate(() => Reflect.get(window, "work"));
  }

  /** @param {string} [pin] */
  async unlock(pin) {
    if (pin) await this.pinField.fill(pin);
    await this.tap("Unlock");
  }

  /**
   * Looks until each of `names` is judged, and gives what the page says of every wearable.
   * @param {string[]} names
   * @param {string} [pin]
   */
  async lookAt(names, pin) {
    /** @type {Record<string, string>} */
    const verdicts = {};
    const isJudged = (/** @type {string} */ name) => /^(Matched|No match)$/.test(verdicts[name]);
    for (let look = 0; look < MOST_LOOKS && !names.every(isJudged); ++look) {
      await this.unlock(pin);
      await this.page.locator("#cancel").waitFor();
      await until("the look ends", () => this.page.locator("#cancel").isHidden());
      for (const row of await this.page.locator("#results li").all()) {
        const [name, reason, verdict] = await row
          .locator(".name, .reason, .badge")
          .allTextContents();
        console.log(`${name}: ${verdict}. ${reason}`);
        // An accept stands out, whatever came before.
        if (!isJudged(name) || verdict === "Matched") verdicts[name] = verdict;
      }
    }
    return verdicts;
  }
}
