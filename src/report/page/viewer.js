// The pictures of one moment with one zoom and pan, and the stored values under the cursor.

const ROLES = ["Before", "After", "Reference"];

// Places in ROLES, and in every list that has an entry for each role.
const BEFORE = 0;
const AFTER = 1;
const REFERENCE = 2;

const LEAST_ZOOM = 1 / 16;
const MOST_ZOOM = 128;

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

/**
 * @param {(Picture | null)[]} pictures
 * @returns {number} The role that After is first compared with: one that differs from it, if any does.
 */
function likeliestOther(pictures) {
  const present = [BEFORE, REFERENCE].filter((role) => pictures[role]);
  return present.find((role) => pictures[role] !== pictures[AFTER]) ?? present[0] ?? BEFORE;
}

/** The panels, their toolbar and the readout. */
class Viewer {
  /**
   * @param {Shown} shown
   * @param {number[]} roles Those that have a picture at any moment.
   */
  constructor(shown, roles) {
    this.shown = shown;
    this.roles = roles;
    const other = likeliestOther(shown.pictures);
    this.against = roles.includes(other) ? other : REFERENCE;

    /** @type {View} */
    this.view = { zoom: 1, x: 0, y: 0, fitted: true };
    const [x, y] = shown.marks[0]?.rect ?? [0, 0];
    /** @type {Point} */
    this.cursor = { x, y };
    /** @type {Map<string, HTMLCanvasElement>} */
    this.layers = new Map();
    /** @type {Map<number, Picture>} By the role that After is held against. */
    this.differences = new Map();
    /** @type {Map<string, boolean>} By that role and a channel. */
    this.differing = new Map();
    this.isBlinked = false;

    this.panels = ROLES.map((role) => this.makePanel(role));
    this.figures = make("div", { className: "panels" }, ...this.panels.map((panel) => panel.figure));
    this.readout = make("output", { id: "readout" });
    this.toolbar = new ViewerToolbar(this);
    this.element = make("div", {}, this.toolbar.element, this.figures, this.readout);

    this.keepDrawn();
  }

