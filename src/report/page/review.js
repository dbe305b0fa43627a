// Accepting and rejecting. The server keeps the decisions; the page only shows them.

/**
 * @param {Run} run
 * @returns {Promise<void>}
 */
async function loadDecisions(run) {
  if (!run.review) {
    return;
  }

  const reply = await fetch("decisions").catch(() => null);
  if (reply?.ok) {
    const decisions = await reply.json();
    run.decisions = new Map(Object.entries(decisions));
  }
}

/**
 * A new golden mends no other kind of check.
 * @param {Outcome} outcome
 * @returns {boolean}
 */
function isAcceptable(outcome) {
  if (!outcome.pending) {
    return false;
  }
  return outcome.checks.every((check) => check.pass || check.kind === "golden");
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {boolean}
 */
function isDecided(run, outcome) {
  const decision = run.decisions.get(outcome.name);
  return decision === "accepted" || decision === "rejected";
}

/**
 * @param {Choice} choice
 * @param {Outcome} outcome
 * @returns {Promise<string | null>} Why it was refused, if it was.
 */
async function sendChoice(choice, outcome) {
  const action = choice === "reject" ? "reject" : "accept";
  const body = JSON.stringify({
    name: outcome.name,
    reconsider: choice === "accept-after-all",
    frames: outcome.pending?.map((pending) => pending.sidecar.pixels),
  });

  const reply = await fetch(action, { method: "POST", body }).catch(() => null);
  if (!reply) {
    return "the review server has stopped";
  }
  if (!reply.ok) {
    return reply.text();
  }
  return null;
}

/**
 * @param {Run} run
 * @param {Choice} choice
 * @param {Outcome[]} outcomes
 * @returns {Promise<void>}
 */
async function decide(run, choice, outcomes) {
  /** @type {Map<string, string>} */
  const refusals = new Map();
  for (const outcome of outcomes) {
    const refusal = await sendChoice(choice, outcome);
    if (refusal !== null) {
      refusals.set(outcome.name, refusal);
    }
  }

  await loadDecisions(run);
  for (const [name, refusal] of refusals) {
    if (!run.decisions.has(name)) {
      run.decisions.set(name, `refused: ${refusal}`);
    }
  }
}

/**
 * @param {Run} run
 * @param {Outcome[]} outcomes
 * @param {Choice} acceptance What the Accept button sends.
 * @param {() => void} onDecided
 * @returns {HTMLElement | null}
 */
function decisionButtons(run, outcomes, acceptance, onDecided) {
  if (!run.review || outcomes.length === 0) {
    return null;
  }
  const count = outcomes.length > 1 ? ` all ${outcomes.length}` : "";

  const accept = make("button", { className: "accept" }, `Accept${count}`);
  accept.onclick = () => decide(run, acceptance, outcomes).then(onDecided);

  const reject = make("button", { className: "reject" }, `Reject${count}`);
  reject.onclick = () => decide(run, "reject", outcomes).then(onDecided);

  return make("span", { className: "decide" }, accept, reject);
}

/**
 * The buttons for those of the listed cases that are still undecided.
 * @param {Run} run
 * @param {Outcome[]} listed
 * @param {boolean} unexplained Such changes are accepted one at a time, each on its own page.
 * @param {() => void} onDecided
 * @returns {HTMLElement | null}
 */
function groupButtons(run, listed, unexplained, onDecided) {
  const undecided = listed.filter((outcome) => isAcceptable(outcome) && !isDecided(run, outcome));
  const buttons = decisionButtons(run, undecided, "accept", onDecided);
  if (unexplained) {
    const advice = make("span", { className: "faint" }, "Open each to accept it");
    buttons?.querySelector(".accept")?.replaceWith(advice);
  }
  return buttons;
}

/**
 * The buttons on a case's own page, where a rejection can be taken back.
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {() => void} onDecided
 * @returns {HTMLElement | null}
 */
function caseButtons(run, outcome, onDecided) {
  const decision = run.decisions.get(outcome.name);
  if (!isAcceptable(outcome) || decision === "accepted") {
    return null;
  }

  const acceptance = decision === "rejected" ? "accept-after-all" : "accept";
  return decisionButtons(run, [outcome], acceptance, onDecided);
}

/**
 * Fills `box` with the case's decision and its buttons, and again after each decision.
 * @param {HTMLElement} box
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {void}
 */
function showDecision(box, run, outcome) {
  const decision = make("output", { id: "decision" }, run.decisions.get(outcome.name));
  const buttons = caseButtons(run, outcome, () => showDecision(box, run, outcome));
  box.replaceChildren(decision, buttons ?? "");
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @param {Keys} keys
 * @returns {HTMLElement}
 */
function decisionBox(run, outcome, keys) {
  const box = make("span", { className: "decide" });
  showDecision(box, run, outcome);

  // The keys press the buttons, so they do nothing where there is none.
  keys.set("a", () => box.querySelector(".accept")?.dispatchEvent(new Event("click")));
  keys.set("r", () => box.querySelector(".reject")?.dispatchEvent(new Event("click")));
  return box;
}

/**
 * The frames that accepting would make goldens, other than the one in the viewer.
 * @param {Outcome} outcome
 * @returns {Pending[]}
 */
function furtherFrames(outcome) {
  const inViewer = `${outcome.name}/after.png`;
  const frames = outcome.pending ?? [];
  return frames.filter((frame) => frame.file !== inViewer);
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement | null}
 */
function furtherFramesCard(outcome) {
  const frames = furtherFrames(outcome);
  if (frames.length === 0) {
    return null;
  }

  const heading = make("h3", {}, "Accepting this case also replaces these goldens");
  const card = make("div", { className: "card further" }, heading);
  for (const frame of frames) {
    const caption = make("figcaption", {}, `${frame.golden}.png`);
    const image = make("img", { src: fileUrl(frame.triptych ?? frame.file), alt: frame.golden });
    card.append(make("figure", {}, caption, image));
  }
  return card;
}
