/** Runs in the page. With no GPU, WebKitGTK tells of a few frames a second, or of none. */
export function timeFrames() {
  HTMLVideoElement.prototype.cancelVideoFrameCallback = (/** @type {number} */ id) =>
    clearTimeout(id);
  HTMLVideoElement.prototype.requestVideoFrameCallback = (
    /** @type {VideoFrameRequestCallback} */ callback,
  ) =>
    window.setTimeout(() => {
      const presentationTime = performance.now();
      callback(presentationTime, /** @type {VideoFrameCallbackMetadata} */ ({ presentationTime }));
    }, 1000 / 30);
}

/**
 * Runs in the page, for a browser that can't play a file as its camera. Each picture that the page
 * takes is then of the demo's drawing, which blinks, and whose skin follows `colours`.
 * @param {number[][]} colours Rows of time, R, G and B, 30 a second.
 * @param {number} startMs The Unix time of the first row.
 */
export async function drawCamera(colours, startMs) {
  const [width, height] = [320, 240];
  const drawing = Object.assign(new Image(), { src: "/face.svg" });
  await drawing.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(drawing, 0, 0, width, height);
  const open = context.getImageData(0, 0, width, height).data;
  context.fillStyle = "#af7e68";
  for (const left of [123, 171]) context.fillRect(left, 100, 26, 13);
  const shut = context.getImageData(0, 0, width, height).data;
  // It dithers the pulse, which is about one level deep.
  const noise = Float32Array.from({ length: 2 * open.length }, () => 3 * Math.random() - 1.5);

  const picture = new ImageData(width, height);
  const paint = () => {
    const row = (30 * (Date.now() - startMs)) / 1000;
    const [last, next] = colours.slice(Math.floor(row));
    const tint = [1, 2, 3].map((c) => (last[c] + (row % 1) * (next[c] - last[c])) / colours[0][c]);
    const base = row % 90 < 6 ? shut : open;
    const offset = Math.floor(open.length * Math.random());
    for (let at = 0; at < base.length; at += 4) {
      const isSkin = base[at] > base[at + 2] + 40;
      for (let c = 0; c < 3; ++c)
        picture.data[at + c] = base[at + c] * (isSkin ? tint[c] : 1) + noise[offset + at + c];
      picture.data[at + 3] = 255;
    }
    context.putImageData(picture, 0, 0);
  };
  // The page then takes its pictures by a canvas.
  Reflect.deleteProperty(window, "VideoFrame");
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function () {
    paint();
    drawImage.call(this, canvas, 0, 0, width, height, 0, 0, this.canvas.width, this.canvas.height);
  };
}
