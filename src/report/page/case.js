// The page of one case. Whatever it shows of a moment changes with the player, all at once.

const CASE_KEYS_HELP = [
  "j k next and previous",
  "Esc back",
  "1–5 mode",
  "c channel",
  "m marks",
  "+ − 0 or Ctrl and the wheel zoom",
  "arrows move the cursor",
  ", . p step and play",
].join(" · ");

/**
 * @param {Outcome} outcome
 * @param {CaseData} data
 * @param {PictureStore} store
 * @param {number} place
 * @returns {Promise<Shown>}
 */
async function loadMoment(outcome, data, store, place) {
  const moment = data.moments[place];
  const pictures = await store.picturesOf(moment);
  const after = /** @type {Picture} */ (pictures[AFTER]);
  const failures = moment.failures ?? failedChecks(outcome);
  const findings = place === data.opening ? outcome.findings : [];
  const marks = marksOf(findings, data.found_elsewhere, failures);
  return { pictures, after, origins: moment.origins, failures, marks };
}

/** The parts of the page that belong to one moment. */
class MomentView {
  /**
   * @param {Outcome} outcome
   * @param {CaseData} data
   * @param {PictureStore} store
   * @param {Shown} opening
   */
  constructor(outcome, data, store, opening) {
    this.outcome = outcome;
    this.data = data;
    this.store = store;
    this.wanted = data.opening;

    const roles = [BEFORE, AFTER, REFERENCE].filter((role) => data.moments.some(({ panels }) => panels[role] !== null));
    this.viewer = new Viewer(opening, roles);
    this.player = data.moments.length > 1 ? new Player(data, (place) => this.show(place)) : null;
    this.plot = outcome.sweep ? new SweepPlot(outcome.sweep.plot) : null;
    if (this.plot) {
      this.plot.onChosen = (cell) => this.player?.goToCell(cell);
    }
    this.failures = make("div", { id: "failures", className: this.player ? "steady" : "" });
    this.verdict = make("p", { className: "faint" });
    /** @type {HTMLElement[]} They are hidden at every moment but the one that was diagnosed. */
    this.diagnosedParts = [];

    this.put(data.opening, opening);
  }

  /**
   * @param {Child[]} children
   * @returns {HTMLElement}
   */
  onlyWhenDiagnosed(...children) {
    const part = make("div", {}, ...children);
    this.diagnosedParts.push(part);
    return part;
  }

  /**
   * @param {number} place
   * @returns {Promise<void>}
   */
  async show(place) {
    this.wanted = place;
    const shown = await loadMoment(this.outcome, this.data, this.store, place);
    // The slider may have moved on while these pictures were unpacked.
    if (place === this.wanted) {
      this.put(place, shown);
    }
  }

  /**
   * @param {number} place
   * @param {Shown} shown
   * @returns {void}
   */
  put(place, shown) {
    const moment = this.data.moments[place];
    const isDiagnosed = place === this.data.opening;
    const others = isDiagnosed ? failedChecks(this.outcome) : [];
    const lines = failureLines(shown.failures, others, this);
    if (passes(moment)) {
      lines.unshift(make("p", {}, badge("pass"), "No check fails at this moment."));
    }

    this.failures.replaceChildren(...lines, (isDiagnosed ? this.causeLine() : this.wayBack()) ?? "");
    this.verdict.textContent = moment.verdict;
    this.player?.name(moment);
    this.plot?.mark(moment.cell);
    for (const part of this.diagnosedParts) {
      part.hidden = !isDiagnosed;
    }
    this.viewer.replace(shown);
  }

  /** @returns {HTMLElement | null} */
  causeLine() {
    const { found_elsewhere } = this.data;
    const [first, ...rest] = this.outcome.findings.filter((_, place) => !found_elsewhere.includes(place));
    if (!first) {
      return null;
    }
    const more = rest.length > 0 ? make("span", { className: "faint" }, `and ${rest.length} more, below`) : null;
    return make("p", {}, make("b", {}, "Cause"), make("span", { className: "message" }, first.summary), more);
  }

