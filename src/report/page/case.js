// The page of one case.

/** A case's data.js hands over its data in an event of this name. */
const DATA_EVENT = "rendercheck-data";

/** How long the player shows each still. */
const STILL_MILLISECONDS = 120;

/** The table of draws stops after this many. */
const MOST_DRAWS = 300;

/** The listing of the source stops after this many lines. */
const MOST_SOURCE_LINES = 3000;

/** A matrix has this many rows, and as many columns. */
const MATRIX_SIDE = 4;

const FINDING_COLOR = "#ffd14d";
const FAILED_CHECK_COLOR = "#ff7066";

const CASE_KEYS_HELP = [
  "j k next and previous",
  "Esc back",
  "1–5 mode",
  "c channel",
  "m marks",
  "+ − 0 zoom",
  "arrows move the cursor",
  ", . p step and play",
].join(" · ");

/**
 * The data is a script because a page that is opened from a file may not fetch one.
 * @param {string} name
 * @returns {Promise<CaseData>}
 */
function loadData(name) {
  return new Promise((resolve, reject) => {
    /**
     * @param {Event} event
     * @returns {void}
     */
    function receive(event) {
      if (event instanceof CustomEvent && event.detail.name === name) {
        document.removeEventListener(DATA_EVENT, receive);
        resolve(event.detail);
      }
    }
    document.addEventListener(DATA_EVENT, receive);

    const script = make("script", { src: fileUrl(`${name}/data.js`) });
    script.onerror = reject;
    script.onload = () => script.remove();
    document.head.append(script);
  });
}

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

/**
 * A button that brings `rect` into view, if there is one and a viewer to show it.
 * @param {Viewer | null} viewer
 * @param {Rect | null | undefined} rect
 * @returns {HTMLElement | null}
 */
function showButton(viewer, rect) {
  if (!viewer || !rect) {
    return null;
  }
  return make("button", { onclick: () => viewer.show(rect) }, "show");
}

/**
 * @param {string} label
 * @param {string} text
 * @returns {HTMLElement | null}
 */
function labelledParagraph(label, text) {
  if (!text) {
    return null;
  }
  return make("p", {}, make("b", {}, `${label}: `), text);
}

/**
 * @param {Finding} finding
 * @param {Viewer | null} viewer
 * @returns {HTMLElement}
 */
function findingCard(finding, viewer) {
  return make(
    "div",
    { className: "card cause" },
    make("h3", {}, finding.summary, " ", showButton(viewer, finding.area)),
    labelledParagraph("Evidence", finding.evidence),
    labelledParagraph("Usually", finding.usually),
    labelledParagraph("To confirm", finding.experiment),
  );
}

/**
 * @param {Check} check
 * @param {Viewer | null} viewer
 * @returns {Child[]}
 */
function checkRow(check, viewer) {
  const kind = `${check.kind} ${check.name ?? ""}`;
  const source = check.location ? `line ${check.location.line}` : null;

  const result = make("div", {}, check.message);
  if (check.detail) {
    result.append(make("pre", {}, check.detail));
  }
  return [passBadge(check), kind, result, source, showButton(viewer, check.rect)];
}

/**
 * @param {Outcome} outcome
 * @param {Viewer | null} viewer
 * @returns {HTMLElement[]}
 */
function verdictCards(outcome, viewer) {
  const cards = [];
  if (outcome.error) {
    cards.push(problemCard(outcome.error));
  }
  for (const finding of outcome.findings) {
    cards.push(findingCard(finding, viewer));
  }

  const warnings = outcome.warnings ?? [];
  const notes = outcome.evidence?.notes ?? [];
  for (const text of [outcome.reason, ...warnings, ...notes]) {
    if (text) {
      cards.push(make("p", { className: "card" }, text));
    }
  }

  if (outcome.checks.length > 0) {
    const rows = outcome.checks.map((check) => checkRow(check, viewer));
    cards.push(openSection("Checks", table(["", "Kind", "Result", "Source", ""], rows)));
  }
  return cards;
}

/**
 * One of the pictures in the case's folder, if the run wrote it.
 * @param {Outcome} outcome
 * @param {string} fileName
 * @returns {HTMLElement | null}
 */
function evidenceImage(outcome, fileName) {
  const path = `${outcome.name}/${fileName}`;
  if (!outcome.evidence?.files.includes(path)) {
    return null;
  }
  return make("img", { src: fileUrl(path), alt: fileName });
}

/**
 * @param {Interval} interval
 * @returns {string}
 */
