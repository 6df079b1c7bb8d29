// Loads samepulse-camera.wasm, and wraps its C API, which include/samepulse/camera.h describes. It
// works in a page, a worker and Node.

/** In the order of their bits. */
const EXTRACTORS = ["pbv", "pos", "me-rppg", "tn-rppg"];
/** In the order of samepulse_camera_status. */
const STATUSES = [
  "ok",
  "invalid_argument",
  "out_of_memory",
  "bad_weights",
  "bad_format",
  "bad_size",
  "bad_stride",
  "bad_time",
  "finished",
];
/** Each format's number, and the bytes of a pixel in each of its planes. */
const FORMATS = new Map([
  ["RGB", { number: 1, planes: [3] }],
  ["RGBA", { number: 2, planes: [4] }],
  ["RGBX", { number: 2, planes: [4] }],
  ["BGRA", { number: 3, planes: [4] }],
  ["BGRX", { number: 3, planes: [4] }],
  ["NV12", { number: 4, planes: [1, 2] }],
  ["NV21", { number: 5, planes: [1, 2] }],
  ["I420", { number: 6, planes: [1, 1, 1] }],
]);
/** By VideoColorSpace's names. */
const MATRICES = new Map([
  ["rgb", 0],
  ["bt470bg", 0],
  ["smpte170m", 0],
  ["bt709", 1],
  ["bt2020-ncl", 2],
]);

const OPTIONS_BYTES = 16;
const PICTURE_BYTES = 80;
const VIEW_BYTES = 56;
const SAMPLES_AT_ONCE = 256;

/**
 * @typedef {object} Picture
 * @property {number} time In seconds, later than the last picture's.
 * @property {string} format RGB, RGBA, RGBX, BGRA, BGRX, NV12, NV21 or I420.
 * @property {number} width
 * @property {number} height
 * @property {ArrayBuffer | ArrayBufferView} data
 * @property {{offset: number, stride: number}[]} [layout] As VideoFrame.copyTo gives it. Without
 *   it, the planes follow one another with no padding.
 * @property {number} [rotation] The clockwise turn that stands it up: 0, 90, 180 or 270.
 * @property {boolean | null} [fullRange]
 * @property {string | null} [matrix] As VideoColorSpace names it.
 */
/** @typedef {{code: string, text: string}} Advice */
/**
 * @typedef {object} News
 * @property {{left: number, top: number, width: number, height: number} | null} face In pixels of
 *   the upright picture.
 * @property {Advice | null} advice
 * @property {number | null} starts The time from which there may be a pulse, once the face is
 *   chosen for good.
 * @property {Float64Array} times Of the pulse's new samples.
 * @property {Float64Array} values The channels of each sample in turn.
 */

export class CameraError extends Error {
  /**
   * @param {string} code A status, such as "bad_stride".
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "CameraError";
    this.code = code;
  }
}

/** @param {ArrayBuffer | ArrayBufferView} data */
function bytesOf(data) {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return data instanceof ArrayBuffer ? new Uint8Array(data) : new Uint8Array();
}

/**
 * What isn't a whole number becomes one that the module refuses, where it would be cut to one.
 * @param {number | undefined} value
 */
function int32(value) {
  return value !== undefined && (value | 0) === value ? value : -1;
}

/** @param {string} name */
function bitOf(name) {
  if (!EXTRACTORS.includes(name)) {
    throw new CameraError("invalid_argument", `the extractors are ${EXTRACTORS.join(", ")}`);
  }
  return 1 << EXTRACTORS.indexOf(name);
}

/**
 * @param {Picture} picture
 * @param {number[]} planes The bytes of a pixel in each.
 */
function packedLayout({ width, height }, planes) {
  let end = 0;
  return planes.map((pixelBytes, plane) => {
    const side = plane === 0 ? 1 : 2;
    const layout = { offset: end, stride: pixelBytes * Math.ceil(width / side) };
    end += layout.stride * Math.ceil(height / side);
    return layout;
  });
}

/** One look at one face, in an instance of its own. `openCamera` makes it. */
export class Camera {
  /** @type {WebAssembly.Exports | null} */
  #exports;
  #handle = 0;
  /** The address of room for a struct, or for samples. */
  #scratch;
  #pixels = { address: 0, size: 0 };

