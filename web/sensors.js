// Web Bluetooth: finding out what a device speaks, and starting its stream.
import { now } from "./link.js";
import * as polar from "./polar.js";
import { UART_DATA, UART_SERVICE, UartDecoder } from "./uart.js";

const HEART_RATE_SERVICE = "0000180d-0000-1000-8000-00805f9b34fb";
const REPLY_MS = 10_000;

/**
 * @typedef {object} Samples
 * @property {"one-way" | "round-trip"} clock Whether the times are the sensor's, or the page's.
 * @property {number[]} times
 * @property {(number | null)[][]} values
 */

/**
 * @typedef {object} Listener
 * @property {(samples: Samples, polarity: "auto" | "down") => void} onSamples
 * @property {(error: unknown) => void} onFailure
 * @property {AbortSignal} signal Ends the listening.
 */

/** Lets the user pick a device. Most sensors don't advertise these services, so all are listed. */
export function chooseSensor() {
  const optionalServices = [polar.PMD_SERVICE, UART_SERVICE, HEART_RATE_SERVICE];
  return navigator.bluetooth
    .requestDevice({ acceptAllDevices: true, optionalServices })
    .catch((cause) => {
      throw new Error(
        "No sensor was chosen. Check that it is on, and that Bluetooth is on and allowed for this browser. Then try again.",
        { cause },
      );
    });
}

/**
 * @param {BluetoothRemoteGATTCharacteristic} source
 * @param {(bytes: Uint8Array) => void} use
 * @param {Listener} listener
 */
async function subscribe(source, use, { onFailure, signal }) {
  const notified = () => {
    const view = source.value;
    try {
      if (view) use(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
    } catch (error) {
      onFailure(error);
    }
  };
  source.addEventListener("characteristicvaluechanged", notified, { signal });
  await source.startNotifications();
}

/**
 * Subscribes to Polar's control point. Gives a function that sends a command and awaits its reply.
 * @param {BluetoothRemoteGATTCharacteristic} control
 * @param {Listener} listener
 */
async function commandsOf(control, listener) {
  /** @type {(bytes: Uint8Array) => void} */
  let onBytes = () => {};
  await subscribe(control, (bytes) => onBytes(bytes), listener);
  /**
   * @param {Uint8Array<ArrayBuffer>} command
   * @returns {Promise<{status: number, parameters: Uint8Array}>}
   */
  return async (command) => {
    const replied = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("The sensor doesn't answer.")), REPLY_MS);
      onBytes = (bytes) => {
        const reply = polar.parseReply(bytes);
        if (reply?.opcode === command[0]) resolve(reply);
      };
    });
    // The reply may overtake the write's own confirmation, and only one write may be under way.
    const [reply] = await Promise.all([replied, control.writeValueWithResponse(command)]);
    return reply;
  };
}

/**
 * @param {BluetoothRemoteGATTService} service
 * @param {Listener} listener
 */
async function startPolar(service, listener) {
  const send = await commandsOf(await service.getCharacteristic(polar.PMD_CONTROL), listener);
  const decoder = new polar.PolarDecoder();
  const forward = (/** @type {Uint8Array} */ bytes) => {
    const samples = decoder.push(bytes);
    if (samples) listener.onSamples(samples, "down");
  };
  await subscribe(await service.getCharacteristic(polar.PMD_DATA), forward, listener);

  const settings = await send(polar.ASK_SETTINGS);
  if (settings.status !== 0) throw new Error(polar.explainStatus(settings.status));
  const start = polar.startCommand(settings.parameters);
  let { status } = await send(start);
  if (status === polar.ALREADY_RUNNING) {
    await send(polar.STOP);
    ({ status } = await send(start));
  }
  if (status !== 0) throw new Error(polar.explainStatus(status));
}

/**
 * @param {BluetoothRemoteGATTService} service
 * @param {Listener} listener
 */
async function startUart(service, listener) {
  const decoder = new UartDecoder();
  const forward = (/** @type {Uint8Array} */ bytes) => {
    const samples = decoder.push(bytes, now());
    if (samples) listener.onSamples(samples, "auto");
  };
  await subscribe(await service.getCharacteristic(UART_DATA), forward, listener);
}

/**
 * Connects, and starts the pulse wave. Throws if the device has none.
 * @param {BluetoothDevice} device
 * @param {Listener} listener
 */
export async function startSensor(device, listener) {
  const server = await device.gatt?.connect();
  const offered = (/** @type {string} */ uuid) =>
    server?.getPrimaryService(uuid).catch((error) => {
      if (error.name !== "NotFoundError") throw error;
      return undefined;
    });
  const pmd = await offered(polar.PMD_SERVICE);
  if (pmd) return startPolar(pmd, listener);
  const uart = await offered(UART_SERVICE);
  if (uart) return startUart(uart, listener);
  throw new Error(
    (await offered(HEART_RATE_SERVICE))
      ? "This device offers only the Heart Rate Service, which carries a rate and no waveform, so it can't be used."
      : "This device offers neither Polar's PMD service nor Nordic UART.",
  );
}
