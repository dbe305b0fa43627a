// Three pictures with one zoom and pan, and the stored values under the cursor.

const ROLES = ["Before", "After", "Reference"];

// Places in ROLES, and in every list that has an entry for each role.
const BEFORE = 0;
const AFTER = 1;
const REFERENCE = 2;

/**
 * In the order of their keys, from 1.
 * @type {Mode[]}
 */
const MODES = ["triptych", "swipe", "blink", "onion", "difference"];

/** @type {Channel[]} */
const CHANNELS = ["rgba", "red", "green", "blue", "alpha"];

const LEAST_ZOOM = 1 / 16;
const MOST_ZOOM = 128;
const ZOOM_IN = 2;
const ZOOM_OUT = 0.5;

/** "show" enlarges a rect to about this many CSS pixels, and by no more than MOST_SHOW_ZOOM. */
const SHOWN_SIDE = 300;
const MOST_SHOW_ZOOM = 32;

/** A fitted picture leaves this many of its own pixels free at each edge. */
const FIT_MARGIN = 1;

/** From one end of the slider to the other, the gain of a difference doubles this many times. */
const GAIN_DOUBLINGS = 8;

/** How long the blink mode shows each picture. */
const BLINK_MILLISECONDS = 450;

/** Past this many painted layers, all are dropped. */
const MOST_CACHED_LAYERS = 12;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/**
 * @param {Point} pixel
 * @returns {Point}
 */
function centerOf(pixel) {
  return { x: pixel.x + 0.5, y: pixel.y + 0.5 };
}

/**
 * @param {Picture} picture
 * @param {HTMLCanvasElement} canvas
 * @returns {View}
 */
function fittedView(picture, canvas) {
  const across = canvas.clientWidth / (picture.width + 2 * FIT_MARGIN);
  const down = canvas.clientHeight / (picture.height + 2 * FIT_MARGIN);
  const exact = Math.min(across, down);

  // A whole zoom gives every pixel the same size.
  const zoom = exact >= 1 ? Math.floor(exact) : exact;
  return { zoom, x: picture.width / 2, y: picture.height / 2, fitted: true };
}

/**
 * @param {string} role
 * @param {number[] | null} value
 * @returns {HTMLElement}
 */
function readoutEntry(role, value) {
  const swatch = make("i", { className: "swatch" });
  if (!value) {
    swatch.style.background = "none";
    return make("span", {}, swatch, `${role} none`);
  }

  const [red, green, blue] = value;
  swatch.style.background = `rgb(${red} ${green} ${blue})`;
  return make("span", {}, swatch, `${role} [${value.join(", ")}]`);
}

/** The panels, their toolbar and the readout. */
class Viewer {
  /**
   * @param {(Picture | null)[]} pictures One for each role.
   * @param {string[]} origins Where each picture came from.
   * @param {Mark[]} marks
   */
  constructor(pictures, origins, marks) {
    this.pictures = pictures;
    this.origins = origins;
    this.marks = marks;

    /** @type {ViewerSettings} */
    this.settings = {
      mode: "triptych",
      channel: "rgba",
      against: pictures[BEFORE] ? BEFORE : REFERENCE,
      amount: 0.5,
      marks: true,
    };
    /** @type {View} */
    this.view = { zoom: 1, x: 0, y: 0, fitted: true };

    const [x, y] = marks[0]?.rect ?? [0, 0];
    /** @type {Point} */
    this.cursor = { x, y };
    /** @type {Map<string, HTMLCanvasElement>} */
    this.layers = new Map();
    this.isBlinked = false;

    /** @type {Panel[]} */
    this.panels = ROLES.map((role) => this.makePanel(role));
    const figures = this.panels.map((panel) => make("figure", {}, panel.caption, panel.canvas));
    this.figures = make("div", { className: "panels" }, ...figures);
    this.readout = make("output", { id: "readout" });
    this.zoomLabel = make("output", { id: "zoom" });
    this.slider = this.makeSlider();
    this.toolbar = this.makeToolbar();
    this.element = make("div", {}, this.toolbar, this.figures, this.readout);

    this.keepDrawn();
  }

