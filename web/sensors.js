// Web Bluetooth: finding out what a device speaks, and subscribing to it. The service decodes it.

const POLAR_SERVICE = "fb005c80-02e7-f387-1cad-8acd2d8df0c8";
const POLAR_CONTROL = "fb005c81-02e7-f387-1cad-8acd2d8df0c8";
const POLAR_DATA = "fb005c82-02e7-f387-1cad-8acd2d8df0c8";
const UART_SERVICE = "6e400001-b5a3-f393-e0a9-e50e24dcca9e";
const UART_DATA = "6e400003-b5a3-f393-e0a9-e50e24dcca9e";
const HEART_RATE_SERVICE = "0000180d-0000-1000-8000-00805f9b34fb";

/** @typedef {"data" | "control"} Pipe */

/**
 * @typedef {object} Sensor
 * @property {"polar" | "uart"} protocol
 * @property {(command: Uint8Array<ArrayBuffer>) => Promise<void>} [write] To its control point.
 */

/**
 * @typedef {object} Listener
 * @property {(from: Pipe, bytes: Uint8Array) => void} onPacket
 * @property {AbortSignal} signal Ends the listening.
 */

/** Lets the user pick a device. Most sensors don't advertise these services, so all are listed. */
export function chooseSensor() {
  const optionalServices = [POLAR_SERVICE, UART_SERVICE, HEART_RATE_SERVICE];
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
 * @param {Pipe} pipe
 * @param {Listener} listener
 */
async function subscribe(source, pipe, { onPacket, signal }) {
  const notified = () => {
    const view = source.value;
    if (view) onPacket(pipe, new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  };
  source.addEventListener("characteristicvaluechanged", notified, { signal });
  await source.startNotifications();
}

/**
 * @param {BluetoothRemoteGATTService} service
 * @param {Listener} listener
 * @returns {Promise<Sensor>}
 */
async function connectPolar(service, listener) {
  const control = await service.getCharacteristic(POLAR_CONTROL);
  await subscribe(control, "control", listener);
  await subscribe(await service.getCharacteristic(POLAR_DATA), "data", listener);
  // A reply may overtake its write's own confirmation, and only one write may be under way.
  let written = Promise.resolve();
  return {
    protocol: "polar",
    write: (command) => (written = written.then(() => control.writeValueWithResponse(command))),
  };
}

/**
 * Throws if the device has no service that could carry a pulse wave.
 * @param {BluetoothDevice} device
 * @param {Listener} listener
 * @returns {Promise<Sensor>}
 */
export async function connectSensor(device, listener) {
  const server = await device.gatt?.connect();
  const offered = (/** @type {string} */ uuid) =>
    server?.getPrimaryService(uuid).catch((error) => {
      if (error.name !== "NotFoundError") throw error;
      return undefined;
    });
  const polar = await offered(POLAR_SERVICE);
  if (polar) return connectPolar(polar, listener);
  const uart = await offered(UART_SERVICE);
  if (uart) {
    await subscribe(await uart.getCharacteristic(UART_DATA), "data", listener);
    return { protocol: "uart" };
  }
  throw new Error(
    (await offered(HEART_RATE_SERVICE))
      ? "This device offers only the Heart Rate Service, which carries a rate and no waveform, so it can't be used."
      : "This device offers neither Polar's PMD service nor Nordic UART.",
  );
}
