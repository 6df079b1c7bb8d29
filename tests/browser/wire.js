/** @import {AddressInfo, Socket} from "node:net" */
/** @import {Stage} from "./stage.js" */
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** A relay on loopback, through which all that a browser sends to the service passes. */
export class Wire {
  bytesSent = 0;
  /** A rule of Chromium's resolver, which sends it here. */
  rule = "";
  /** @type {Set<Socket>} */
  #sockets = new Set();
  #silent = false;

  /**
   * @param {Stage} stage
   * @param {string} origin The service's.
   */
  static async to(stage, origin) {
    const wire = new Wire();
    const { host, port } = new URL(origin);
    const server = createServer({ noDelay: true }, (browser) => {
      const service = connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
      browser.on("data", (bytes) => (wire.bytesSent += bytes.length));
      wire.#forward(browser, service);
      wire.#forward(service, browser);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    stage.atEnd(() => {
      server.close();
      wire.#sockets.forEach((socket) => socket.destroy());
    });
    wire.rule = `MAP ${host} 127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
    return wire;
  }

  /** Holds back all bytes, with the sockets left open, or lets them go. @param {boolean} silent */
  silence(silent) {
    this.#silent = silent;
    this.#sockets.forEach((socket) => (silent ? socket.pause() : socket.resume()));
  }

  /**
   * @param {Socket} from
   * @param {Socket} to
   */
  #forward(from, to) {
    this.#sockets.add(from);
    from.on("data", (bytes) => to.write(bytes));
    from.on("error", () => to.destroy());
    from.on("close", () => to.end());
    if (this.#silent) from.pause();
  }
}