  /**
   * @param {WebAssembly.Instance} instance
   * @param {Uint8Array[]} weights
   * @param {number} extractors
   */
  constructor(instance, weights, extractors) {
    this.#exports = instance.exports;
    this.#call("_initialize");
    this.#scratch = this.#allocate(8 * 9 * SAMPLES_AT_ONCE);
    const list = this.#allocate(8 * weights.length);
    const files = weights.map((file, index) => {
      const address = this.#allocate(file.length);
      this.#array(Uint8Array, address, file.length).set(file);
      this.#array(Uint32Array, list + 8 * index, 2).set([address, file.length]);
      return address;
    });
    const made = this.#scratch + OPTIONS_BYTES;
    this.#array(Uint32Array, this.#scratch, 4).set([extractors, 0, list, weights.length]);
    this.#ask("samepulse_camera_create_sized", this.#scratch, OPTIONS_BYTES, made);
    this.#handle = this.#array(Uint32Array, made, 1)[0];
    for (const address of [list, ...files]) this.#call("free", address);

    /** The values in each sample of the pulse. The first is the one to draw. */
    this.channels = this.#call("samepulse_camera_channels", this.#handle);
    /** The seconds from the first picture of a face to the time of its first sample. */
    this.warmUp = this.#view().warmUp;
  }

  /** The names of those that are running. */
  get extractors() {
    const { running } = this.#view();
    return EXTRACTORS.filter((name) => running & bitOf(name));
  }

  /**
   * Some pictures take far longer than others, so queue those that come meanwhile.
   * @param {Picture} picture
   * @returns {News}
   */
  push(picture) {
    const { time, width, height, rotation = 0, fullRange, matrix } = picture;
    const format = FORMATS.get(picture.format) ?? { number: 0, planes: [] };
    const bytes = bytesOf(picture.data);
    const address = this.#keep(bytes);
    const planes = (picture.layout ?? packedLayout(picture, format.planes)).slice(0, 3);

    this.#array(Float64Array, this.#scratch, 1)[0] = typeof time === "number" ? time : NaN;
    const fields = this.#array(Int32Array, this.#scratch + 8, (PICTURE_BYTES - 8) / 4).fill(0);
    const shares = MATRICES.get(matrix ?? "smpte170m");
    fields.set([format.number, width, height, rotation, fullRange ? 1 : 0, shares].map(int32));
    planes.forEach(({ offset, stride }, plane) => {
      const size = int32(offset) < 0 ? 0 : Math.max(0, bytes.length - offset);
      fields.set([address + offset, size, int32(stride)], 6 + 4 * plane);
    });
    this.#ask("samepulse_camera_push_sized", this.#handle, this.#scratch, PICTURE_BYTES);
    return this.#news();
  }

  /**
   * No more pictures will come. It gives the pulse that was still owed.
   * @returns {News}
   */
  finish() {
    this.#ask("samepulse_camera_finish", this.#handle);
    return this.#news();
  }

  /**
   * Stops a network for good, on a phone that can't keep up.
   * @param {string} extractor
   */
  drop(extractor) {
    this.#ask("samepulse_camera_drop", this.#handle, bitOf(extractor));
  }

  /**
   * What most kept the pulse from being read since a time.
   * @param {number} from
   */
  explain(from) {
    return this.#advice(this.#call("samepulse_camera_explain", this.#handle, from));
  }

