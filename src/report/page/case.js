// The page of one case.

/** A case's data.js hands over its data in an event of this name. */
const DATA_EVENT = "rendercheck-data";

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
 * @param {number} number From 1, as on its marks.
 * @param {Viewer | null} viewer
 * @returns {HTMLElement}
 */
function findingCard(finding, number, viewer) {
  const title = `${number}. ${finding.summary} `;
  const share = `${Math.round(100 * finding.explained)}% of the difference`;
  return make(
    "div",
    { className: "card cause" },
    make("h3", {}, title, showButton(viewer, finding.area)),
    labelledParagraph("Explains", finding.explained < 1 ? share : ""),
    labelledParagraph("Drawn by", (finding.draws ?? []).join(", ")),
    labelledParagraph("Begins in the target", finding.target ?? ""),
    labelledParagraph("Evidence", finding.evidence),
    labelledParagraph("Usually", finding.usually),
    labelledParagraph("To confirm", finding.experiment),
  );
}

/**
 * @param {Check} check
 * @returns {Rect | null | undefined}
 */
function rectInFrame(check) {
  return check.target ? null : check.rect;
}

/**
 * @param {Check} check
 * @param {Viewer | null} viewer
 * @returns {Child[]}
 */
function checkRow(check, viewer) {
  const kind = `${check.kind} ${check.name ?? ""}`;
  const source = check.location ? `${check.location.file}:${check.location.line}` : null;

  const result = make("div", {}, check.message);
  if (check.detail) {
    result.append(make("pre", {}, check.detail));
  }
  return [passBadge(check), kind, result, source, showButton(viewer, rectInFrame(check))];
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
  for (const [index, finding] of outcome.findings.entries()) {
    cards.push(findingCard(finding, index + 1, viewer));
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
 * @param {Finding} finding
 * @returns {Rect[]} The largest first.
 */
function regionsOf(finding) {
  const rect = finding.area ?? finding.rect;
  return finding.places ?? (rect ? [rect] : []);
}

/**
 * @param {Outcome} outcome
 * @returns {Mark[]} Where the findings and the failed checks are.
 */
function marksOf(outcome) {
  const marks = [];
  for (const [index, finding] of outcome.findings.entries()) {
    for (const [place, rect] of regionsOf(finding).entries()) {
      const label = place === 0 ? `${index + 1} ${finding.cause}` : "";
      marks.push({ rect, label, color: FINDING_COLOR });
    }
  }
  for (const check of outcome.checks) {
    const rect = rectInFrame(check);
    if (!check.pass && rect) {
      marks.push({ rect, label: check.kind, color: FAILED_CHECK_COLOR });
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
    await targetsSection(data?.targets ?? []),
    ...detailSections(outcome, data, viewer),
    caseFooter(run),
  );
}
