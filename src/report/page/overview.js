// Every case, with failures grouped by their cause.

/** A list shows this many rows or groups at first, which keeps a large run quick. */
const FIRST_LISTED = 50;

/** "Show more" makes a list this many times as long. */
const LIST_GROWTH = 3;

/** How many cases the table of the slowest holds. */
const SLOWEST_LISTED = 10;

/**
 * In the order of their buttons.
 * @type {Status[]}
 */
const STATUSES = ["fail", "error", "xfail", "skip", "pass"];

/**
 * The titles of the groups whose cases have no cause.
 * @type {Record<Status, string>}
 */
const STATUS_TITLES = {
  pass: "passed",
  skip: "skipped",
  xfail: "failed as expected",
  fail: "failed",
  error: "could not be checked",
};

/**
 * Groups of a lower rank are listed first.
 * @type {Record<Status, number>}
 */
const STATUS_RANKS = {
  error: 0,
  fail: 0,
  xfail: 1,
  skip: 2,
  pass: 3,
};

/** @type {Filter} */
const filter = {
  text: "",
  hidden: new Set(),
  shown: [],
};

/**
 * How many rows each group shows, by its title. It outlasts a refresh.
 * @type {Map<string, number>}
 */
const listedRows = new Map();

/**
 * @param {Outcome} outcome
 * @param {CaseCause | null} cause
 * @param {string[]} words In lower case.
 * @returns {boolean}
 */
function hasEveryWord(outcome, cause, words) {
  const tags = outcome.tags ?? [];
  const fields = [outcome.name, outcome.description, cause?.group, cause?.headline, ...tags];
  const text = fields.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * Red groups come first, the largest leading.
 * @param {Group} first
 * @param {Group} second
 * @returns {number}
 */
function compareGroups(first, second) {
  const firstRank = STATUS_RANKS[first.outcomes[0].status];
  const secondRank = STATUS_RANKS[second.outcomes[0].status];
  if (firstRank !== secondRank) {
    return firstRank - secondRank;
  }
  return second.outcomes.length - first.outcomes.length;
}

/**
 * @param {string} title
 * @returns {Group}
 */
function emptyGroup(title) {
  return { title, outcomes: [], headlines: new Map(), unexplained: false };
}

/**
 * @param {Group} group
 * @param {Outcome} outcome
 * @param {CaseCause | null} cause
 * @returns {void}
 */
function addToGroup(group, outcome, cause) {
  group.outcomes.push(outcome);
  if (cause?.unexplained) {
    group.unexplained = true;
  }
  if (cause && cause.headline !== group.title) {
    group.headlines.set(outcome.name, cause.headline);
  }
}

/**
 * Groups the cases that the filter lets through, and keeps their order in `filter.shown`.
 * @param {Run} run
 * @returns {Group[]}
 */
function applyFilter(run) {
  const words = filter.text.toLowerCase().split(/\s+/);

  /** @type {Map<string, Group>} */
  const byTitle = new Map();
  for (const [index, outcome] of run.results.cases.entries()) {
    const cause = run.causes[index];
    if (filter.hidden.has(outcome.status) || !hasEveryWord(outcome, cause, words)) {
      continue;
    }

    const title = cause?.group || STATUS_TITLES[outcome.status];
    const group = byTitle.get(title) ?? emptyGroup(title);
    byTitle.set(title, group);
    addToGroup(group, outcome, cause);
  }

  const groups = [...byTitle.values()].sort(compareGroups);
  filter.shown = groups.flatMap((group) => group.outcomes);
  return groups;
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {string | undefined} headline
 * @returns {HTMLElement}
 */
function caseRow(run, outcome, headline) {
  const row = make("a", { className: "row", href: caseHash(outcome) }, badge(outcome.status));

  if (outcome.evidence) {
    const src = fileUrl(`${outcome.name}/diff.png`);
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
    make("em", {}, run.decisions.get(outcome.name)),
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
    const heading = make("div", { className: "heading" }, title, this.buttons);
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

    const buttons = groupButtons(this.run, listed, unexplained, this.onDecided);
    this.buttons.replaceChildren(buttons ?? "");
  }
}

/** The groups that the filter lets through. */
class GroupList {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.mostGroups = FIRST_LISTED;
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
    for (const group of groups.slice(0, this.mostGroups)) {
      const card = new GroupCard(this.run, group, () => this.refresh());
      children.push(card.element);
    }

    const unlisted = groups.length - this.mostGroups;
    if (unlisted > 0) {
      const label = `Show more of the other ${unlisted} groups`;
      children.push(make("button", { onclick: () => this.showMore() }, label));
    }
    this.element.replaceChildren(...children);
  }

  /** @returns {void} */
  showMore() {
    this.mostGroups *= LIST_GROWTH;
    this.refresh();
  }
}

/**
 * @param {GroupList} list
 * @returns {HTMLInputElement}
 */
function searchBox(list) {
  const search = make("input", {
    type: "search",
    placeholder: "Search names, tags and causes  ( / )",
    ariaLabel: "Search",
    value: filter.text,
  });

  search.oninput = () => {
    filter.text = search.value;
    list.refresh();
  };
  return search;
}

/**
 * A button that hides and shows the cases of one status, if the run has any.
 * @param {Run} run
 * @param {Status} status
 * @param {GroupList} list
 * @returns {HTMLElement | null}
 */
function statusToggle(run, status, list) {
  const outcomes = run.results.cases.filter((outcome) => outcome.status === status);
  if (outcomes.length === 0) {
    return null;
  }

  const button = make("button", {}, `${status} ${outcomes.length}`);
  button.ariaPressed = String(!filter.hidden.has(status));

  button.onclick = () => {
    if (filter.hidden.has(status)) {
      filter.hidden.delete(status);
    } else {
      filter.hidden.add(status);
    }
    button.ariaPressed = String(!filter.hidden.has(status));
    list.refresh();
  };
  return button;
}

/**
 * @param {Run} run
 * @param {GroupList} list
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function filterToolbar(run, list, keys) {
  const search = searchBox(list);
  keys.set("/", () => search.focus());

  const toggles = STATUSES.map((status) => statusToggle(run, status, list));
  const choices = make("span", { className: "choices" }, ...toggles);
  return make("div", { className: "toolbar" }, search, choices);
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
  return table(["Slowest cases", "ms"], rows);
}

/**
 * @param {Run} run
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function overviewPage(run, keys) {
  const { results } = run;
  const list = new GroupList(run);
  const warnings = results.warnings ?? [];

  return make(
    "main",
    {},
    filterToolbar(run, list, keys),
    ...results.errors.map(problemCard),
    ...warnings.map((warning) => make("p", { className: "card cause" }, warning)),
    list.element,
    orphansSection(results.orphans),
    closedSection("Timings", timingTable(results.timings), slowestTable(results.cases)),
    make("footer", {}, "Keys: / search · j open the first case · Tab and Enter follow a link"),
  );
}