  /** Zeroes the instance's whole memory, and lets it go. */
  close() {
    if (this.#exports) new Uint8Array(this.#memory()).fill(0);
    this.#exports = null;
  }

  #memory() {
    return /** @type {WebAssembly.Memory} */ (this.#open().memory).buffer;
  }

  #open() {
    if (!this.#exports) throw new CameraError("finished", "the camera was closed: open another");
    return this.#exports;
  }

  /**
   * It lasts until the next call, which may move the memory.
   * @template Array
   * @param {new (buffer: ArrayBuffer, start: number, length: number) => Array} Type
   * @param {number} address
   * @param {number} length
   */
  #array(Type, address, length) {
    return new Type(this.#memory(), address, length);
  }

  /**
   * @param {string} name
   * @param {number[]} values
   * @returns {number}
   */
  #call(name, ...values) {
    const run = /** @type {Function} */ (this.#open()[name]);
    try {
      return run(...values) >>> 0;
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.close();
      throw new CameraError("out_of_memory", `the camera stopped: ${error.message}`);
    }
  }

  /**
   * For calls that give a status.
   * @param {string} name
   * @param {number[]} values
   */
  #ask(name, ...values) {
    const status = this.#call(name, ...values);
    if (status === 0) return;
    throw new CameraError(STATUSES[status], this.#text("samepulse_camera_status_text", status));
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  #text(name, value) {
    const address = this.#call(name, value);
    const rest = new Uint8Array(this.#memory(), address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {number} size */
  #allocate(size) {
    const address = size < 2 ** 31 ? this.#call("malloc", Math.max(size, 1)) : 0;
    if (address !== 0) return address;
    this.close();
    throw new CameraError("out_of_memory", "out of memory");
  }

  /** @param {Uint8Array} bytes */
  #keep(bytes) {
    if (bytes.length > this.#pixels.size) {
      this.#call("free", this.#pixels.address);
      this.#pixels = { address: this.#allocate(bytes.length), size: bytes.length };
    }
    this.#array(Uint8Array, this.#pixels.address, bytes.length).set(bytes);
    return this.#pixels.address;
  }

  #view() {
    this.#call("samepulse_camera_get_view_sized", this.#handle, this.#scratch, VIEW_BYTES);
    const [left, top, width, height, starts, warmUp] = this.#array(Float64Array, this.#scratch, 6);
    const [advice, running] = this.#array(Uint32Array, this.#scratch + 48, 2);
    return { face: { left, top, width, height }, starts, warmUp, advice, running };
  }

  /**
   * @param {number} advice
   * @returns {Advice | null}
   */
  #advice(advice) {
    if (advice === 0) return null;
    return {
      code: this.#text("samepulse_advice_code", advice),
      text: this.#text("samepulse_advice_text", advice),
    };
  }

  /** @returns {News} */
  #news() {
    const times = [];
    const values = [];
    const rooms = [this.#scratch, this.#scratch + 8 * SAMPLES_AT_ONCE];
    for (let count = SAMPLES_AT_ONCE; count === SAMPLES_AT_ONCE; ) {
      count = this.#call("samepulse_camera_poll", this.#handle, ...rooms, SAMPLES_AT_ONCE);
      times.push(...this.#array(Float64Array, rooms[0], count));
      values.push(...this.#array(Float64Array, rooms[1], count * this.channels));
    }
    const { face, starts, advice } = this.#view();
    return {
      face: face.width > 0 ? face : null,
      advice: this.#advice(advice),
      starts: Number.isNaN(starts) ? null : starts,
      times: Float64Array.from(times),
      values: Float64Array.from(values),
    };
  }
}

/**
 * @param {BufferSource | WebAssembly.Module} wasm samepulse-camera.wasm. Compile it once for many
 *   looks.
 * @param {object} [options]
 * @param {(ArrayBuffer | ArrayBufferView)[]} [options.weights] The files that `samepulse models
 *   add` stores.
 * @param {string[]} [options.extractors] Of pbv, pos, me-rppg and tn-rppg. Several are fused,
 *   and me-rppg always is, with pbv. By default, all that the weights allow.
 */
export async function openCamera(wasm, { weights = [], extractors = [] } = {}) {
  const bits = extractors.reduce((sum, name) => sum | bitOf(name), 0);
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  return new Camera(await WebAssembly.instantiate(module), weights.map(bytesOf), bits);
}
