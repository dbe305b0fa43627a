// Every case, with failures grouped by their cause.

/** Rows are added this many at a time, which keeps a large run quick. */
const PAGE = 50;

/** @type {{ text: string, hidden: Set<string>, shown: Outcome[] }} */
const filter = { text: "", hidden: new Set(), shown: [] };

/** How many rows each group shows, which outlasts a refresh. @type {Map<string, number>} */
const listed = new Map();

/** @param {Run} run @param {Outcome} outcome @returns {HTMLElement} */
function caseRow(run, outcome) {
  const thumbnail = outcome.evidence && el("img", { loading: "lazy", alt: "", src: fileUrl(`${outcome.name}/diff.png`) });
  // A group is accepted from here, so every frame that would become a golden is on show.
  const frames = (run.review ? outcome.pending ?? [] : []).map(({ file, golden }) => el("img", { alt: golden, title: `${golden}.png`, src: fileUrl(file) }));
  return el("a", { className: "row", href: `#${encodeURIComponent(outcome.name)}` }, badge(outcome.status), thumbnail, ...frames, el("b", {}, outcome.name),
    el("span", { className: "faint" }, outcome.reason ?? outcome.description), el("em", {}, run.decisions.get(outcome.name)));
}

/** @param {Run} run @param {string} title @param {Outcome[]} outcomes @param {() => void} refresh @returns {HTMLElement} */
function caseGroup(run, title, outcomes, refresh) {
  const rows = el("div");
  const more = el("button");
  const buttons = el("span", { className: "decide" });
  more.onclick = () => {
    rows.append(...outcomes.slice(rows.children.length, Math.max(listed.get(title) ?? PAGE, PAGE, rows.children.length * 3)).map((outcome) => caseRow(run, outcome)));
    more.textContent = `Show more of the other ${outcomes.length - rows.children.length}`;
    more.hidden = rows.children.length === outcomes.length;
    listed.set(title, rows.children.length);
    buttons.replaceChildren(groupButtons(run, outcomes.slice(0, rows.children.length), refresh) ?? "");
  };
  more.click();
  const heading = el("h2", {}, `${outcomes.length} ${outcomes.length === 1 ? "case" : "cases"}: ${title}`);
  return el("section", { className: "card group" }, el("div", { className: "heading" }, heading, buttons), rows, more);
}

/** @param {Run} run @returns {[string, Outcome[]][]} Red groups first, the largest leading. */
function filteredGroups({ results, causes }) {
  const words = filter.text.toLowerCase().split(/\s+/);
  const titles = { pass: "passed", skip: "skipped", xfail: "failed as expected", fail: "failed", error: "could not be checked" };
  /** @type {Map<string, Outcome[]>} */
  const groups = new Map();
  results.cases.forEach((outcome, index) => {
    const text = [outcome.name, outcome.description, causes[index], ...(outcome.tags ?? [])].join(" ").toLowerCase();
    if (filter.hidden.has(outcome.status) || !words.every((word) => text.includes(word))) return;
    const title = causes[index] || titles[outcome.status];
    groups.get(title)?.push(outcome) ?? groups.set(title, [outcome]);
  });
  const rank = (/** @type {Outcome[]} */ [{ status }]) => ({ error: 0, fail: 0, xfail: 1, skip: 2, pass: 3 })[status];
  const sorted = [...groups].sort(([, a], [, b]) => rank(a) - rank(b) || b.length - a.length);
  filter.shown = sorted.flatMap(([, outcomes]) => outcomes);
  return sorted;
}

/** @param {Run} run @param {Map<string, () => void>} keys @returns {HTMLElement} */
function overviewPage(run, keys) {
  const { results } = run;
  const list = el("div");
  let most = PAGE;
  const refresh = () => {
    const groups = filteredGroups(run);
    const more = groups.length > most && el("button", { onclick: () => [(most *= 3), refresh()] }, `Show more of the other ${groups.length - most} groups`);
    list.replaceChildren(...groups.slice(0, most).map(([title, outcomes]) => caseGroup(run, title, outcomes, refresh)), more || (groups.length ? "" : "No case matches."));
  };
  const search = el("input", { type: "search", placeholder: "Search names, tags and causes  ( / )", ariaLabel: "Search", value: filter.text });
  search.oninput = () => [(filter.text = search.value), refresh()];
  keys.set("/", () => search.focus());
  const toggles = ["fail", "error", "xfail", "skip", "pass"].map((status) => {
    const count = results.cases.filter((outcome) => outcome.status === status).length;
    const button = el("button", { ariaPressed: String(!filter.hidden.has(status)) }, `${status} ${count}`);
    button.onclick = () => {
      if (!filter.hidden.delete(status)) filter.hidden.add(status);
      button.ariaPressed = String(!filter.hidden.has(status));
      refresh();
    };
    return count > 0 && button;
  });
  refresh();
  const slowest = [...results.cases].sort((a, b) => b.seconds - a.seconds).slice(0, 10).map((outcome) => [outcome.name, (outcome.seconds * 1e3).toFixed(2)]);
  return el("main", {}, el("div", { className: "toolbar" }, search, el("span", { className: "choices" }, ...toggles)), ...results.errors.map(problemCard),
    ...(results.warnings ?? []).map((warning) => el("p", { className: "card cause" }, warning)), list,
    results.orphans.length > 0 && section(`Goldens with no case (${results.orphans.length})`, false, el("pre", {}, results.orphans.join("\n"))),
    section("Timings", false, timingTable(results.timings), table(["Slowest cases", "ms"], slowest)),
    el("footer", {}, "Keys: / search · j open the first case · Tab and Enter follow a link"));
}
