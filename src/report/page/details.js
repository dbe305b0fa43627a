// The sections below a case's pictures: its sweep, source, draws, memory and files.

/** The listing of the source stops after this many lines. */
const MOST_SOURCE_LINES = 3000;

/** A matrix has this many rows, and as many columns. */
const MATRIX_SIDE = 4;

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
 * @param {SweepPlot | null} plot
 * @returns {HTMLElement | null}
 */
function sweepSection(outcome, plot) {
  const { sweep } = outcome;
  if (!sweep) {
    return null;
  }

  const title = `Sweep: ${sweep.failed} of ${sweep.points} points fail`;
  const section = openSection(title, plot?.element);
  if (sweep.failed === 0) {
    return section;
  }

  for (const range of sweep.ranges) {
    const intervals = range.failing.map(intervalText).join(", ");
    const more = range.more > 0 ? `, and in ${range.more} more stretches` : "";
    section.append(make("p", {}, `${range.name} fails at ${intervals}${more}`));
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
 * @param {CaseData} data
 * @returns {HTMLElement | null}
 */
function sourceSection(outcome, data) {
  if (!data.source) {
    return null;
  }
  const own = outcome.checks.filter((check) => check.location?.file === outcome.file);
  const marked = new Set(own.map((check) => check.location?.line));
  const lines = data.source.trimEnd().split("\n");

  const listing = make("pre");
  for (const [index, line] of lines.slice(0, MOST_SOURCE_LINES).entries()) {
    const number = index + 1;
    const tag = marked.has(number) ? "mark" : "span";
    listing.append(make(tag, {}, `${String(number).padStart(4)}  ${line}\n`));
  }
  return closedSection(`Source: ${outcome.file}`, listing, cutNote(MOST_SOURCE_LINES, lines.length, "lines"));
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
    `${draw.kind} ${draw.name ?? ""} (${draw.file ? `${draw.file}, ` : ""}line ${draw.line})`,
    `${draw.vertices} in ${draw.primitives} ${draw.primitive}`,
    state.join(", "),
    make("span", {}, bounds, button),
    matrixBlock(draw.transform),
    matrixBlock(draw.view_projection),
  ];
}

/**
 * @param {CaseData} data
 * @param {Viewer} viewer
 * @returns {HTMLElement | null}
 */
function drawsSection(data, viewer) {
  if (data.draw_count === 0) {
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
  const rows = data.draws.map((draw) => drawRow(draw, viewer));
  const note = cutNote(rows.length, data.draw_count, "draws");
  return closedSection(`Draws (${data.draw_count})`, note, table(headings, rows));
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
 * @returns {Child[]}
 */
function detailSections(outcome) {
  return [
    changesSection(outcome),
    closedSection("Timings", timingTable(outcome.timings)),
    memorySection(outcome.memory),
    logSection(outcome.log),
    filesSection(outcome.evidence),
  ];
}
