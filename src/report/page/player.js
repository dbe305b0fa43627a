// Steps through a case's frames or sweep points.

/** How long the player shows each still. */
const STILL_MILLISECONDS = 120;

/** Steps the viewer through the frames of an animation, or the points of a sweep. */
class StillPlayer {
  /**
   * @param {Still[]} stills
   * @param {Viewer} viewer
   */
  constructor(stills, viewer) {
    this.stills = stills;
    this.viewer = viewer;
    /** @type {number | null} */
    this.timer = null;

    const last = stills.length - 1;
    const firstFailure = stills.findIndex((still) => !still.pass);
    const start = firstFailure >= 0 ? firstFailure : last;
    this.slider = make("input", {
      type: "range",
      min: "0",
      max: String(last),
      value: String(start),
      ariaLabel: "Frame or sweep point",
      oninput: () => this.showChosen(),
    });

    this.label = make("output", { id: "still" }, stills[start].label);
    this.playButton = make("button", { onclick: () => this.togglePlaying() }, "play");
    this.element = make(
      "div",
      { className: "toolbar player" },
      make("button", { ariaLabel: "Step back", onclick: () => this.step(-1) }, "‹"),
      this.playButton,
      make("button", { ariaLabel: "Step forward", onclick: () => this.step(1) }, "›"),
      this.slider,
      this.label,
    );
  }

  /**
   * @param {Keys} keys
   * @returns {void}
   */
  bindKeys(keys) {
    keys.set(",", () => this.step(-1));
    keys.set(".", () => this.step(1));
    keys.set("p", () => this.togglePlaying());
  }

  /**
   * Wraps round at both ends.
   * @param {number} distance
   * @returns {void}
   */
  step(distance) {
    const count = this.stills.length;
    this.slider.valueAsNumber = (this.slider.valueAsNumber + distance + count) % count;
    this.showChosen();
  }

  /** @returns {Promise<void>} */
  async showChosen() {
    const index = this.slider.valueAsNumber;
    const still = this.stills[index];
    const picture = await unpack(still.picture);

    // The slider may have moved on while this picture was unpacked.
    if (index !== this.slider.valueAsNumber) {
      return;
    }
    this.viewer.replaceAfter(picture, still.label);
    this.label.replaceChildren(`${still.label} `, passBadge(still));
  }

  /** @returns {void} */
  togglePlaying() {
    if (this.timer === null) {
      this.timer = setInterval(() => this.tick(), STILL_MILLISECONDS);
      this.playButton.textContent = "pause";
    } else {
      clearInterval(this.timer);
      this.timer = null;
      this.playButton.textContent = "play";
    }
  }

  /** @returns {void} */
  tick() {
    const isOnPage = this.slider.isConnected;
    if (isOnPage) {
      this.step(1);
    } else {
      this.togglePlaying();
    }
  }
}