  /**
   * @param {string} role
   * @returns {Panel}
   */
  makePanel(role) {
    const canvas = make("canvas", { ariaLabel: role, tabIndex: 0 });
    new Gestures(this, canvas);
    const caption = make("figcaption");
    const labels = make("div", { className: "labels" });
    const notice = make("p", { className: "notice" });
    const figure = make("figure", {}, caption, make("div", { className: "stage" }, canvas, labels, notice));
    return { figure, canvas, caption, labels, notice };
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
      if (memory.viewer.mode === "blink") {
        this.draw();
      }
    }, BLINK_MILLISECONDS);
  }

  /** @returns {View} */
  fittedView() {
    const { width, height } = this.shown.after;
    const { canvas } = this.panels[AFTER];
    const across = canvas.clientWidth / (width + 2 * FIT_MARGIN);
    const down = canvas.clientHeight / (height + 2 * FIT_MARGIN);
    const exact = Math.min(across, down);

    // A whole zoom gives every pixel the same size.
    const zoom = exact >= 1 ? Math.floor(exact) : exact;
    return { zoom, x: width / 2, y: height / 2, fitted: true };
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
    const exact = this.view.zoom * factor;
    this.zoomTo(exact >= 1 ? Math.round(exact) : exact, centerOf(this.cursor));
  }

  /**
   * @param {number} wanted
   * @param {Point} fixed The point of the picture that stays where it is.
   * @returns {void}
   */
  zoomTo(wanted, fixed) {
    const { view } = this;
    const zoom = clamp(wanted, Math.min(LEAST_ZOOM, view.zoom), Math.max(MOST_ZOOM, view.zoom));

    // From that point to the middle of the canvas, in CSS pixels.
    const across = (view.x - fixed.x) * view.zoom;
    const down = (view.y - fixed.y) * view.zoom;

    this.view = { zoom, x: fixed.x + across / zoom, y: fixed.y + down / zoom, fitted: false };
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
   * @param {Shown} shown
   * @returns {void}
   */
  replace(shown) {
    this.shown = shown;
    this.layers.clear();
    this.differences.clear();
    this.differing.clear();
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
    const picture = this.shown.pictures[role];
    if (!picture) {
      return null;
    }
    const { channel } = memory.viewer;
    return this.cachedLayer(`${role} ${channel}`, () => paintPicture(picture, channel));
  }

  /** @returns {Picture | null} Null unless there is another picture, and it differs in the channel that is shown. */
  difference() {
    const other = this.shown.pictures[this.against];
    if (!other) {
      return null;
    }
    const difference = this.differences.get(this.against) ?? differenceOf(this.shown.after, other);
    this.differences.set(this.against, difference);

    const { channel } = memory.viewer;
    const key = `${this.against} ${channel}`;
    const differs = this.differing.get(key) ?? differsIn(difference, channel);
    this.differing.set(key, differs);
    return differs ? difference : null;
  }

  /** @returns {number} What a difference is multiplied by. */
  gain() {
    return 2 ** Math.round(memory.viewer.amounts.difference * GAIN_DOUBLINGS);
  }

  /** @returns {Mode} With nothing to compare, After is shown by itself. */
  drawnMode() {
    const { mode } = memory.viewer;
    return mode === "triptych" || !this.difference() ? "triptych" : mode;
  }

  /**
   * @param {number} role A panel's.
   * @returns {number} The role whose picture that panel shows just now.
   */
  shownRole(role) {
    return this.drawnMode() === "blink" && this.isBlinked ? this.against : role;
  }

  /** @returns {void} */
  draw() {
    if (!this.element.isConnected) {
      return;
    }

    // The layout comes first, since fitting measures the canvas.
    const roles = memory.viewer.mode === "triptych" ? this.roles : [AFTER];
    for (const [role, panel] of this.panels.entries()) {
      panel.figure.hidden = !roles.includes(role);
    }
    if (this.view.fitted) {
      this.view = this.fittedView();
    }

    for (const role of roles) {
      this.drawPanel(role);
      this.updateWords(role);
    }
    this.toolbar.update();
    this.updateReadout();
  }

  /** @returns {void} */
  updateReadout() {
    const { cursor } = this;
    this.readout.replaceChildren(make("b", {}, `(${cursor.x}, ${cursor.y})`));

    for (const role of this.roles) {
      const picture = this.shown.pictures[role];
      this.readout.append(readoutEntry(ROLES[role], picture && valueAt(picture, cursor)));
    }
  }

  /**
   * @param {number} shown A role.
   * @returns {string}
   */
  title(shown) {
    const other = ROLES[this.against];
    switch (this.drawnMode()) {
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
   * @returns {string} Why the panel does not show what was asked for. Empty if it does.
   */
  noticeFor(role) {
    const { mode, channel } = memory.viewer;
    const other = ROLES[this.against];
    if (mode === "triptych") {
      return this.shown.pictures[role] ? "" : `This moment has no ${ROLES[role]}.`;
    }
    if (this.roles.length === 1) {
      return "Nothing to compare: there is no Before and no Reference.";
    }
    if (!this.shown.pictures[this.against]) {
      return `Nothing to compare: this moment has no ${other}.`;
    }
    if (!this.difference()) {
      return `Nothing differs between After and ${other}${channel === "rgba" ? "" : ` in ${channel}`}.`;
    }
    return "";
  }

  /**
   * @param {number} role
   * @returns {void}
   */
  updateWords(role) {
    const { caption, notice } = this.panels[role];
    const shown = this.shownRole(role);
    caption.replaceChildren(make("b", {}, this.title(shown)), ` ${this.shown.origins[shown]}`);
    caption.title = this.shown.origins[shown];
    notice.textContent = this.noticeFor(role);
  }

  /**
   * @param {number} role
   * @returns {void}
   */
  drawPanel(role) {
    const { canvas, labels } = this.panels[role];
    const pen = canvas.getContext("2d");
    if (!pen) {
      return;
    }

    const painter = new PanelPainter(pen, this.view);
    const picture = this.shown.pictures[role];
    if (!picture) {
      return;
    }
    this.drawPictures(painter, role);
    painter.drawGrid(picture);

    const marks = role === AFTER && memory.viewer.marks ? this.shown.marks : [];
    for (const mark of marks) {
      painter.drawOutline(mark.rect, mark.color);
    }
    placeLabels(labels, marks, painter);
    painter.drawOutline([this.cursor.x, this.cursor.y, 1, 1], CURSOR_COLOR);
  }

  /**
   * @param {PanelPainter} painter
   * @param {number} role
   * @returns {void}
   */
  drawPictures(painter, role) {
    const { amounts } = memory.viewer;
    switch (this.drawnMode()) {
      case "triptych":
      case "blink":
        painter.drawLayer(this.pictureLayer(this.shownRole(role)));
        break;
      case "swipe":
        painter.drawLayer(this.pictureLayer(AFTER));
        painter.drawSwiped(this.pictureLayer(this.against), amounts.swipe);
        break;
      case "onion":
        painter.drawLayer(this.pictureLayer(AFTER));
        painter.drawTranslucent(this.pictureLayer(this.against), 1 - amounts.onion);
        break;
      case "difference":
        this.drawDifference(painter);
        break;
    }
  }

  /**
   * @param {PanelPainter} painter
   * @returns {void}
   */
  drawDifference(painter) {
    const difference = this.difference();
    if (!difference) {
      return;
    }
    const { channel } = memory.viewer;
    const gain = this.gain();
    // No block is smaller than a pixel of the screen, so none can fall between two.
    const side = Math.ceil(1 / (this.view.zoom * Math.min(1, devicePixelRatio)));

    const key = `difference ${this.against} ${side} ${gain} ${channel}`;
    painter.drawBlocks(this.cachedLayer(key, () => paintDifference(difference, side, gain, channel)), side);
  }
}
