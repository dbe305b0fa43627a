// Steps through a case's frames and sweep points.

/** How long the player shows each moment. */
const MOMENT_MILLISECONDS = 120;

class Player {
  /**
   * @param {CaseData} data
   * @param {(place: number) => Promise<void>} show Puts that moment on the page.
   */
  constructor(data, show) {
    this.moments = data.moments;
    this.show = show;
    this.isPlaying = false;
    /** @type {number | undefined} */
    this.timer = undefined;

    this.slider = make("input", {
      type: "range",
      min: "0",
      max: String(data.moments.length - 1),
      value: String(data.opening),
      ariaLabel: "Frame or sweep point",
      oninput: () => show(this.slider.valueAsNumber),
    });
    this.label = make("output", { id: "still" });
    this.playButton = make("button", { onclick: () => this.togglePlaying() }, "play");
    this.element = make(
      "div",
      { className: "toolbar player" },
      make("button", { ariaLabel: "Step back", onclick: () => this.step(-1) }, "‹"),
      this.playButton,
      make("button", { ariaLabel: "Step forward", onclick: () => this.step(1) }, "›"),
      this.slider,
      this.label,
      data.left_out && make("span", { className: "faint left-out" }, data.left_out),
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
   * @param {number} place
   * @returns {Promise<void>}
   */
  goTo(place) {
    this.slider.valueAsNumber = place;
    return this.show(place);
  }

  /**
   * To the nearest point that was kept. In the cell itself, one that fails is preferred.
   * @param {Cell} cell
   * @returns {void}
   */
  goToCell([column, row]) {
    const PASSING_PENALTY = 0.5;
    const distances = this.moments.map((moment) => {
      const distance = moment.cell ? Math.hypot(moment.cell[0] - column, moment.cell[1] - row) : Infinity;
      return distance + (passes(moment) ? PASSING_PENALTY : 0);
    });
    const least = Math.min(...distances);
    if (least < Infinity) {
      this.goTo(distances.indexOf(least));
    }
  }

  /**
   * Wraps round at both ends.
   * @param {number} distance
   * @returns {Promise<void>}
   */
  step(distance) {
    const count = this.moments.length;
    return this.goTo((this.slider.valueAsNumber + distance + count) % count);
  }

  /**
   * @param {Moment} moment
   * @returns {void}
   */
  name(moment) {
    this.label.replaceChildren(`${moment.label} `, passBadge({ pass: passes(moment) }));
  }

  /** @returns {void} */
  togglePlaying() {
    this.isPlaying = !this.isPlaying;
    this.playButton.textContent = this.isPlaying ? "pause" : "play";
    this.awaitNext();
  }

  /**
   * Each step waits for the last, since large pictures take longer to unpack than to show.
   * @returns {void}
   */
  awaitNext() {
    clearTimeout(this.timer);
    if (this.isPlaying && this.slider.isConnected) {
      this.timer = setTimeout(() => this.step(1).then(() => this.awaitNext()), MOMENT_MILLISECONDS);
    }
  }
}
