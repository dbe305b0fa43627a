// Three pictures with one zoom and pan, and the stored values under the cursor.

const ROLES = ["Before", "After", "Reference"];
const MODES = ["triptych", "swipe", "blink", "onion", "difference"];
const CHANNELS = ["rgba", "red", "green", "blue", "alpha"];

/** @param {Packed} packed @returns {Promise<Picture>} */
async function unpack({ size: [width, height], rgba }) {
  const text = atob(rgba);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return { width, height, data: new Uint8Array(await new Response(stream).arrayBuffer()) };
}

/** @param {Picture} picture @param {number} x @param {number} y @returns {number[] | null} */
function valueAt({ width, height, data }, x, y) {
  return x >= 0 && y >= 0 && x < width && y < height ? [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)] : null;
}

/** @param {Picture} picture @param {string} channel @param {Picture | null} other To show the difference from. @param {number} gain @returns {HTMLCanvasElement} */
function paint({ width, height, data }, channel, other, gain) {
  const image = new ImageData(width, height);
  const only = CHANNELS.indexOf(channel) - 1;
  for (let at = 0; at < data.length; at += 4) {
    const x = (at / 4) % width;
    const there = other && x < other.width ? (Math.floor(at / 4 / width) * other.width + x) * 4 : Infinity;
    const value = (/** @type {number} */ c) => (other ? Math.abs(data[at + c] - (other.data[there + c] ?? 1e3)) * gain : data[at + c]);
    for (let c = 0; c < 3; c++) image.data[at + c] = only >= 0 ? value(only) : other ? Math.max(value(c), value(3)) : value(c);
    image.data[at + 3] = only >= 0 || other ? 255 : data[at + 3];
  }
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

class Viewer {
  /** @param {(Picture | null)[]} pictures @param {string[]} origins @param {Mark[]} marks */
  constructor(pictures, origins, marks) {
    this.pictures = pictures;
    this.origins = origins;
    this.marks = marks;
    this.state = { mode: "triptych", channel: "rgba", against: pictures[0] ? 0 : 2, amount: 0.5, marks: true };
    this.view = { zoom: 1, x: 0, y: 0, fitted: true };
    this.cursor = { x: marks[0]?.rect[0] ?? 0, y: marks[0]?.rect[1] ?? 0 };
    /** @type {Map<string, HTMLCanvasElement>} */
    this.painted = new Map();
    this.blinked = false;
    this.canvases = ROLES.map((role) => el("canvas", { ariaLabel: role, tabIndex: 0 }));
    this.captions = ROLES.map(() => el("figcaption"));
    this.panels = el("div", { className: "panels" }, ...this.canvases.map((canvas, index) => el("figure", {}, this.captions[index], canvas)));
    this.readout = el("output", { id: "readout" });
    this.zoomLabel = el("output", { id: "zoom" });
    this.slider = el("input", { type: "range", min: "0", max: "1", step: "0.01", value: "0.5", ariaLabel: "Swipe position, opacity or gain" });
    this.slider.oninput = () => this.change({ amount: this.slider.valueAsNumber });
    this.toolbar = el("div", { className: "toolbar" });
    this.element = el("div", {}, this.toolbar, this.panels, this.readout);
    this.buildToolbar();
    for (const canvas of this.canvases) this.listen(canvas);
    const resizes = new ResizeObserver(() => this.draw());
    resizes.observe(this.panels);
    const timer = setInterval(() => {
      this.blinked = !this.blinked;
      if (!this.element.isConnected) [clearInterval(timer), resizes.disconnect()];
      else if (this.state.mode === "blink") this.draw();
    }, 450);
  }

  /** @returns {void} */
  buildToolbar() {
    const group = (/** @type {"mode" | "channel"} */ key, /** @type {string[]} */ values) =>
      el("span", { className: "choices" }, ...values.map((value) => el("button", { name: key, value, onclick: () => this.change({ [key]: value }) }, value)));
    const against = el("select", { ariaLabel: "Compare After with" }, ...[0, 2].filter((index) => this.pictures[index]).map((index) => el("option", { value: String(index) }, `against ${ROLES[index]}`)));
    against.onchange = () => this.change({ against: Number(against.value) });
    this.toolbar.append(group("mode", MODES), against, this.slider, group("channel", CHANNELS),
      el("button", { name: "marks", value: "true", onclick: () => this.change({ marks: !this.state.marks }) }, "marks"),
      el("span", { className: "choices" }, el("button", { ariaLabel: "Zoom out", onclick: () => this.zoomBy(0.5) }, "−"),
        el("button", { ariaLabel: "Zoom in", onclick: () => this.zoomBy(2) }, "+"), el("button", { onclick: () => this.fit() }, "fit")), this.zoomLabel);
  }

  /** @param {HTMLCanvasElement} canvas @returns {void} */
  listen(canvas) {
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => {
      const { view } = this;
      if (event.buttons) Object.assign(view, { x: view.x - event.movementX / view.zoom, y: view.y - event.movementY / view.zoom, fitted: false });
      this.cursor = { x: Math.floor(view.x + (event.offsetX - canvas.clientWidth / 2) / view.zoom), y: Math.floor(view.y + (event.offsetY - canvas.clientHeight / 2) / view.zoom) };
      this.draw();
    };
    canvas.onwheel = (event) => [event.preventDefault(), this.zoomBy(event.deltaY < 0 ? 2 : 0.5)];
  }

  /** @param {Partial<Viewer["state"]>} changes @returns {void} */
  change(changes) {
    Object.assign(this.state, changes);
    this.draw();
  }

  /** @returns {void} */
  fit() {
    this.view.fitted = true;
    this.draw();
  }

  /** Keeps the cursor's pixel where it is. @param {number} factor @returns {void} */
  zoomBy(factor) {
    const { view, cursor } = this;
    const zoom = Math.min(128, Math.max(1 / 16, view.zoom * factor >= 1 ? Math.round(view.zoom * factor) : view.zoom * factor));
    const about = (/** @type {number} */ center, /** @type {number} */ fixed) => fixed + 0.5 + ((center - fixed - 0.5) * view.zoom) / zoom;
    this.view = { zoom, x: about(view.x, cursor.x), y: about(view.y, cursor.y), fitted: false };
    this.draw();
  }

  /** @param {number} dx @param {number} dy @returns {void} */
  moveCursor(dx, dy) {
    this.cursor = { x: this.cursor.x + dx, y: this.cursor.y + dy };
    if (!this.view.fitted) Object.assign(this.view, { x: this.cursor.x + 0.5, y: this.cursor.y + 0.5 });
    this.draw();
  }

  /** @param {Rect} rect @returns {void} */
  show([x, y, width, height]) {
    const zoom = Math.max(1, Math.min(32, Math.floor(300 / Math.max(width, height))));
    this.cursor = { x: Math.floor(x + width / 2), y: Math.floor(y + height / 2) };
    this.view = { zoom, x: x + width / 2, y: y + height / 2, fitted: false };
    this.element.scrollIntoView({ block: "nearest" });
    this.draw();
  }

  /** @param {Picture} picture @param {string} origin @returns {void} */
  replaceAfter(picture, origin) {
    [this.pictures[1], this.origins[1]] = [picture, origin];
    this.painted.clear();
    this.draw();
  }

  /** @param {number} index @param {number} gain Above 0 for a difference. @returns {HTMLCanvasElement | null} */
  layer(index, gain = 0) {
    const [picture, { channel, against }] = [this.pictures[index], this.state];
    const key = `${index} ${channel} ${gain && against} ${gain}`;
    if (this.painted.size > 12) this.painted.clear();
    if (picture && !this.painted.has(key)) this.painted.set(key, paint(picture, channel, gain ? this.pictures[against] ?? picture : null, gain));
    return this.painted.get(key) ?? null;
  }

  /** @returns {void} */
  draw() {
    const { state, cursor } = this;
    const after = this.pictures[1];
    if (!after || !this.element.isConnected) return;
    this.panels.classList.toggle("single", state.mode !== "triptych");
    this.slider.disabled = ["triptych", "blink"].includes(state.mode);
    for (const button of this.toolbar.querySelectorAll("button")) if (button.name) button.ariaPressed = String(String(Reflect.get(state, button.name)) === button.value);
    if (this.view.fitted) {
      const zoom = Math.min(this.canvases[1].clientWidth / (after.width + 2), this.canvases[1].clientHeight / (after.height + 2));
      this.view = { zoom: zoom >= 1 ? Math.floor(zoom) : zoom, x: after.width / 2, y: after.height / 2, fitted: true };
    }
    for (const index of state.mode === "triptych" ? [0, 1, 2] : [1]) this.drawPanel(index, after);
    this.zoomLabel.value = `${Number(this.view.zoom.toFixed(2))}×`;
    this.readout.replaceChildren(el("b", {}, `(${cursor.x}, ${cursor.y})`), ...this.pictures.map((picture, index) => {
      const value = picture && valueAt(picture, cursor.x, cursor.y);
      const swatch = el("i", { className: "swatch" });
      swatch.style.background = value ? `rgb(${value.slice(0, 3).join(" ")})` : "none";
      return el("span", {}, swatch, `${ROLES[index]} ${value ? `[${value.join(", ")}]` : "none"}`);
    }));
  }

  /** @param {number} index @param {Picture} after @returns {void} */
  drawPanel(index, after) {
    const [canvas, { mode, against, amount }, { zoom, x, y }] = [this.canvases[index], this.state, this.view];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = zoom < 1;
    const [left, top] = [Math.round(width / 2 - x * zoom), Math.round(height / 2 - y * zoom)];
    const put = (/** @type {HTMLCanvasElement | null} */ layer) => layer && pen.drawImage(layer, left, top, layer.width * zoom, layer.height * zoom);
    const [gain, shown] = [2 ** Math.round(amount * 8), mode === "blink" && this.blinked ? against : index];
    put(mode === "difference" ? this.layer(1, gain) : this.layer(shown));
    pen.save();
    if (mode === "swipe") {
      pen.clearRect(0, 0, width * amount, height);
      pen.fillStyle = "#ffd14d";
      pen.fillRect(width * amount, 0, 2, height);
      pen.rect(0, 0, width * amount, height);
      pen.clip();
    }
    pen.globalAlpha = mode === "onion" ? 1 - amount : 1;
    if (mode === "swipe" || mode === "onion") put(this.layer(against));
    pen.restore();
    const titles = { swipe: `${ROLES[against]} | After`, onion: `After over ${ROLES[against]}`, difference: `|After − ${ROLES[against]}| × ${gain}` };
    this.captions[index].replaceChildren(el("b", {}, Reflect.get(titles, mode) ?? ROLES[shown]), ` ${this.origins[shown] || "no source"}`);
    if (!this.pictures[index]) return;
    pen.fillStyle = "#8886";
    for (let column = Math.max(0, Math.floor(-left / zoom)); zoom >= 8 && column <= after.width && left + column * zoom < width; column++) pen.fillRect(left + column * zoom, top, 1, after.height * zoom);
    for (let row = Math.max(0, Math.floor(-top / zoom)); zoom >= 8 && row <= after.height && top + row * zoom < height; row++) pen.fillRect(left, top + row * zoom, after.width * zoom, 1);
    /** @type {Mark} */
    const cursor = { rect: [this.cursor.x, this.cursor.y, 1, 1], label: "", color: "#00e5ff" };
    Object.assign(pen, { font: "12px system-ui", lineWidth: 2 });
    [...(this.state.marks && index === 1 ? this.marks : []), cursor].forEach(({ rect, label, color }, place) => {
      const [markX, markY] = [left + rect[0] * zoom, top + rect[1] * zoom];
      pen.strokeStyle = pen.fillStyle = color;
      pen.strokeRect(markX - 1, markY - 1, rect[2] * zoom + 2, rect[3] * zoom + 2);
      if (!label) return;
      pen.fillRect(markX + rect[2] * zoom + 2, markY + place * 17, pen.measureText(label).width + 8, 16);
      pen.fillStyle = "#000";
      pen.fillText(label, markX + rect[2] * zoom + 6, markY + place * 17 + 12);
    });
  }
}
