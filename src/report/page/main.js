// Routes between the overview and the cases, and hands keys to the page that is shown.

/** @param {string} id @returns {any} */
function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/** @type {Run} */
const run = { results: embedded("results"), ...embedded("extras"), decisions: new Map() };
const content = el("div");
/** @type {Map<string, () => void>} */
let activeKeys = new Map();

/** @returns {Promise<void>} */
async function route() {
  const hash = location.hash;
  const outcome = run.results.cases.find((candidate) => `#${encodeURIComponent(candidate.name)}` === hash);
  /** @type {Map<string, () => void>} */
  const keys = new Map();
  const step = (/** @type {number} */ by) => () => {
    const next = filter.shown[(outcome ? filter.shown.indexOf(outcome) : -1) + by];
    if (next) location.hash = encodeURIComponent(next.name);
  };
  keys.set("j", step(1)).set("k", step(-1)).set("Escape", () => (location.hash = ""));
  // Until the new page is there, no key may act on the old one.
  activeKeys = new Map();
  await loadDecisions(run);
  const page = outcome ? await casePage(run, outcome, keys) : overviewPage(run, keys);
  if (hash !== location.hash) return;
  activeKeys = keys;
  content.replaceChildren(page);
  scrollTo(0, 0);
}

addEventListener("keydown", (event) => {
  const { target } = event;
  const isTyping = target instanceof HTMLInputElement && (target.type === "search" || event.key.startsWith("Arrow"));
  const action = activeKeys.get(event.key);
  if (isTyping && event.key === "Escape") target.blur();
  if (!action || isTyping || target instanceof HTMLSelectElement || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", route);

const { adapter } = run.results;
document.body.append(el("header", {}, el("h1", {}, "rendercheck"), el("b", {}, run.tally),
  el("span", { className: "faint" }, `${adapter.name}: ${adapter.description}`), adapter.fallback && badge("fallback")), content);
filteredGroups(run);
route();