function intervalText([first, last]) {
  return first === last ? first : `${first} to ${last}`;
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement | null}
 */
function sweepSection(outcome) {
  const { sweep } = outcome;
  if (!sweep) {
    return null;
  }

  const title = `Sweep: ${sweep.failed} of ${sweep.points} points fail`;
  const section = openSection(title, evidenceImage(outcome, "sweep.png"));
  if (sweep.failed === 0) {
    return section;
  }

  for (const range of sweep.ranges) {
    const intervals = range.failing.map(intervalText).join(", ");
    section.append(make("p", {}, `${range.name} fails at ${intervals}`));
  }
  section.append(make("pre", {}, sweep.reproduce));
  return section;
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement | null}
 */
function heatMapSection(outcome) {
  const image = evidenceImage(outcome, "flip.png");
  if (!image) {
    return null;
  }
  return openSection("FLIP heat map", image);
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement | null}
 */
function changesSection(outcome) {
  const changes = outcome.evidence?.changed_since_bless ?? [];
  if (changes.length === 0) {
    return null;
  }
  return openSection("Changed since the bless", make("pre", {}, changes.join("\n")));
}

/**
 * The case's text, with the line of each check marked.
 * @param {Outcome} outcome
 * @param {CaseData | null} data
 * @returns {HTMLElement | null}
 */
function sourceSection(outcome, data) {
  if (!data) {
    return null;
  }
  const marked = new Set(outcome.checks.map((check) => check.location?.line));
  const lines = data.source.trimEnd().split("\n");

  const listing = make("pre");
  for (const [index, line] of lines.slice(0, MOST_SOURCE_LINES).entries()) {
    const number = index + 1;
    const tag = marked.has(number) ? "mark" : "span";
    listing.append(make(tag, {}, `${String(number).padStart(4)}  ${line}\n`));
  }
  return closedSection(`Source: ${outcome.file}`, listing);
}

/**
 * @param {number[]} matrix Column by column.
 * @returns {HTMLElement}
 */
function matrixBlock(matrix) {
  const lines = [];
  for (let row = 0; row < MATRIX_SIDE; row++) {
    let line = "";
    for (let column = 0; column < MATRIX_SIDE; column++) {
      const value = matrix[column * MATRIX_SIDE + row];
      // Going back to a number drops the trailing zeros.
      const rounded = Number(value.toPrecision(4));
      line += String(rounded).padStart(9);
    }
    lines.push(line);
  }
  return make("pre", {}, lines.join("\n"));
}

/**
 * @param {Draw} draw
 * @param {Viewer | null} viewer
 * @returns {Child[]}
 */
function drawRow(draw, viewer) {
  const target = draw.target ? `into ${draw.target}` : null;
  const state = [draw.blend, draw.texture, draw.shader, target].filter(Boolean);

  const bounds = draw.bounds ? `[${draw.bounds.join(", ")}] ` : "unknown";
  // The bounds of a draw into a texture are no place in the frame.
  const button = draw.target ? null : showButton(viewer, draw.bounds);

  return [
    `${draw.kind} ${draw.name ?? ""} (line ${draw.line})`,
    `${draw.vertices} in ${draw.primitives} ${draw.primitive}`,
    state.join(", "),
    make("span", {}, bounds, button),
    matrixBlock(draw.transform),
    matrixBlock(draw.view_projection),
  ];
}

/**
 * @param {CaseData | null} data
 * @param {Viewer | null} viewer
 * @returns {HTMLElement | null}
 */
function drawsSection(data, viewer) {
  if (!data) {
    return null;
  }

  const headings = [
    "Draw",
    "Vertices",
    "State",
    "Bounds in pixels",
    "Transform",
    "View-projection",
  ];
  const rows = data.draws.slice(0, MOST_DRAWS).map((draw) => drawRow(draw, viewer));
  return closedSection(`Draws (${data.draws.length})`, table(headings, rows));
}

/**
 * @param {Memory | undefined} memory
 * @returns {HTMLElement | null}
 */
function memorySection(memory) {
  if (!memory) {
    return null;
  }

  const usage = {
    ...memory.labels,
    peak: memory.peak_bytes,
    "held at the end": memory.current_bytes,
    "pooled in the worker": memory.pool_bytes,
  };
  const rows = Object.entries(usage).map(([label, bytes]) => [label, bytes.toLocaleString("en")]);
  const leaks = memory.leaks.join(", ") || "none";

  const section = closedSection(
    `Memory (draw calls: ${memory.draw_calls})`,
    table(["Label", "Bytes"], rows),
    make("p", {}, `Leaks: ${leaks}`),
  );
  section.open = memory.leaks.length > 0;
  return section;
}

