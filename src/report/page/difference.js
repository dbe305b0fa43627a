// The difference between two pictures, painted so that no pixel of it is lost.

/** A channel that differs at all starts from this level, so that one level shows against black. */
const LEAST_LIT = 80;

/**
 * How far `picture` is from `other` in each channel.
 * @param {Picture} picture
 * @param {Picture} other
 * @returns {Picture}
 */
function differenceOf(picture, other) {
  // A pixel that the other picture lacks differs as much as any can.
  const data = new Uint8Array(picture.data.length).fill(FULL_LEVEL);

  const sharedRows = Math.min(picture.height, other.height);
  const sharedBytes = Math.min(picture.width, other.width) * PIXEL_BYTES;
  for (let y = 0; y < sharedRows; y++) {
    const row = y * picture.width * PIXEL_BYTES;
    const otherRow = y * other.width * PIXEL_BYTES;
    for (let byte = 0; byte < sharedBytes; byte++) {
      data[row + byte] = Math.abs(picture.data[row + byte] - other.data[otherRow + byte]);
    }
  }
  return { ...picture, data };
}

/**
 * @param {Picture} difference
 * @param {Channel} channel
 * @returns {boolean}
 */
function differsIn({ data }, channel) {
  const isAny = channel === "rgba";
  const step = isAny ? 1 : PIXEL_BYTES;
  for (let byte = isAny ? 0 : CHANNEL_OFFSETS[channel]; byte < data.length; byte += step) {
    if (data[byte] > 0) {
      return true;
    }
  }
  return false;
}

/**
 * One pixel for each block of this side, with the block's worst in each channel.
 * @param {Picture} difference
 * @param {number} side
 * @returns {ImageData}
 */
function worstOfBlocks({ width, height, data }, side) {
  const image = new ImageData(Math.ceil(width / side), Math.ceil(height / side));
  const worst = image.data;
  for (let y = 0; y < height; y++) {
    const blockRow = Math.floor(y / side) * image.width;
    for (let byte = 0; byte < width * PIXEL_BYTES; byte++) {
      const levels = data[y * width * PIXEL_BYTES + byte];
      if (levels > 0) {
        const block = blockRow + Math.floor(byte / (PIXEL_BYTES * side));
        const place = block * PIXEL_BYTES + (byte % PIXEL_BYTES);
        worst[place] = Math.max(worst[place], levels);
      }
    }
  }
  return image;
}

/**
 * Makes a difference opaque. A difference in alpha would not be seen, so it shows as grey.
 * @param {ImageData} image
 * @returns {void}
 */
function foldAlphaIntoColor(image) {
  const levels = image.data;
  const { red, green, blue, alpha } = CHANNEL_OFFSETS;

  for (let pixel = 0; pixel < levels.length; pixel += PIXEL_BYTES) {
    const least = levels[pixel + alpha];
    levels[pixel + red] = Math.max(levels[pixel + red], least);
    levels[pixel + green] = Math.max(levels[pixel + green], least);
    levels[pixel + blue] = Math.max(levels[pixel + blue], least);
    levels[pixel + alpha] = FULL_LEVEL;
  }
}

/**
 * @param {Picture} difference
 * @param {number} side Of the block that one painted pixel stands for.
 * @param {number} gain
 * @param {Channel} channel
 * @returns {HTMLCanvasElement}
 */
function paintDifference(difference, side, gain, channel) {
  const image = worstOfBlocks(difference, side);
  const levels = image.data;
  for (let byte = 0; byte < levels.length; byte++) {
    if (levels[byte] > 0) {
      levels[byte] = LEAST_LIT + levels[byte] * gain;
    }
  }

  if (channel === "rgba") {
    foldAlphaIntoColor(image);
  } else {
    isolateChannel(image, channel);
  }
  return canvasOf(image);
}
