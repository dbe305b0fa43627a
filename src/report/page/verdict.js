// What failed and why: the lines above the pictures, the marks on them, and the cards below.

const FINDING_COLOR = "#ffd14d";
const FAILED_CHECK_COLOR = "#ff7066";

/** More failures than these would push the pictures off a small screen. */
const MOST_FAILURES_ON_TOP = 3;

/**
 * @param {Moment} moment
 * @returns {boolean}
 */
function passes(moment) {
  return moment.pass ?? moment.failures?.length === 0;
}

/**
 * @param {Outcome} outcome
 * @returns {Check[]}
 */
function failedChecks(outcome) {
  return outcome.checks.filter((check) => !check.pass);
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
 * @returns {string}
 */
function checkTitle(check) {
  return [check.kind, check.name].filter(Boolean).join(" ");
}

/**
 * @param {Check} check
 * @returns {string | null}
 */
function checkSource({ location }) {
  return location ? `${location.file}:${location.line}` : null;
}

/**
 * @param {Check} first
 * @param {Check} second
 * @returns {boolean} Whether they are of one assertion, or both of a golden.
 */
function isSameCheck(first, second) {
  return first.kind === second.kind && checkSource(first) === checkSource(second);
}

/**
 * @param {Child} opening
 * @param {Check} check
 * @param {Child} button
 * @returns {HTMLElement}
 */
function failureLine(opening, check, button) {
  const source = make("span", { className: "faint" }, checkSource(check));
  const message = make("span", { className: "message", title: check.message }, check.message);
  return make("p", {}, opening, make("b", {}, checkTitle(check)), message, source, button);
}

/**
 * @param {Check[]} own The failures of the moment that is shown.
 * @param {Check[]} others Those of the whole case that should be seen with them. Each says when it was.
 * @param {MomentView} view
 * @returns {HTMLElement[]}
 */
function failureLines(own, others, view) {
  /** @type {(check: Check) => boolean} */
  const isGolden = (check) => check.kind === "golden";
  // An assertion says more than a golden does.
  const inOrder = [...own.filter((check) => !isGolden(check)), ...own.filter(isGolden)];
  const lines = inOrder.map((check) => failureLine(badge("fail"), check, showButton(view.viewer, rectInFrame(check))));

  for (const check of others.filter((other) => !own.some((shown) => isSameCheck(shown, other)))) {
    const opening = make("span", { className: "faint also" }, "Also fails:");
    lines.push(failureLine(opening, check, view.wayTo(check)));
  }
  const unlisted = lines.splice(MOST_FAILURES_ON_TOP).length;
  if (unlisted > 0) {
    lines.push(make("p", { className: "faint" }, `and ${unlisted} more, listed under Checks`));
  }
  return lines;
}

/**
 * @param {Check} check
 * @param {Viewer | null} viewer
 * @returns {Child[]}
 */
function checkRow(check, viewer) {
  const result = make("div", {}, check.message);
  if (check.detail) {
    result.append(make("pre", {}, check.detail));
  }
  return [passBadge(check), checkTitle(check), result, checkSource(check), showButton(viewer, rectInFrame(check))];
}

/**
 * @param {Outcome} outcome
 * @param {string} title
 * @param {Viewer | null} viewer
 * @returns {HTMLElement | null}
 */
function checksSection(outcome, title, viewer) {
  if (outcome.checks.length === 0) {
    return null;
  }
  const rows = outcome.checks.map((check) => checkRow(check, viewer));
  return openSection(title, table(["", "Kind", "Result", "Source", ""], rows));
}

/**
 * @param {Outcome} outcome
 * @param {number[]} elsewhere The places of the findings that are of another moment.
 * @param {Viewer | null} viewer
 * @returns {HTMLElement[]}
 */
function findingCards(outcome, elsewhere, viewer) {
  return outcome.findings.map((finding, place) => {
    return findingCard(finding, place + 1, elsewhere.includes(place) ? null : viewer);
  });
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement[]}
 */
function remarkCards(outcome) {
  const texts = [outcome.reason, ...(outcome.warnings ?? []), ...(outcome.evidence?.notes ?? [])];
  return texts.filter(Boolean).map((text) => make("p", { className: "card" }, text));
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
 * @param {Finding[]} findings
 * @param {number[]} elsewhere The places of those that are of another moment.
 * @param {Check[]} failures
 * @returns {Mark[]}
 */
function marksOf(findings, elsewhere, failures) {
  const marks = [];
  for (const [index, finding] of findings.entries()) {
    const regions = elsewhere.includes(index) ? [] : regionsOf(finding);
    for (const [place, rect] of regions.entries()) {
      const label = place === 0 ? `${index + 1} ${finding.cause}` : "";
      marks.push({ rect, label, color: FINDING_COLOR });
    }
  }
  for (const check of failures) {
    const rect = rectInFrame(check);
    if (rect) {
      marks.push({ rect, label: check.kind, color: FAILED_CHECK_COLOR });
    }
  }
  return marks;
}
