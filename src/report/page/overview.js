// Every case, with failures grouped by their cause.

/** A list shows this many rows or groups at first, which keeps a large run quick. */
const FIRST_LISTED = 50;

/** "Show more" makes a list this many times as long. */
const LIST_GROWTH = 3;

/** How many cases the table of the slowest holds. */
const SLOWEST_LISTED = 10;

/**
 * How many rows each group shows, by its title. It outlasts a refresh.
 * @type {Map<string, number>}
 */
const listedRows = new Map();

let listedGroups = FIRST_LISTED;

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {string | undefined} headline
 * @returns {HTMLElement}
 */
function caseRow(run, outcome, headline) {
  const row = make("a", { className: "row", href: caseHash(outcome) }, badge(outcome.status));

  if (outcome.evidence) {
    // The thumbnail keeps thin lines. A vanished frame has none, nor has a case of an earlier release.
    const thumbnail = `${outcome.name}/thumb.png`;
    const src = fileUrl(outcome.evidence.files.includes(thumbnail) ? thumbnail : `${outcome.name}/diff.png`);
    row.append(make("img", { loading: "lazy", alt: "", src }));
  }

  // A group is accepted from here, so every frame that would become a golden is on show.
  if (run.review) {
    for (const { file, golden } of outcome.pending ?? []) {
      row.append(make("img", { alt: golden, title: `${golden}.png`, src: fileUrl(file) }));
    }
  }

  row.append(
    make("b", {}, outcome.name),
    make("span", { className: "faint" }, headline ?? outcome.reason ?? outcome.description),
    make("em", {}, standing(run, outcome)),
  );
  return row;
}

/** One group, whose rows are added as the reader asks for them. */
class GroupCard {
  /**
   * @param {Run} run
   * @param {Group} group
   * @param {() => void} onDecided
   */
  constructor(run, group, onDecided) {
    this.run = run;
    this.group = group;
    this.onDecided = onDecided;
    this.rows = make("div");
    this.buttons = make("span", { className: "decide" });
    this.more = make("button", { onclick: () => this.addRows() });

    const count = group.outcomes.length;
    const noun = count === 1 ? "case" : "cases";
    const title = make("h2", {}, `${count} ${noun}: ${group.title}`);
    const heading = make("div", { className: "heading" }, title, groupProgress(run, group.outcomes), this.buttons);
    this.element = make("section", { className: "card group" }, heading, this.rows, this.more);

    this.addRows();
  }

  /** @returns {void} */
  addRows() {
    const { title, outcomes, headlines, unexplained } = this.group;
    const present = this.rows.children.length;
    const remembered = listedRows.get(title) ?? 0;
    const wanted = Math.max(FIRST_LISTED, remembered, present * LIST_GROWTH);

    const listed = outcomes.slice(0, wanted);
    for (const outcome of listed.slice(present)) {
      this.rows.append(caseRow(this.run, outcome, headlines.get(outcome.name)));
    }
    listedRows.set(title, listed.length);

    const unlisted = outcomes.length - listed.length;
    this.more.textContent = `Show more of the other ${unlisted}`;
    this.more.hidden = unlisted === 0;

    const buttons = groupButtons(this.run, listed, unexplained, () => {
      // The next cases are then on show, and so on offer.
      listedRows.set(title, listed.length + FIRST_LISTED);
      this.onDecided();
    });
    this.buttons.replaceChildren(buttons ?? "");
  }
}

/** The groups that the filter lets through. */
class GroupList {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.element = make("div");
    this.refresh();
  }

  /** @returns {void} */
  refresh() {
    const groups = applyFilter(this.run);
    if (groups.length === 0) {
      this.element.replaceChildren("No case matches.");
      return;
    }

    const children = [];
    for (const group of groups.slice(0, listedGroups)) {
      const card = new GroupCard(this.run, group, () => this.refresh());
      children.push(card.element);
    }

    const unlisted = groups.length - listedGroups;
    if (unlisted > 0) {
      const label = `Show more of the other ${unlisted} groups`;
      children.push(make("button", { onclick: () => this.showMore() }, label));
    }
    this.element.replaceChildren(...children);
  }

  /** @returns {void} */
  showMore() {
    listedGroups *= LIST_GROWTH;
    this.refresh();
  }
}

/**
 * @param {string[]} orphans
 * @returns {HTMLElement | null}
 */
function orphansSection(orphans) {
  if (orphans.length === 0) {
    return null;
  }
  const title = `Goldens with no case (${orphans.length})`;
  return closedSection(title, make("pre", {}, orphans.join("\n")));
}

/**
 * @param {Outcome[]} outcomes
 * @returns {HTMLElement}
 */
function slowestTable(outcomes) {
  const sorted = [...outcomes].sort((first, second) => second.seconds - first.seconds);
  const slowest = sorted.slice(0, SLOWEST_LISTED);
  const rows = slowest.map((outcome) => [outcome.name, milliseconds(outcome.seconds, 2)]);
  return table([`The ${slowest.length} slowest cases`, "ms"], rows);
}

/**
 * @param {Run} run
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function overviewPage(run, keys) {
  const { results } = run;
  const list = new GroupList(run);
  const filter = new FilterToolbar(run, () => list.refresh());
  filter.bindKeys(keys);
  const warnings = results.warnings ?? [];

  return make(
    "main",
    {},
    filter.element,
    ...results.errors.map(problemCard),
    ...warnings.map((warning) => make("p", { className: "card cause" }, warning)),
    list.element,
    orphansSection(results.orphans),
    closedSection("Timings", timingTable(results.timings), slowestTable(results.cases)),
    make("footer", {}, "Keys: / search · Esc clear the filter · j open the first case · Tab and Enter follow a link"),
  );
}
