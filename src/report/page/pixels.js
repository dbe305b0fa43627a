// Stored pixels, and pictures made of them.

/** Where each channel is within a pixel. */
const CHANNEL_OFFSETS = { red: 0, green: 1, blue: 2, alpha: 3 };

const PIXEL_BYTES = 4;
const FULL_LEVEL = 255;

/**
 * @param {string} base64
 * @returns {Promise<ArrayBuffer>}
 */
function inflate(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) {
    deflated[index] = text.charCodeAt(index);
  }

  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

/**
 * @param {Packed} packed
 * @returns {Promise<Picture>}
 */
async function unpack(packed) {
  const [width, height] = packed.size;
  return { width, height, data: new Uint8Array(await inflate(packed.rgba)) };
}

/**
 * @param {Picture} picture
 * @param {Point} point
 * @returns {number[] | null} Null outside the picture.
 */
function valueAt(picture, { x, y }) {
  const isInside = x >= 0 && y >= 0 && x < picture.width && y < picture.height;
  if (!isInside) {
    return null;
  }
  const start = (y * picture.width + x) * PIXEL_BYTES;
  return [...picture.data.subarray(start, start + PIXEL_BYTES)];
}

/**
 * @param {Picture} picture
 * @returns {ImageData}
 */
function plainImage(picture) {
  const image = new ImageData(picture.width, picture.height);
  image.data.set(picture.data);
  return image;
}

/**
 * Turns the image into an opaque grey picture of one channel.
 * @param {ImageData} image
 * @param {Exclude<Channel, "rgba">} channel
 * @returns {void}
 */
function isolateChannel(image, channel) {
  const levels = image.data;
  const offset = CHANNEL_OFFSETS[channel];
  const { red, green, blue, alpha } = CHANNEL_OFFSETS;

  for (let pixel = 0; pixel < levels.length; pixel += PIXEL_BYTES) {
    const level = levels[pixel + offset];
    levels[pixel + red] = level;
    levels[pixel + green] = level;
    levels[pixel + blue] = level;
    levels[pixel + alpha] = FULL_LEVEL;
  }
}

/**
 * @param {ImageData} image
 * @returns {HTMLCanvasElement}
 */
function canvasOf(image) {
  const canvas = make("canvas", { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {Picture} picture
 * @param {Channel} channel
 * @returns {HTMLCanvasElement}
 */
function paintPicture(picture, channel) {
  const image = plainImage(picture);
  if (channel !== "rgba") {
    isolateChannel(image, channel);
  }
  return canvasOf(image);
}
