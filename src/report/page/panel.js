// Paints one panel of the viewer: its picture, grid, marks and cursor.

/** From this zoom up, a grid parts the pixels. */
const LEAST_GRID_ZOOM = 8;

const GRID_COLOR = "#8886";
const CURSOR_COLOR = "#00e5ff";
const DIVIDER_COLOR = "#ffd14d";
const LABEL_TEXT_COLOR = "#000";
const LABEL_FONT = "12px system-ui";

// In CSS pixels.
const DIVIDER_WIDTH = 2;
const WIDEST_LABEL = 90;
const OUTLINE_WIDTH = 2;
const LABEL_HEIGHT = 16;
const LABEL_SPACING = 17;
const LABEL_PADDING = 4;
const LABEL_BASELINE = 12;

/** Draws on one panel's canvas, in CSS pixels, at one zoom and pan. */
class PanelPainter {
  /**
   * Clears the canvas.
   * @param {CanvasRenderingContext2D} pen
   * @param {View} view
   */
  constructor(pen, view) {
    const { canvas } = pen;
    this.pen = pen;
    this.zoom = view.zoom;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;

    // Where the picture's corner falls on the canvas.
    this.left = Math.round(this.width / 2 - view.x * view.zoom);
    this.top = Math.round(this.height / 2 - view.y * view.zoom);

    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingEnabled = view.zoom < 1;
  }

  /**
   * @param {HTMLCanvasElement | null} layer
   * @returns {void}
   */
  drawLayer(layer) {
    if (!layer) {
      return;
    }
    const width = layer.width * this.zoom;
    const height = layer.height * this.zoom;
    this.pen.drawImage(layer, this.left, this.top, width, height);
  }

  /**
   * Puts `layer` in place of what is left of a divider.
   * @param {HTMLCanvasElement | null} layer
   * @param {number} share Of the canvas's width.
   * @returns {void}
   */
  drawSwiped(layer, share) {
    const { pen } = this;
    const divider = this.width * share;

    pen.save();
    pen.clearRect(0, 0, divider, this.height);
    pen.fillStyle = DIVIDER_COLOR;
    pen.fillRect(divider, 0, DIVIDER_WIDTH, this.height);
    pen.rect(0, 0, divider, this.height);
    pen.clip();
    this.drawLayer(layer);
    pen.restore();
  }

  /**
   * @param {HTMLCanvasElement | null} layer
   * @param {number} opacity
   * @returns {void}
   */
  drawTranslucent(layer, opacity) {
    this.pen.save();
    this.pen.globalAlpha = opacity;
    this.drawLayer(layer);
    this.pen.restore();
  }

  /**
   * Draws those lines between the picture's pixels that are in view.
   * @param {Picture} picture
   * @returns {void}
   */
  drawGrid(picture) {
    const { pen, zoom, left, top } = this;
    if (zoom < LEAST_GRID_ZOOM) {
      return;
    }
    pen.fillStyle = GRID_COLOR;

    const firstColumn = Math.max(0, Math.floor(-left / zoom));
    for (let column = firstColumn; column <= picture.width; column++) {
      const x = left + column * zoom;
      if (x >= this.width) {
        break;
      }
      pen.fillRect(x, top, 1, picture.height * zoom);
    }

    const firstRow = Math.max(0, Math.floor(-top / zoom));
    for (let row = firstRow; row <= picture.height; row++) {
      const y = top + row * zoom;
      if (y >= this.height) {
        break;
      }
      pen.fillRect(left, y, picture.width * zoom, 1);
    }
  }

  /**
   * @param {Rect} rect In the picture's pixels.
   * @returns {Rect} On the canvas.
   */
  onCanvas([x, y, width, height]) {
    const { zoom, left, top } = this;
    return [left + x * zoom, top + y * zoom, width * zoom, height * zoom];
  }

  /**
   * Draws just outside the rect, so as to hide none of its pixels.
   * @param {Rect} rect
   * @param {string} color
   * @returns {void}
   */
  drawOutline(rect, color) {
    const { pen } = this;
    const [x, y, width, height] = this.onCanvas(rect);
    const outset = OUTLINE_WIDTH / 2;

    pen.lineWidth = OUTLINE_WIDTH;
    pen.strokeStyle = color;
    pen.strokeRect(x - outset, y - outset, width + OUTLINE_WIDTH, height + OUTLINE_WIDTH);
  }

  /**
   * @param {Mark[]} marks
   * @returns {void}
   */
  drawMarks(marks) {
    /** @type {Point[]} */
    const taken = [];
    for (const mark of marks) {
      this.drawOutline(mark.rect, mark.color);
      if (mark.label) {
        const corner = this.labelCorner(mark, taken);
        taken.push(corner);
        this.drawLabel(mark, corner);
      }
    }
  }

  /**
   * Right of the mark, and below any label that is there already.
   * @param {Mark} mark
   * @param {Point[]} taken
   * @returns {Point}
   */
  labelCorner(mark, taken) {
    const [x, y, width] = this.onCanvas(mark.rect);
    const corner = { x: x + width + OUTLINE_WIDTH, y };
    while (taken.some((other) => labelsOverlap(other, corner))) {
      corner.y += LABEL_SPACING;
    }
    return corner;
  }

  /**
   * @param {Mark} mark
   * @param {Point} corner
   * @returns {void}
   */
  drawLabel(mark, { x: left, y: top }) {
    const { pen } = this;
    pen.font = LABEL_FONT;
    const textWidth = pen.measureText(mark.label).width;

    pen.fillStyle = mark.color;
    pen.fillRect(left, top, textWidth + 2 * LABEL_PADDING, LABEL_HEIGHT);
    pen.fillStyle = LABEL_TEXT_COLOR;
    pen.fillText(mark.label, left + LABEL_PADDING, top + LABEL_BASELINE);
  }
}

/**
 * @param {Point} first
 * @param {Point} second
 * @returns {boolean}
 */
function labelsOverlap(first, second) {
  const isLevel = Math.abs(first.y - second.y) < LABEL_HEIGHT;
  return isLevel && Math.abs(first.x - second.x) < WIDEST_LABEL;
}
