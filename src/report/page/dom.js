// Builds elements. Strings only ever become text nodes, so users' text stays text.

/**
 * Leaves out the children that are empty, null or undefined.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);

  for (const child of children) {
    if (child) {
      element.append(child);
    }
  }
  return element;
}

/**
 * @param {"th" | "td"} tag
 * @param {Child[]} cells
 * @returns {HTMLElement}
 */
function tableRow(tag, cells) {
  const row = make("tr");
  for (const cell of cells) {
    row.append(make(tag, {}, cell));
  }
  return row;
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @returns {HTMLElement}
 */
function table(headings, rows) {
  const element = make("table", {}, tableRow("th", headings));
  for (const row of rows) {
    element.append(tableRow("td", row));
  }
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 * @returns {HTMLDetailsElement}
 */
function closedSection(title, ...children) {
  return make("details", {}, make("summary", {}, title), ...children);
}

/**
 * @param {string} title
 * @param {Child[]} children
 * @returns {HTMLDetailsElement}
 */
function openSection(title, ...children) {
  const section = closedSection(title, ...children);
  section.open = true;
  return section;
}

/**
 * @param {number} listed
 * @param {number} count
 * @param {string} things
 * @returns {HTMLElement | null} Null if the list is whole.
 */
function cutNote(listed, count, things) {
  if (count <= listed) {
    return null;
  }
  return make("p", { className: "faint" }, `Only the first ${listed} of ${count} ${things} are listed.`);
}

/**
 * @param {Status | "fallback"} status
 * @returns {HTMLElement}
 */
function badge(status) {
  return make("span", { className: `badge ${status}` }, status);
}

/**
 * @param {{ pass: boolean }} judged
 * @returns {HTMLElement}
 */
function passBadge(judged) {
  return badge(judged.pass ? "pass" : "fail");
}

/**
 * @param {string} path From the reports folder.
 * @returns {string}
 */
function fileUrl(path) {
  const parts = path.split("/");
  return parts.map(encodeURIComponent).join("/");
}

/**
 * @param {Outcome} outcome
 * @returns {string} The fragment that leads to the case's page.
 */
function caseHash(outcome) {
  return `#${encodeURIComponent(outcome.name)}`;
}

/**
 * A link may be written by hand, with plain slashes or a plain percent sign.
 * @param {string} hash
 * @returns {string}
 */
function nameInHash(hash) {
  const written = hash.slice(1);
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}

/**
 * @param {Problem} problem
 * @returns {HTMLElement}
 */
function problemCard(problem) {
  const card = make("div", { className: "card bad" }, make("pre", {}, problem.message));

  if (problem.location) {
    const { file, line, text } = problem.location;
    card.append(make("pre", { className: "faint" }, `${file}:${line}\n${text}`));
  }
  if (problem.help) {
    card.append(make("p", {}, problem.help));
  }
  return card;
}

/**
 * @param {number} seconds
 * @param {number} decimals
 * @returns {string}
 */
function milliseconds(seconds, decimals) {
  return (seconds * 1000).toFixed(decimals);
}

/**
 * @param {Timings | undefined} timings
 * @returns {HTMLElement}
 */
function timingTable(timings) {
  if (!timings) {
    return make("p", { className: "faint" }, "Run with --timings to time each step.");
  }

  const rows = [];
  for (const [path, scope] of Object.entries(timings.scopes)) {
    const mean = scope.total / scope.count;
    const times = [scope.total, scope.min, mean, scope.max];
    const cells = times.map((seconds) => milliseconds(seconds, 3));
    rows.push([path, String(scope.count), ...cells]);
  }
  return table(["Scope", "Count", "Total ms", "Min", "Mean", "Max"], rows);
}