  /**
   * @param {Check} check
   * @returns {HTMLElement | null} A button to the moment that the check names, if the player has it.
   */
  wayTo(check) {
    const place = this.data.moments.findIndex(({ label, failures }) => {
      const isNamed = check.kind === "golden" || check.message.startsWith(`at ${label}: `);
      return isNamed && failures?.some((failure) => isSameCheck(failure, check));
    });
    return place < 0 ? null : make("button", { onclick: () => this.player?.goTo(place) }, "go there");
  }

  /** @returns {HTMLElement} */
  wayBack() {
    const { moments, opening } = this.data;
    const button = make("button", { onclick: () => this.player?.goTo(opening) }, `back to ${moments[opening].label}`);
    return make("p", { className: "faint" }, "Causes, draws and targets are kept for one moment:", button);
  }
}

/**
 * @param {Outcome} outcome
 * @returns {Promise<MomentView | null>}
 */
async function loadView(outcome) {
  const { evidence } = outcome;
  const loaded = evidence && (await loadData(outcome.name).catch(() => null));
  if (!evidence || !loaded) {
    return null;
  }
  const data = inPresentForm(loaded, evidence);
  const store = new PictureStore(data.pictures);
  return new MomentView(outcome, data, store, await loadMoment(outcome, data, store, data.opening));
}

/**
 * @param {Outcome} outcome
 * @param {MomentView} view
 * @param {Keys} keys
 * @returns {Promise<Child[]>}
 */
async function partsWithPictures(outcome, view, keys) {
  const { data, viewer, player } = view;
  viewer.toolbar.bindKeys(keys);
  player?.bindKeys(keys);

  const checksTitle = player ? "Checks of the whole case, each at its first failure" : "Checks";
  return [
    player?.element,
    view.failures,
    viewer.element,
    view.verdict,
    make("p", { id: "description" }, outcome.description),
    sweepSection(outcome, view.plot),
    furtherFramesCard(outcome),
    view.onlyWhenDiagnosed(...findingCards(outcome, data.found_elsewhere, viewer)),
    ...remarkCards(outcome),
    checksSection(outcome, checksTitle, player ? null : viewer),
    view.onlyWhenDiagnosed(await targetsSection(data.targets ?? []), heatMapSection(outcome), drawsSection(data, viewer)),
    sourceSection(outcome, data),
  ];
}

/**
 * @param {Outcome} outcome
 * @returns {Child[]}
 */
function partsWithoutPictures(outcome) {
  const advice = "This case's pictures are missing. Keep the whole reports folder together.";
  return [
    outcome.evidence && make("p", { className: "card bad" }, advice),
    make("p", { id: "description" }, outcome.description),
    ...findingCards(outcome, [], null),
    ...remarkCards(outcome),
    checksSection(outcome, "Checks", null),
    sweepSection(outcome, outcome.sweep ? new SweepPlot(outcome.sweep.plot) : null),
  ];
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function caseHeading(run, outcome, keys) {
  const heading = make(
    "div",
    { className: "heading" },
    make("a", { href: "#" }, "‹ All cases"),
    make("h2", {}, outcome.name),
    badge(outcome.status),
    make("span", { className: "faint" }, outcome.adapter === "none" ? "" : `on ${outcome.adapter}`),
  );

  if (furtherFrames(outcome).length > 0) {
    heading.append(make("b", {}, "Accepting also takes other frames: see below"));
  }
  heading.append(decisionBox(run, outcome, keys));
  return heading;
}

/**
 * @param {Run} run
 * @returns {HTMLElement}
 */
function caseFooter(run) {
  const footer = make("footer", {}, `Keys: ${CASE_KEYS_HELP}`);
  if (run.review) {
    footer.append(" · a accept · r reject");
  }
  return footer;
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {Keys} keys
 * @returns {Promise<HTMLElement>}
 */
async function casePage(run, outcome, keys) {
  const view = await loadView(outcome);
  const parts = view ? await partsWithPictures(outcome, view, keys) : partsWithoutPictures(outcome);
  return make(
    "main",
    {},
    caseHeading(run, outcome, keys),
    outcome.error && problemCard(outcome.error),
    ...parts,
    ...detailSections(outcome),
    caseFooter(run),
  );
}
