/** @import {Message} from "./protocol.js" */
import { request } from "./api.js";
import { PROTOCOL } from "./protocol.js";

/** The server pings at least every 3 s. */
const SILENCE_MS = 10_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;
/** One socket may fail just before the service is back. */
const UNOPENED_TO_BLAME = 2;
const INVALID_CREDENTIAL = 4000;
const REPLACED = 4001;

/** The page's clock, in seconds. It stamps pongs, pictures and samples alike. */
export const now = () => performance.now() / 1000;

/**
 * `down` mends itself. `revoked` and `replaced` don't. `distrusted` is down though https answers:
 * Safari opens no socket under a certificate whose warning was only tapped through.
 * @typedef {"up" | "down" | "distrusted" | "revoked" | "replaced"} Status
 */

/**
 * @typedef {object} LinkOptions
 * @property {string} token
 * @property {(message: Message) => void} onMessage
 * @property {(status: Status) => void} onStatus
 * @property {object} [hello] What a device adds to its hello.
 * @property {boolean} [tellsTime] Whether pongs carry `now()`.
 */

/** The socket to the service: it says hello, answers pings, notices silence, and reconnects. */
export class Link {
  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  #opened = false;
  #up = false;
  /** How many sockets in a row didn't open while https answered. */
  #unopened = 0;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;
  #closed = false;

  /** @param {LinkOptions} options */
  constructor(options) {
    this.#options = options;
    this.#connect();
  }

  /**
   * Nothing is kept for later while the link is down.
   * @param {object} message
   */
  send(message) {
    if (!this.#up || this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
  }

  /** Ends it for good, with no further call to the listeners. */
  close() {
    this.#closed = true;
    this.#hangUp();
  }

  #connect() {
    const { token, hello } = this.#options;
    const address = `${location.origin.replace(/^http/, "ws")}/api/socket`;
    const socket = new WebSocket(address, ["samepulse", `bearer.${token}`]);
    this.#opened = false;
    socket.onopen = () => {
      this.#opened = true;
      this.#unopened = 0;
      socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, ...hello }));
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#lose(code);
    this.#socket = socket;
    this.#expectMore();
  }

  /** @param {Message} message */
  #receive(message) {
    this.#expectMore();
    if (message.type === "ping") {
      this.send({
        type: "pong",
        id: message.id,
        time: this.#options.tellsTime ? now() : undefined,
      });
    } else if (message.type === "welcome") {
      this.#up = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#options.onStatus("up");
    }
    this.#options.onMessage(message);
  }

  #expectMore() {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#up = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /** @param {number} [code] */
  async #lose(code) {
    const { onStatus } = this.#options;
    this.#hangUp();
    if (code === REPLACED) return onStatus("replaced");
    if (code === INVALID_CREDENTIAL) return onStatus("revoked");
    if (this.#unopened < UNOPENED_TO_BLAME) onStatus("down");
    const answer = this.#opened ? 0 : await this.#askOverHttp();
    if (this.#closed) return;
    if (answer === 401) return onStatus("revoked");
    const answersHttps = location.protocol === "https:" && answer === 200;
    this.#unopened = answersHttps ? this.#unopened + 1 : 0;
    onStatus(this.#unopened < UNOPENED_TO_BLAME ? "down" : "distrusted");
    this.#timer = window.setTimeout(() => this.#connect(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
  }

  /**
   * A browser doesn't say why a socket was refused, so this gives the status of a request instead.
   * @returns {Promise<number>}
   */
  #askOverHttp() {
    return request("GET", "/api/me", { token: this.#options.token }).then(
      () => 200,
      (error) => error.status ?? 0,
    );
  }
}
