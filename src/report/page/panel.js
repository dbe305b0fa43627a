// Paints one panel of the viewer: its picture, grid and outlines.

/** From this zoom up, a grid parts the pixels. */
const LEAST_GRID_ZOOM = 8;

const GRID_COLOR = "#8886";
const CURSOR_COLOR = "#00e5ff";
const DIVIDER_COLOR = "#ffd14d";

// In CSS pixels.
const DIVIDER_WIDTH = 2;
const OUTLINE_WIDTH = 2;
/** An outline leaves at least this much room inside, so that it does not cover a line of a shrunken picture. */
const LEAST_OUTLINED = 5;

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
   * Without smoothing, which would thin out what the layer has kept.
   * @param {HTMLCanvasElement} layer
   * @param {number} side Of the block of the picture that each of its pixels stands for.
   * @returns {void}
   */
  drawBlocks(layer, side) {
    const scale = this.zoom * side;
    this.pen.imageSmoothingEnabled = false;
    this.pen.drawImage(layer, this.left, this.top, layer.width * scale, layer.height * scale);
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
      const x = Math.round(left + column * zoom);
      if (x >= this.width) {
        break;
      }
      pen.fillRect(x, top, 1, picture.height * zoom);
    }

    const firstRow = Math.max(0, Math.floor(-top / zoom));
    for (let row = firstRow; row <= picture.height; row++) {
      const y = Math.round(top + row * zoom);
      if (y >= this.height) {
        break;
      }
      pen.fillRect(left, y, picture.width * zoom, 1);
    }
  }

  /**
   * @param {Rect} rect In the picture's pixels.
   * @returns {Rect} The inside of its outline, on the canvas.
   */
  onCanvas([x, y, width, height]) {
    const { zoom, left, top } = this;
    const wider = Math.max(0, LEAST_OUTLINED - width * zoom);
    const taller = Math.max(0, LEAST_OUTLINED - height * zoom);
    return [left + x * zoom - wider / 2, top + y * zoom - taller / 2, width * zoom + wider, height * zoom + taller];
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
}
