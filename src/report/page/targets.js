// What the passes left in their targets: floats at an exposure, and depth and integers as a ramp.

const NOT_FINITE_COLOR = [255, 0, 255];

/** The exposure slider reaches this many stops either way. */
const MOST_STOPS = 12;

/** The digits that tell any two 32-bit floats apart, near enough. */
const FLOAT_DIGITS = 7;

/**
 * @param {Target} target
 * @param {ArrayBuffer} bytes
 * @returns {Words}
 */
function wordsOf(target, bytes) {
  switch (target.numbers) {
    case "uint":
      return new Uint32Array(bytes);
    case "sint":
      return new Int32Array(bytes);
    default:
      return new Float32Array(bytes);
  }
}

/**
 * @param {Words} words
 * @returns {[number, number]} The least and the greatest that are finite.
 */
function rangeOf(words) {
  let least = Infinity;
  let greatest = -Infinity;
  for (const number of words) {
    if (Number.isFinite(number)) {
      least = Math.min(least, number);
      greatest = Math.max(greatest, number);
    }
  }
  return [least, greatest];
}

/**
 * @param {number} linear
 * @returns {number}
 */
function toSrgb(linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
}

/**
 * @param {Target} target
 * @param {number} number
 * @returns {string}
 */
function numberText(target, number) {
  const isInteger = target.numbers === "uint" || target.numbers === "sint";
  return String(isInteger ? number : Number(number.toPrecision(FLOAT_DIGITS)));
}

class TargetView {
  /**
   * @param {Target} target
   * @param {Words} words
   */
  constructor(target, words) {
    this.target = target;
    this.words = words;
    this.range = rangeOf(words);
    this.stops = 0;

    const [width, height] = target.size;
    this.canvas = make("canvas", { width, height, onpointermove: (event) => this.read(event) });
    this.readout = make("output", {}, this.rangeText());
    this.canvas.onpointerleave = () => this.readout.replaceChildren(this.rangeText());
    this.paint();
  }

  /** @returns {string} */
  rangeText() {
    const [least, greatest] = this.range.map((number) => numberText(this.target, number));
    if (this.words.every(Number.isFinite)) {
      return `from ${least} to ${greatest}`;
    }
    const finite = this.range[0] <= this.range[1] ? `from ${least} to ${greatest}; ` : "";
    return `${finite}NaN and infinity are magenta`;
  }

  /**
   * @param {number} number
   * @returns {number} From 0 for black to 1 for full strength.
   */
  strengthOf(number) {
    const [least, greatest] = this.range;
    switch (this.target.numbers) {
      case "unorm":
        return number;
      case "snorm":
        return (number + 1) / 2;
      case "float":
        return toSrgb(number * 2 ** this.stops);
      default:
        return greatest > least ? (number - least) / (greatest - least) : number;
    }
  }

  /**
   * @param {number} index
   * @returns {number[]}
   */
  texel(index) {
    const { channels } = this.target;
    return [...this.words.subarray(index * channels, (index + 1) * channels)];
  }

  /**
   * One channel is grey, and alpha is left to the readout.
   * @param {number[]} texel
   * @returns {number[]}
   */
  colorOf(texel) {
    if (!texel.every(Number.isFinite)) {
      return NOT_FINITE_COLOR;
    }
    const [red = 0, green = 0, blue = 0] = texel.map((number) => FULL_LEVEL * this.strengthOf(number));
    return texel.length === 1 ? [red, red, red] : [red, green, blue];
  }

  /** @returns {void} */
  paint() {
    const { width, height } = this.canvas;
    const image = new ImageData(width, height);
    image.data.fill(FULL_LEVEL);
    for (let index = 0; index < width * height; index++) {
      image.data.set(this.colorOf(this.texel(index)), index * PIXEL_BYTES);
    }
    this.canvas.getContext("2d")?.putImageData(image, 0, 0);
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  read(event) {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    const x = Math.min(width - 1, Math.floor((Math.max(0, event.offsetX) * width) / clientWidth));
    const y = Math.min(height - 1, Math.floor((Math.max(0, event.offsetY) * height) / clientHeight));
    const numbers = this.texel(y * width + x).map((number) => numberText(this.target, number));
    this.readout.replaceChildren(`(${x}, ${y}): ${numbers.join(", ")}`);
  }

  /** @returns {HTMLElement | null} */
  exposureControl() {
    if (this.target.numbers !== "float") {
      return null;
    }
    const shown = make("span", {}, "0 stops");
    const slider = make("input", { type: "range", min: `${-MOST_STOPS}`, max: `${MOST_STOPS}`, value: "0" });
    slider.oninput = () => {
      this.stops = Number(slider.value);
      shown.replaceChildren(`${this.stops} stops`);
      this.paint();
    };
    return make("label", {}, "Exposure ", slider, shown);
  }
}

/**
 * @param {Target} target
 * @returns {Promise<HTMLElement>}
 */
async function targetFigure(target) {
  const [width, height] = target.size;
  const kind = make("span", { className: "faint" }, ` ${target.format}, ${width}x${height}`);
  const caption = make("figcaption", {}, make("b", {}, target.label), kind);
  if (target.texels === null) {
    return make("figure", {}, caption, "The page has no room for its texels.");
  }
  const view = new TargetView(target, wordsOf(target, await inflate(target.texels)));
  return make("figure", {}, caption, view.canvas, view.readout, view.exposureControl());
}

/**
 * @param {Target[]} targets
 * @returns {Promise<HTMLElement | null>}
 */
async function targetsSection(targets) {
  if (targets.length === 0) {
    return null;
  }
  const figures = await Promise.all(targets.map(targetFigure));
  return openSection("Targets", make("div", { id: "targets" }, ...figures));
}
