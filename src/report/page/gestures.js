// What the pointer and the wheel do on a panel.

/** The zoom doubles over this much of the wheel's travel, in CSS pixels: about three notches. */
const WHEEL_PER_DOUBLING = 300;

/** A pinch comes as the wheel with Ctrl held, in far smaller steps. */
const PINCH_BOOST = 3;

/** In CSS pixels, by the event's `deltaMode`: a pixel, a line and a page. */
const WHEEL_UNITS = [1, 33, 600];

/** For this long after the page has scrolled, the wheel is taken to be still scrolling it. */
const SCROLLING_MILLISECONDS = 300;

/** The swipe line is taken hold of from this many CSS pixels away. */
const GRIP_REACH = 10;

let lastScrolled = -Infinity;
addEventListener("scroll", () => (lastScrolled = performance.now()));

class Gestures {
  /**
   * @param {Viewer} viewer
   * @param {HTMLCanvasElement} canvas
   */
  constructor(viewer, canvas) {
    this.viewer = viewer;
    this.canvas = canvas;
    /** @type {"swipe" | "pan" | null} */
    this.drag = null;
    /** @type {Point} */
    this.last = { x: 0, y: 0 };

    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onlostpointercapture = () => (this.drag = null);
    canvas.onwheel = (event) => this.turnWheel(event);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point} In the picture, with fractions.
   */
  pointAt(event) {
    const { view } = this.viewer;
    const across = event.offsetX - this.canvas.clientWidth / 2;
    const down = event.offsetY - this.canvas.clientHeight / 2;
    return { x: view.x + across / view.zoom, y: view.y + down / view.zoom };
  }

  /**
   * @param {PointerEvent} event
   * @returns {boolean}
   */
  isOnSwipeLine(event) {
    const { mode, amounts } = memory.viewer;
    const line = amounts.swipe * this.canvas.clientWidth;
    return mode === "swipe" && Math.abs(event.offsetX - line) <= GRIP_REACH;
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  press(event) {
    this.canvas.setPointerCapture(event.pointerId);
    this.drag = this.isOnSwipeLine(event) ? "swipe" : "pan";
    this.last = { x: event.clientX, y: event.clientY };
  }

  /**
   * @param {PointerEvent} event
   * @returns {void}
   */
  move(event) {
    const { viewer, canvas } = this;
    if (this.drag === "swipe") {
      memory.viewer.amounts.swipe = clamp(event.offsetX / canvas.clientWidth, 0, 1);
    } else if (this.drag === "pan") {
      viewer.view.x -= (event.clientX - this.last.x) / viewer.view.zoom;
      viewer.view.y -= (event.clientY - this.last.y) / viewer.view.zoom;
      viewer.view.fitted = false;
    }
    this.last = { x: event.clientX, y: event.clientY };

    const { x, y } = this.pointAt(event);
    viewer.cursor = { x: Math.floor(x), y: Math.floor(y) };
    canvas.classList.toggle("gripped", this.isOnSwipeLine(event));
    viewer.draw();
  }

  /**
   * The wheel is the page's, unless it has a zoom to change or nowhere to scroll.
   * @param {WheelEvent} event
   * @returns {boolean}
   */
  isZooming(event) {
    if (event.ctrlKey || event.metaKey) {
      return true;
    }
    if (event.deltaY === 0 || performance.now() - lastScrolled < SCROLLING_MILLISECONDS) {
      return false;
    }
    const { zoom } = this.viewer.view;
    const isEnlarged = zoom > this.viewer.fittedView().zoom;
    if (event.deltaY > 0) {
      return isEnlarged;
    }
    return zoom < MOST_ZOOM && (isEnlarged || scrollY === 0);
  }

  /**
   * @param {WheelEvent} event
   * @returns {void}
   */
  turnWheel(event) {
    if (!this.isZooming(event)) {
      return;
    }
    event.preventDefault();

    const { viewer } = this;
    const travel = event.deltaY * WHEEL_UNITS[event.deltaMode] * (event.ctrlKey ? PINCH_BOOST : 1);
    const zoom = viewer.view.zoom * 2 ** (-travel / WHEEL_PER_DOUBLING);
    if (travel > 0 && zoom <= viewer.fittedView().zoom) {
      viewer.fit();
    } else {
      viewer.zoomTo(zoom, this.pointAt(event));
    }
  }
}
