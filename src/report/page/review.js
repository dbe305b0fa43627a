// Accepting and rejecting. The server keeps the decisions; the page only shows them.

/** @param {Run} run @returns {Promise<void>} */
async function loadDecisions(run) {
  if (!run.review) return;
  const reply = await fetch("decisions").catch(() => null);
  if (reply?.ok) run.decisions = new Map(Object.entries(await reply.json()));
}

/** @param {Outcome} outcome @returns {boolean} */
function isAcceptable(outcome) {
  return Boolean(outcome.pending) && outcome.checks.every((check) => check.pass || check.kind === "golden");
}

/** @param {Run} run @param {"accept" | "reject"} action @param {Outcome[]} outcomes @param {boolean} reconsider @returns {Promise<void>} */
async function decide(run, action, outcomes, reconsider) {
  /** @type {Map<string, string>} */
  const refusals = new Map();
  for (const { name, pending } of outcomes) {
    const body = JSON.stringify({ name, reconsider, frames: pending?.map((change) => change.sidecar.pixels) });
    const reply = await fetch(action, { method: "POST", body }).catch(() => null);
    if (!reply?.ok) refusals.set(name, reply ? await reply.text() : "the review server has stopped");
  }
  await loadDecisions(run);
  for (const [name, why] of refusals) {
    if (!run.decisions.has(name)) run.decisions.set(name, `refused: ${why}`);
  }
}

/** @param {Run} run @param {Outcome[]} open @param {boolean} reconsider @param {() => void} done @returns {HTMLElement | null} */
function decisionButtons(run, open, reconsider, done) {
  if (!run.review || open.length === 0) return null;
  const count = open.length > 1 ? ` all ${open.length}` : "";
  return el("span", { className: "decide" },
    el("button", { className: "accept", onclick: () => decide(run, "accept", open, reconsider).then(done) }, `Accept${count}`),
    el("button", { className: "reject", onclick: () => decide(run, "reject", open, false).then(done) }, `Reject${count}`));
}

/** For the listed cases that are still undecided. @param {Run} run @param {Outcome[]} listed @param {() => void} done @returns {HTMLElement | null} */
function groupButtons(run, listed, done) {
  const isDecided = (/** @type {Outcome} */ outcome) => ["accepted", "rejected"].includes(run.decisions.get(outcome.name) ?? "");
  return decisionButtons(run, listed.filter((outcome) => isAcceptable(outcome) && !isDecided(outcome)), false, done);
}

/** Here a rejection can be taken back. @param {Run} run @param {Outcome} outcome @param {() => void} done @returns {HTMLElement | null} */
function caseButtons(run, outcome, done) {
  const decision = run.decisions.get(outcome.name);
  const isOpen = isAcceptable(outcome) && decision !== "accepted";
  return decisionButtons(run, isOpen ? [outcome] : [], decision === "rejected", done);
}

/** The frames that accepting would make goldens, other than the one in the viewer. @param {Outcome} outcome @returns {Pending[]} */
function furtherFrames(outcome) {
  return (outcome.pending ?? []).filter((pending) => pending.file !== `${outcome.name}/after.png`);
}

/** @param {Outcome} outcome @returns {Child} */
function furtherFramesCard(outcome) {
  const figures = furtherFrames(outcome).map(({ golden, file, triptych }) =>
    el("figure", {}, el("figcaption", {}, `${golden}.png`), el("img", { src: fileUrl(triptych ?? file), alt: golden })));
  return figures.length > 0 && el("div", { className: "card further" }, el("h3", {}, "Accepting this case also replaces these goldens"), ...figures);
}