  /**
   * @param {string} role
   * @returns {Panel}
   */
  makePanel(role) {
    const canvas = make("canvas", { ariaLabel: role, tabIndex: 0 });
    canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = (event) => this.followPointer(event, canvas);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? ZOOM_IN : ZOOM_OUT);
    };
    return { canvas, caption: make("figcaption") };
  }

  /** @returns {HTMLInputElement} */
  makeSlider() {
    const slider = make("input", {
      type: "range",
      min: "0",
      max: "1",
      step: "0.01",
      value: String(this.settings.amount),
      ariaLabel: "Swipe position, opacity or gain",
    });
    slider.oninput = () => this.change({ amount: slider.valueAsNumber });
    return slider;
  }

  /**
   * @param {"mode" | "channel"} setting
   * @param {(Mode | Channel)[]} values
   * @returns {HTMLElement}
   */
  makeChoices(setting, values) {
    const choices = make("span", { className: "choices" });
    for (const value of values) {
      const button = make("button", { name: setting, value }, value);
      button.onclick = () => this.change({ [setting]: value });
      choices.append(button);
    }
    return choices;
  }

  /** @returns {HTMLElement} */
  makeAgainstMenu() {
    const menu = make("select", { ariaLabel: "Compare After with" });
    for (const role of [BEFORE, REFERENCE]) {
      if (this.pictures[role]) {
        menu.append(make("option", { value: String(role) }, `against ${ROLES[role]}`));
      }
    }
    menu.onchange = () => this.change({ against: Number(menu.value) });
    return menu;
  }

  /** @returns {HTMLElement} */
  makeToolbar() {
    const marksButton = make("button", { name: "marks", value: "true" }, "marks");
    marksButton.onclick = () => this.toggleMarks();

    const zoomButtons = make(
      "span",
      { className: "choices" },
      make("button", { ariaLabel: "Zoom out", onclick: () => this.zoomBy(ZOOM_OUT) }, "−"),
      make("button", { ariaLabel: "Zoom in", onclick: () => this.zoomBy(ZOOM_IN) }, "+"),
      make("button", { onclick: () => this.fit() }, "fit"),
    );

    return make(
      "div",
      { className: "toolbar" },
      this.makeChoices("mode", MODES),
      this.makeAgainstMenu(),
      this.slider,
      this.makeChoices("channel", CHANNELS),
      marksButton,
      zoomButtons,
      this.zoomLabel,
    );
  }

  /**
   * Draws at each resize and each blink, until the viewer leaves the page.
   * @returns {void}
   */
  keepDrawn() {
    const resizes = new ResizeObserver(() => this.draw());
    resizes.observe(this.figures);

    const timer = setInterval(() => {
      if (!this.element.isConnected) {
        clearInterval(timer);
        resizes.disconnect();
        return;
      }

      this.isBlinked = !this.isBlinked;
      if (this.settings.mode === "blink") {
        this.draw();
      }
    }, BLINK_MILLISECONDS);
  }

  /**
   * @param {Keys} keys
   * @returns {void}
   */
  bindKeys(keys) {
    for (const [index, mode] of MODES.entries()) {
      keys.set(String(index + 1), () => this.change({ mode }));
    }
    keys.set("c", () => this.nextChannel());
    keys.set("m", () => this.toggleMarks());

    keys.set("ArrowLeft", () => this.moveCursor(-1, 0));
    keys.set("ArrowRight", () => this.moveCursor(1, 0));
    keys.set("ArrowUp", () => this.moveCursor(0, -1));
    keys.set("ArrowDown", () => this.moveCursor(0, 1));

    keys.set("+", () => this.zoomBy(ZOOM_IN));
    keys.set("=", () => this.zoomBy(ZOOM_IN));
    keys.set("-", () => this.zoomBy(ZOOM_OUT));
    keys.set("0", () => this.fit());
  }

  /**
   * @param {Partial<ViewerSettings>} changes
   * @returns {void}
   */
  change(changes) {
    Object.assign(this.settings, changes);
    this.draw();
  }

  /** @returns {void} */
  toggleMarks() {
    this.change({ marks: !this.settings.marks });
  }

  /** @returns {void} */
  nextChannel() {
    const current = CHANNELS.indexOf(this.settings.channel);
    const next = (current + 1) % CHANNELS.length;
    this.change({ channel: CHANNELS[next] });
  }

  /** @returns {void} */
  fit() {
    this.view.fitted = true;
    this.draw();
  }

  /**
   * Keeps the cursor's pixel where it is.
   * @param {number} factor
   * @returns {void}
   */
  zoomBy(factor) {
    const { view, cursor } = this;
    const exact = view.zoom * factor;
    const rounded = exact >= 1 ? Math.round(exact) : exact;
    const zoom = clamp(rounded, LEAST_ZOOM, MOST_ZOOM);

    // From the cursor to the middle of the canvas, in CSS pixels.
    const fixed = centerOf(cursor);
    const across = (view.x - fixed.x) * view.zoom;
    const down = (view.y - fixed.y) * view.zoom;

    this.view = { zoom, x: fixed.x + across / zoom, y: fixed.y + down / zoom, fitted: false };
    this.draw();
  }

  /**
   * Puts the cursor under the pointer, and pans while a button is down.
   * @param {PointerEvent} event
   * @param {HTMLCanvasElement} canvas
   * @returns {void}
   */
  followPointer(event, canvas) {
    const { view } = this;
    if (event.buttons !== 0) {
      view.x -= event.movementX / view.zoom;
      view.y -= event.movementY / view.zoom;
      view.fitted = false;
    }

    const across = event.offsetX - canvas.clientWidth / 2;
    const down = event.offsetY - canvas.clientHeight / 2;
    this.cursor = {
      x: Math.floor(view.x + across / view.zoom),
      y: Math.floor(view.y + down / view.zoom),
    };
    this.draw();
  }

  /**
   * @param {number} dx
   * @param {number} dy
   * @returns {void}
   */
  moveCursor(dx, dy) {
    this.cursor.x += dx;
    this.cursor.y += dy;

    // A fitted view holds the whole picture; any other follows the cursor.
    if (!this.view.fitted) {
      const center = centerOf(this.cursor);
      this.view.x = center.x;
      this.view.y = center.y;
    }
    this.draw();
  }

  /**
   * @param {Rect} rect
   * @returns {void}
   */
  show([left, top, width, height]) {
    const side = Math.max(width, height);
    const zoom = clamp(Math.floor(SHOWN_SIDE / side), 1, MOST_SHOW_ZOOM);
    const x = left + width / 2;
    const y = top + height / 2;

    this.cursor = { x: Math.floor(x), y: Math.floor(y) };
    this.view = { zoom, x, y, fitted: false };
    this.element.scrollIntoView({ block: "nearest" });
    this.draw();
  }

  /**
   * @param {Picture} picture
   * @param {string} origin
   * @returns {void}
   */
  replaceAfter(picture, origin) {
    this.pictures[AFTER] = picture;
    this.origins[AFTER] = origin;
    this.layers.clear();
    this.draw();
  }

  /**
   * @param {string} key Everything that `paint` depends on.
   * @param {() => HTMLCanvasElement} paint
   * @returns {HTMLCanvasElement}
   */
  cachedLayer(key, paint) {
    if (this.layers.size > MOST_CACHED_LAYERS) {
      this.layers.clear();
    }

    let layer = this.layers.get(key);
    if (!layer) {
      layer = paint();
      this.layers.set(key, layer);
    }
    return layer;
  }

  /**
   * @param {number} role
   * @returns {HTMLCanvasElement | null}
   */
  pictureLayer(role) {
    const picture = this.pictures[role];
    if (!picture) {
      return null;
    }
    const { channel } = this.settings;
    return this.cachedLayer(`${role} ${channel}`, () => paintPicture(picture, channel));
  }

  /**
   * @param {Picture} after
   * @returns {HTMLCanvasElement}
   */
  differenceLayer(after) {
    const { channel, against } = this.settings;
    const other = this.pictures[against] ?? after;
    const gain = this.gain();

    const key = `difference ${against} ${gain} ${channel}`;
    return this.cachedLayer(key, () => paintDifference(after, other, gain, channel));
  }

  /** @returns {number} What a difference is multiplied by. */
  gain() {
    return 2 ** Math.round(this.settings.amount * GAIN_DOUBLINGS);
  }

  /**
   * @param {number} role A panel's.
   * @returns {number} The role whose picture that panel shows at this moment.
   */
  shownRole(role) {
    const { mode, against } = this.settings;
    return mode === "blink" && this.isBlinked ? against : role;
  }

  /** @returns {void} */
  draw() {
    const after = this.pictures[AFTER];
    if (!after || !this.element.isConnected) {
      return;
    }

    // The layout comes first, since fitting measures the canvas.
    const isTriptych = this.settings.mode === "triptych";
    this.figures.classList.toggle("single", !isTriptych);
    this.updateToolbar();
    if (this.view.fitted) {
      this.view = fittedView(after, this.panels[AFTER].canvas);
    }

    const roles = isTriptych ? [BEFORE, AFTER, REFERENCE] : [AFTER];
    for (const role of roles) {
      this.drawPanel(role, after);
      this.updateCaption(role);
    }

    const zoom = Number(this.view.zoom.toFixed(2));
    this.zoomLabel.value = `${zoom}×`;
    this.updateReadout();
  }

  /** @returns {void} */
  updateToolbar() {
    const { mode } = this.settings;
    this.slider.disabled = mode === "triptych" || mode === "blink";

    // A button with a name stands for one value of the setting of that name.
    for (const button of this.toolbar.querySelectorAll("button")) {
      if (button.name) {
        const current = String(Reflect.get(this.settings, button.name));
        button.ariaPressed = String(current === button.value);
      }
    }
  }

  /** @returns {void} */
  updateReadout() {
    const { cursor } = this;
    this.readout.replaceChildren(make("b", {}, `(${cursor.x}, ${cursor.y})`));

    for (const [role, picture] of this.pictures.entries()) {
      const value = picture ? valueAt(picture, cursor) : null;
      this.readout.append(readoutEntry(ROLES[role], value));
    }
  }

  /**
   * @param {number} shown A role.
   * @returns {string}
   */
  title(shown) {
    const other = ROLES[this.settings.against];
    switch (this.settings.mode) {
      case "triptych":
      case "blink":
        return ROLES[shown];
      case "swipe":
        return `${other} | After`;
      case "onion":
        return `After over ${other}`;
      case "difference":
        return `|After − ${other}| × ${this.gain()}`;
    }
  }

  /**
   * @param {number} role
   * @returns {void}
   */
  updateCaption(role) {
    const shown = this.shownRole(role);
    const title = make("b", {}, this.title(shown));
    const origin = this.origins[shown] || "no source";
    this.panels[role].caption.replaceChildren(title, ` ${origin}`);
  }

  /**
   * @param {number} role
   * @param {Picture} after
   * @returns {void}
   */
  drawPanel(role, after) {
    const pen = this.panels[role].canvas.getContext("2d");
    if (!pen) {
      return;
    }

    const painter = new PanelPainter(pen, this.view);
    this.drawPictures(painter, role, after);
    if (!this.pictures[role]) {
      return;
    }

    painter.drawGrid(after);
    if (role === AFTER && this.settings.marks) {
      painter.drawMarks(this.marks);
    }
    painter.drawOutline([this.cursor.x, this.cursor.y, 1, 1], CURSOR_COLOR);
  }

  /**
   * @param {PanelPainter} painter
   * @param {number} role
   * @param {Picture} after
   * @returns {void}
   */
  drawPictures(painter, role, after) {
    const { mode, against, amount } = this.settings;
    switch (mode) {
      case "triptych":
      case "blink":
        painter.drawLayer(this.pictureLayer(this.shownRole(role)));
        break;
      case "swipe":
        painter.drawLayer(this.pictureLayer(AFTER));
        painter.drawSwiped(this.pictureLayer(against), amount);
        break;
      case "onion":
        painter.drawLayer(this.pictureLayer(AFTER));
        painter.drawTranslucent(this.pictureLayer(against), 1 - amount);
        break;
      case "difference":
        painter.drawLayer(this.differenceLayer(after));
        break;
    }
  }
}