/**
 * @param {string[] | undefined} log
 * @returns {HTMLElement}
 */
function logSection(log) {
  const count = log?.length ?? 0;
  const text = log?.join("\n") ?? "Nothing was logged; -v logs more.";
  return closedSection(`Log (${count})`, make("pre", {}, text));
}

/**
 * @param {Evidence | undefined} evidence
 * @returns {HTMLElement | null}
 */
function filesSection(evidence) {
  if (!evidence) {
    return null;
  }

  const section = closedSection("Files");
  for (const path of evidence.files) {
    // The script is for this page, and not for its reader.
    if (path.endsWith(".js")) {
      continue;
    }
    const link = make("a", { href: fileUrl(path) }, path);
    section.append(make("p", {}, link));
  }
  return section;
}

/**
 * @param {Outcome} outcome
 * @param {CaseData | null} data
 * @param {Viewer | null} viewer
 * @returns {Child[]}
 */
function detailSections(outcome, data, viewer) {
  return [
    sweepSection(outcome),
    heatMapSection(outcome),
    changesSection(outcome),
    sourceSection(outcome, data),
    drawsSection(data, viewer),
    closedSection("Timings", timingTable(outcome.timings)),
    memorySection(outcome.memory),
    logSection(outcome.log),
    filesSection(outcome.evidence),
  ];
}

/**
 * @param {Outcome} outcome
 * @returns {Mark[]} Where the findings and the failed checks are.
 */
function marksOf(outcome) {
  const marks = [];
  for (const finding of outcome.findings) {
    if (finding.area) {
      marks.push({ rect: finding.area, label: finding.cause, color: FINDING_COLOR });
    }
  }
  for (const check of outcome.checks) {
    if (!check.pass && check.rect) {
      marks.push({ rect: check.rect, label: check.kind, color: FAILED_CHECK_COLOR });
    }
  }
  return marks;
}

/**
 * @param {Outcome} outcome
 * @param {CaseData | null} data
 * @returns {Promise<Viewer | null>}
 */
async function loadViewer(outcome, data) {
  if (!outcome.evidence || !data) {
    return null;
  }

  const unpacking = data.panels.map((packed) => (packed ? unpack(packed) : null));
  const pictures = await Promise.all(unpacking);
  // The viewer gets a copy, since the player changes the origin of After.
  const origins = [...outcome.evidence.panels];
  return new Viewer(pictures, origins, marksOf(outcome));
}

/**
 * The verdict on the pictures, the viewer and its player.
 * @param {Outcome} outcome
 * @param {CaseData | null} data
 * @param {Viewer | null} viewer
 * @param {Keys} keys
 * @returns {HTMLElement[]}
 */
function pictureParts(outcome, data, viewer, keys) {
  if (!outcome.evidence) {
    return [];
  }

  const verdict = make("p", { className: "faint" }, outcome.evidence.verdict);
  if (!data || !viewer) {
    const advice = "This case's pictures are missing. Keep the whole reports folder together.";
    return [verdict, make("p", { className: "card bad" }, advice)];
  }

  viewer.bindKeys(keys);
  if (data.stills.length === 0) {
    return [verdict, viewer.element];
  }

  const player = new StillPlayer(data.stills, viewer);
  player.bindKeys(keys);
  return [verdict, viewer.element, player.element];
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function caseHeading(run, outcome, keys) {
  const moment = outcome.evidence?.moment ?? "";
  const heading = make(
    "div",
    { className: "heading" },
    make("a", { href: "#" }, "‹ All cases"),
    make("h2", {}, outcome.name),
    badge(outcome.status),
    make("span", { className: "faint" }, `on ${outcome.adapter} ${moment}`),
  );

  if (furtherFrames(outcome).length > 0) {
    heading.append(make("b", {}, `${outcome.pending?.length} golden frames differ: see below`));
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
  let data = null;
  if (outcome.evidence) {
    data = await loadData(outcome.name).catch(() => null);
  }
  const viewer = await loadViewer(outcome, data);

  return make(
    "main",
    {},
    caseHeading(run, outcome, keys),
    make("p", { id: "description" }, outcome.description),
    ...pictureParts(outcome, data, viewer, keys),
    furtherFramesCard(outcome),
    ...verdictCards(outcome, viewer),
    ...detailSections(outcome, data, viewer),
    caseFooter(run),
  );
}
