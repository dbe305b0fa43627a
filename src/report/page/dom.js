// Builds elements. Strings only ever become text nodes, so users' text stays text.

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Partial<HTMLElementTagNameMap[K]>} properties @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string[]} headings @param {Child[][]} rows @returns {HTMLElement} */
function table(headings, rows) {
  const head = el("tr", {}, ...headings.map((heading) => el("th", {}, heading)));
  return el("table", {}, head, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))));
}

/** @param {string} title @param {boolean} open @param {Child[]} children @returns {HTMLElement} */
function section(title, open, ...children) {
  return el("details", { open }, el("summary", {}, title), ...children);
}

/** @param {string} status @returns {HTMLElement} */
function badge(status) {
  return el("span", { className: `badge ${status}` }, status);
}

/** @param {string} name A path from the reports folder. @returns {string} */
function fileUrl(name) {
  return name.split("/").map(encodeURIComponent).join("/");
}

/** @param {Problem} problem @returns {HTMLElement} */
function problemCard(problem) {
  const place = problem.location;
  return el("div", { className: "card bad" }, el("pre", {}, problem.message),
    place && el("pre", { className: "faint" }, `${place.file}:${place.line}\n${place.text}`), problem.help && el("p", {}, problem.help));
}

/** @param {Timings | undefined} timings @returns {HTMLElement} */
function timingTable(timings) {
  if (!timings) return el("p", { className: "faint" }, "Run with --timings to time each step.");
  const rows = Object.entries(timings.scopes).map(([path, { count, total, min, max }]) =>
    [path, String(count), ...[total, min, total / count, max].map((seconds) => (seconds * 1e3).toFixed(3))]);
  return table(["Scope", "Count", "Total ms", "Min", "Mean", "Max"], rows);
}
