// The viewer's buttons and keys.

/**
 * In the order of their keys, from 1.
 * @type {Mode[]}
 */
const MODES = ["triptych", "swipe", "blink", "onion", "difference"];

/** @type {Channel[]} */
const CHANNELS = ["rgba", "red", "green", "blue", "alpha"];

const ZOOM_IN = 2;
const ZOOM_OUT = 0.5;

/**
 * @param {Mode} mode
 * @returns {mode is keyof Amounts}
 */
function hasAmount(mode) {
  return mode in memory.viewer.amounts;
}

class ViewerToolbar {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.zoomLabel = make("output", { id: "zoom" });
    this.slider = make("input", {
      type: "range",
      min: "0",
      max: "1",
      step: "0.01",
      ariaLabel: "Swipe position, opacity or gain",
      oninput: () => this.takeAmount(),
    });

    const zoomButtons = make(
      "span",
      { className: "choices" },
      make("button", { ariaLabel: "Zoom out", onclick: () => viewer.zoomBy(ZOOM_OUT) }, "−"),
      make("button", { ariaLabel: "Zoom in", onclick: () => viewer.zoomBy(ZOOM_IN) }, "+"),
      make("button", { onclick: () => viewer.fit() }, "fit"),
    );
    this.element = make(
      "div",
      { className: "toolbar" },
      this.makeChoices("mode", MODES),
      this.makeAgainstMenu(),
      this.slider,
      this.makeChoices("channel", CHANNELS),
      make("button", { name: "marks", value: "true", onclick: () => this.toggleMarks() }, "marks"),
      zoomButtons,
      this.zoomLabel,
    );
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

  /** @returns {HTMLElement | null} */
  makeAgainstMenu() {
    const { viewer } = this;
    const menu = make("select", { ariaLabel: "Compare After with" });
    for (const role of viewer.roles.filter((role) => role !== AFTER)) {
      const selected = role === viewer.against;
      menu.append(make("option", { value: String(role), selected }, `against ${ROLES[role]}`));
    }
    menu.onchange = () => {
      viewer.against = Number(menu.value);
      viewer.draw();
    };
    return menu.length > 0 ? menu : null;
  }

  /**
   * @param {Keys} keys
   * @returns {void}
   */
  bindKeys(keys) {
    const { viewer } = this;
    for (const [index, mode] of MODES.entries()) {
      keys.set(String(index + 1), () => this.change({ mode }));
    }
    keys.set("c", () => this.nextChannel());
    keys.set("m", () => this.toggleMarks());

    keys.set("ArrowLeft", () => viewer.moveCursor(-1, 0));
    keys.set("ArrowRight", () => viewer.moveCursor(1, 0));
    keys.set("ArrowUp", () => viewer.moveCursor(0, -1));
    keys.set("ArrowDown", () => viewer.moveCursor(0, 1));

    keys.set("+", () => viewer.zoomBy(ZOOM_IN));
    keys.set("=", () => viewer.zoomBy(ZOOM_IN));
    keys.set("-", () => viewer.zoomBy(ZOOM_OUT));
    keys.set("0", () => viewer.fit());
  }

  /**
   * @param {Partial<ViewerSettings>} changes
   * @returns {void}
   */
  change(changes) {
    Object.assign(memory.viewer, changes);
    this.viewer.draw();
  }

  /** @returns {void} */
  toggleMarks() {
    this.change({ marks: !memory.viewer.marks });
  }

  /** @returns {void} */
  nextChannel() {
    const next = (CHANNELS.indexOf(memory.viewer.channel) + 1) % CHANNELS.length;
    this.change({ channel: CHANNELS[next] });
  }

  /** @returns {void} */
  takeAmount() {
    const { mode, amounts } = memory.viewer;
    if (hasAmount(mode)) {
      amounts[mode] = this.slider.valueAsNumber;
      this.viewer.draw();
    }
  }

  /** @returns {void} */
  update() {
    const { mode, amounts } = memory.viewer;
    this.slider.disabled = !hasAmount(mode);
    if (hasAmount(mode)) {
      this.slider.valueAsNumber = amounts[mode];
    }
    this.zoomLabel.value = `${Number(this.viewer.view.zoom.toFixed(2))}×`;

    // A button with a name stands for one value of the setting of that name.
    for (const button of this.element.querySelectorAll("button")) {
      if (button.name) {
        const current = String(Reflect.get(memory.viewer, button.name));
        button.ariaPressed = String(current === button.value);
      }
    }
  }
}
