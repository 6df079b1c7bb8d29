/**
 * Runs in the page, and stands in for Web Bluetooth. The test sets `window.sensor.service` to the
 * start of the one UUID that the device has, and calls `notify` with its data. As a Polar sensor, it
 * is at first running already, and has no accelerometer. Until then, no device is chosen. With a query in the page's address,
 * there is no adapter.
 */
export function fakeBluetooth() {
  const notifier = (/** @type {EventTarget} */ source) => (/** @type {number[]} */ bytes) => {
    Object.assign(source, { value: new DataView(Uint8Array.from(bytes).buffer) });
    source.dispatchEvent(new Event("characteristicvaluechanged"));
  };
  const characteristic = () =>
    Object.assign(new EventTarget(), { startNotifications: async () => {} });
  const data = characteristic();
  const sensor = {
    service: "",
    isOnCharger: false,
    commands: /** @type {number[][]} */ ([]),
    notify: notifier(data),
    drop: () => {},
  };

  const control = Object.assign(characteristic(), {
    writeValueWithResponse: async (/** @type {Uint8Array} */ [...command]) => {
      const [opcode, measurement] = command;
      const stopped = sensor.commands.some(([earlier]) => earlier === 3);
      sensor.commands.push(command);
      const settings = opcode === 1 ? [0, 1, 55, 0, 1, 1, 22, 0, 4, 1, 4] : [];
      const refusal = sensor.isOnCharger ? 13 : measurement === 1 ? 0 : 3;
      const status = refusal || (opcode === 2 && !stopped ? 6 : 0);
      notifier(control)([0xf0, opcode, measurement, status, 0, ...settings]);
    },
  });
  const getPrimaryService = async (/** @type {string} */ uuid) => {
    if (!uuid.startsWith(sensor.service))
      throw new DOMException("No such service", "NotFoundError");
    return {
      getCharacteristic: async (/** @type {string} */ id) =>
        id.startsWith("fb005c81") ? control : data,
    };
  };
  const gatt = { connect: async () => ({ getPrimaryService }), disconnect() {} };
  const device = Object.assign(new EventTarget(), { name: "Fake sensor", gatt });
  sensor.drop = () => device.dispatchEvent(new Event("gattserverdisconnected"));

  const bluetooth = {
    getAvailability: async () => location.search === "",
    requestDevice: async () => {
      if (!sensor.service) throw new DOMException("User cancelled the chooser.", "NotFoundError");
      return device;
    },
  };
  Object.defineProperty(navigator, "bluetooth", { value: bluetooth });
  Object.assign(window, { sensor });
}

/**
 * A Polar packet of raw PPG.
 * @param {bigint} stamp The last row's nanoseconds since 2000.
 * @param {number[][]} rows
 */
export function rawFrame(stamp, rows) {
  const values = rows.flat().flatMap((value) => [value, value >> 8, value >> 16]);
  return Uint8Array.from([1, ...new Uint8Array(BigUint64Array.of(stamp).buffer), 0, ...values]);
}
