// Routes between the overview and the cases, and hands keys to the page that is shown.

/** @type {Run} */
const run = {
  results: embeddedJson("results"),
  ...embeddedJson("extras"),
  decisions: new Map(),
};

const content = make("div");

/** @type {Keys} */
let activeKeys = new Map();

/**
 * The case that is on the page. Null for the overview, and undefined before there is either.
 * @type {Outcome | null | undefined}
 */
let onPage;

/**
 * @param {string} id
 * @returns {any}
 */
function embeddedJson(id) {
  const text = document.getElementById(id)?.textContent;
  return JSON.parse(text ?? "null");
}

/**
 * @param {Outcome | undefined} current Undefined on the overview, which comes before every case.
 * @param {number} step
 * @returns {void}
 */
function openNeighbour(current, step) {
  const place = current ? filtered.indexOf(current) : -1;
  const neighbour = filtered[place + step];
  if (neighbour) {
    location.hash = caseHash(neighbour);
  }
}

/** @returns {void} */
function openOverview() {
  location.hash = "";
}

/** @returns {Promise<void>} */
async function route() {
  rememberScroll();
  const hash = location.hash;
  const name = nameInHash(hash);
  const outcome = run.results.cases.find((candidate) => candidate.name === name);

  /** @type {Keys} */
  const keys = new Map();
  keys.set("j", () => openNeighbour(outcome, 1));
  keys.set("k", () => openNeighbour(outcome, -1));
  keys.set("Escape", openOverview);

  // Until the new page is there, no key may act on the old one.
  activeKeys = new Map();
  await loadDecisions(run);
  const page = outcome ? await casePage(run, outcome, keys) : overviewPage(run, keys);

  // The reader may have moved on while this page loaded.
  if (hash !== location.hash) {
    return;
  }
  activeKeys = keys;
  if (name && !outcome) {
    page.prepend(make("p", { className: "card bad" }, `This run has no case named ${name}.`));
  }
  replacePage(page, outcome ?? null);
}

/**
 * The overview comes back as it was left, with the row of the case that was open in view.
 * @param {HTMLElement} page
 * @param {Outcome | null} outcome
 * @returns {void}
 */
function replacePage(page, outcome) {
  const left = onPage;
  onPage = outcome;
  content.replaceChildren(page);
  scrollTo(0, outcome ? 0 : memory.overviewScroll);

  if (left && !outcome) {
    const row = [...page.querySelectorAll("a")].find((link) => link.hash === caseHash(left));
    row?.focus();
  }
}

/** @returns {void} */
function rememberScroll() {
  if (onPage === null) {
    memory.overviewScroll = scrollY;
  }
}

/**
 * The search box takes every key, and a slider takes the arrows.
 * @param {HTMLInputElement} input
 * @param {string} key
 * @returns {boolean}
 */
function takesKey(input, key) {
  return input.type === "search" || key.startsWith("Arrow");
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function handleKey(event) {
  const { target, key } = event;

  if (target instanceof HTMLInputElement && takesKey(target, key)) {
    if (key !== "Escape") {
      return;
    }
    target.blur();
  }

  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (isShortcut || target instanceof HTMLSelectElement) {
    return;
  }

  const action = activeKeys.get(key);
  if (action) {
    event.preventDefault();
    action();
  }
}

/** @returns {HTMLElement} */
function pageHeader() {
  const { adapter } = run.results;
  const header = make(
    "header",
    {},
    make("h1", {}, "rendercheck"),
    make("b", {}, run.tally),
    make("span", { className: "faint" }, `${adapter.name}: ${adapter.description}`),
  );
  if (adapter.fallback) {
    header.append(badge("fallback"));
  }
  if (run.review) {
    header.append(followRuns(run.review));
  }
  return header;
}

history.scrollRestoration = "manual";
addEventListener("scroll", rememberScroll);
addEventListener("keydown", handleKey);
addEventListener("hashchange", route);
document.body.append(pageHeader(), content);

// A link may lead straight to a case, where j and k need the overview's order.
applyFilter(run);
route();
