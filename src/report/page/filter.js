// Which cases the overview lists, and in what groups.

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

/**
 * The cases that the filter lets through, in the overview's order.
 * @type {Outcome[]}
 */
let filtered = [];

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
 * Groups the cases that the filter lets through, and keeps their order in `filtered`.
 * @param {Run} run
 * @returns {Group[]}
 */
function applyFilter(run) {
  const { text, status } = memory.filter;
  const words = text.toLowerCase().split(/\s+/);

  /** @type {Map<string, Group>} */
  const byTitle = new Map();
  for (const [index, outcome] of run.results.cases.entries()) {
    const cause = run.causes[index];
    if ((status && outcome.status !== status) || !hasEveryWord(outcome, cause, words)) {
      continue;
    }

    const title = cause?.group || STATUS_TITLES[outcome.status];
    const group = byTitle.get(title) ?? emptyGroup(title);
    byTitle.set(title, group);
    addToGroup(group, outcome, cause);
  }

  const groups = [...byTitle.values()].sort(compareGroups);
  filtered = groups.flatMap((group) => group.outcomes);
  return groups;
}

/** The search box, and a button for each status that the run has. */
class FilterToolbar {
  /**
   * @param {Run} run
   * @param {() => void} onChanged
   */
  constructor(run, onChanged) {
    this.onChanged = onChanged;
    this.search = make("input", {
      type: "search",
      placeholder: "Search names, tags and causes  ( / )",
      ariaLabel: "Search",
      oninput: () => this.change({ text: this.search.value }),
    });

    const { cases } = run.results;
    const all = make("button", { onclick: () => this.change({ status: null }) }, `all ${cases.length}`);
    this.buttons = [all];
    for (const status of STATUSES) {
      const count = cases.filter((outcome) => outcome.status === status).length;
      if (count > 0) {
        this.buttons.push(make("button", { value: status, onclick: () => this.choose(status) }, `${status} ${count}`));
      }
    }

    const choices = make("span", { className: "choices" }, ...this.buttons);
    this.element = make("div", { className: "toolbar" }, this.search, choices);
    this.update();
  }

  /**
   * @param {Keys} keys
   * @returns {void}
   */
  bindKeys(keys) {
    keys.set("/", () => this.search.focus());
    keys.set("Escape", () => this.change({ text: "", status: null }));
  }

  /**
   * Lists only that status, or all again if it was the one.
   * @param {Status} status
   * @returns {void}
   */
  choose(status) {
    this.change({ status: memory.filter.status === status ? null : status });
  }

  /**
   * @param {Partial<Filter>} changes
   * @returns {void}
   */
  change(changes) {
    Object.assign(memory.filter, changes);
    this.update();
    this.onChanged();
  }

  /** @returns {void} */
  update() {
    const { text, status } = memory.filter;
    // Writing the same text would move the caret.
    if (this.search.value !== text) {
      this.search.value = text;
    }
    for (const button of this.buttons) {
      button.ariaPressed = String(button.value === (status ?? ""));
    }
  }
}
