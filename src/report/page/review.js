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
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {string | undefined} Why the case cannot be accepted, in a review.
 */
function obstacleTo(run, outcome) {
  const obstacles = run.review?.obstacles ?? {};
  return Object.hasOwn(obstacles, outcome.name) ? obstacles[outcome.name] : undefined;
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {boolean}
 */
function isAcceptable(run, outcome) {
  return Boolean(outcome.pending) && !obstacleTo(run, outcome);
}

/**
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {string | undefined} Where the review stands with the case.
 */
function standing(run, outcome) {
  const obstacle = obstacleTo(run, outcome);
  return obstacle ? `cannot be accepted: ${obstacle}` : run.decisions.get(outcome.name);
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
 * @param {(done: number) => void} onProgress
 * @returns {Promise<void>}
 */
async function decide(run, choice, outcomes, onProgress) {
  /** @type {Map<string, string>} */
  const refusals = new Map();
  for (const [done, outcome] of outcomes.entries()) {
    onProgress(done);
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
 * @param {string} count It follows the verb on each button.
 * @param {() => void} onDecided
 * @returns {HTMLElement | null}
 */
function decisionButtons(run, outcomes, acceptance, count, onDecided) {
  if (!run.review || outcomes.length === 0) {
    return null;
  }
  const box = make("span", { className: "decide" });

  /**
   * The buttons make way for a count, so that nothing is sent twice.
   * @param {Choice} choice
   * @param {string} verb
   * @returns {Promise<void>}
   */
  async function send(choice, verb) {
    const bar = make("progress", { max: outcomes.length });
    const words = make("output");
    box.replaceChildren(bar, words);
    await decide(run, choice, outcomes, (done) => {
      bar.value = done;
      words.value = `${verb} ${done + 1} of ${outcomes.length}`;
    });
    onDecided();
  }

  box.append(
    make("button", { className: "accept", onclick: () => send(acceptance, "Accepting") }, `Accept${count}`),
    make("button", { className: "reject", onclick: () => send("reject", "Rejecting") }, `Reject${count}`),
  );
  return box;
}

/**
 * @param {Run} run
 * @param {Outcome[]} outcomes Those of one group.
 * @returns {HTMLElement | null}
 */
function groupProgress(run, outcomes) {
  const offered = outcomes.filter((outcome) => isAcceptable(run, outcome));
  if (!run.review || offered.length <= 1) {
    return null;
  }
  const decided = offered.filter((outcome) => isDecided(run, outcome));
  return make("span", { className: "faint" }, `${decided.length} of ${offered.length} decided`);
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
  // One that was refused would only be refused again.
  const undecided = listed.filter((outcome) => isAcceptable(run, outcome) && !run.decisions.has(outcome.name));
  const count = undecided.length > 1 ? ` these ${undecided.length}` : " this 1";
  const buttons = decisionButtons(run, undecided, "accept", count, onDecided);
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
  if (!isAcceptable(run, outcome) || decision === "accepted") {
    return null;
  }

  const acceptance = decision === "rejected" ? "accept-after-all" : "accept";
  return decisionButtons(run, [outcome], acceptance, "", onDecided);
}

/**
 * Fills `box` with the case's decision and its buttons, and again after each decision.
 * @param {HTMLElement} box
 * @param {Run} run
 * @param {Outcome} outcome
 * @returns {void}
 */
function showDecision(box, run, outcome) {
  const decision = make("output", { id: "decision" }, standing(run, outcome));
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
  // A case that fails otherwise too cannot be accepted.
  const frames = failedChecks(outcome).every((check) => check.kind === "golden") ? (outcome.pending ?? []) : [];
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

  const heading = make("h3", {}, "Accepting this case also makes goldens of these frames");
  const card = make("div", { className: "card further" }, heading);
  for (const frame of frames) {
    const caption = make("figcaption", {}, `${frame.golden}.png`);
    const image = make("img", { src: fileUrl(frame.triptych ?? frame.file), alt: frame.golden });
    card.append(make("figure", {}, caption, image));
  }
  return card;
}
