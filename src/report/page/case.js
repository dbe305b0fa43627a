// The page of one case.

/** @param {string} name @returns {Promise<CaseData>} */
function loadData(name) {
  return new Promise((resolve, reject) => {
    const script = el("script", { src: fileUrl(`${name}/data.js`), onerror: reject, onload: () => script.remove() });
    const listener = (/** @type {Event} */ event) => {
      if (!(event instanceof CustomEvent) || event.detail.name !== name) return;
      document.removeEventListener("rendercheck-data", listener);
      resolve(event.detail);
    };
    document.addEventListener("rendercheck-data", listener);
    document.head.append(script);
  });
}

/** @param {CaseData["stills"]} stills @param {Viewer} viewer @param {Map<string, () => void>} keys @returns {HTMLElement} */
function player(stills, viewer, keys) {
  const last = stills.length - 1;
  const firstFailure = stills.findIndex((still) => !still.pass);
  const slider = el("input", { type: "range", min: "0", max: String(last), value: String(firstFailure < 0 ? last : firstFailure), ariaLabel: "Frame or sweep point" });
  const label = el("output", { id: "still" }, stills[slider.valueAsNumber].label);
  const go = async (/** @type {number} */ index) => {
    slider.valueAsNumber = (index + stills.length) % stills.length;
    const still = stills[slider.valueAsNumber];
    const picture = await unpack(still.picture);
    if (still !== stills[slider.valueAsNumber]) return;
    viewer.replaceAfter(picture, still.label);
    label.replaceChildren(`${still.label} `, badge(still.pass ? "pass" : "fail"));
  };
  let timer = 0;
  const toggle = () => {
    clearInterval(timer);
    timer = timer ? 0 : setInterval(() => (slider.isConnected ? go(slider.valueAsNumber + 1) : toggle()), 120);
    play.textContent = timer ? "pause" : "play";
  };
  const play = el("button", { onclick: toggle }, "play");
  const [back, forth] = [-1, 1].map((step) => () => go(slider.valueAsNumber + step));
  slider.oninput = () => go(slider.valueAsNumber);
  keys.set(",", back).set(".", forth).set("p", toggle);
  return el("div", { className: "toolbar player" }, el("button", { ariaLabel: "Step back", onclick: back }, "‹"), play, el("button", { ariaLabel: "Step forward", onclick: forth }, "›"), slider, label);
}

/** @param {Outcome} outcome @param {(rect: Rect | null | undefined) => Child} locate @returns {Child[]} */
function verdictCards(outcome, locate) {
  const findings = outcome.findings.map((finding) => el("div", { className: "card cause" }, el("h3", {}, finding.summary, " ", locate(finding.area)),
    ...[["Evidence", finding.evidence], ["Usually", finding.usually], ["To confirm", finding.experiment]].map(([label, text]) => text && el("p", {}, el("b", {}, `${label}: `), text))));
  const checks = outcome.checks.map((check) => [badge(check.pass ? "pass" : "fail"), `${check.kind} ${check.name ?? ""}`,
    el("div", {}, check.message, check.detail && el("pre", {}, check.detail)), check.location && `line ${check.location.line}`, locate(check.rect)]);
  const notes = [outcome.reason, ...(outcome.warnings ?? []), ...(outcome.evidence?.notes ?? [])].map((note) => note && el("p", { className: "card" }, note));
  return [outcome.error && problemCard(outcome.error), ...findings, ...notes, checks.length > 0 && section("Checks", true, table(["", "Kind", "Result", "Source", ""], checks))];
}

/** @param {Outcome} outcome @param {CaseData | null} data @param {(rect: Rect | null | undefined) => Child} locate @returns {Child[]} */
function detailPanels({ name, checks, evidence, sweep, memory, timings, log, file }, data, locate) {
  const matrix = (/** @type {number[]} */ numbers) => el("pre", {}, [0, 1, 2, 3].map((row) => [0, 4, 8, 12].map((column) => String(Number(numbers[column + row].toPrecision(4))).padStart(9)).join("")).join("\n"));
  const draws = (data?.draws ?? []).slice(0, 300).map((draw) => [`${draw.kind} ${draw.name ?? ""} (line ${draw.line})`, `${draw.vertices} in ${draw.primitives} ${draw.primitive}`,
    [draw.blend, draw.texture, draw.shader, draw.target && `into ${draw.target}`].filter(Boolean).join(", "),
    el("span", {}, draw.bounds ? `[${draw.bounds.join(", ")}] ` : "unknown", !draw.target && locate(draw.bounds)), matrix(draw.transform), matrix(draw.view_projection)]);
  const failing = new Set(checks.map((check) => check.location?.line));
  const lines = (data?.source ?? "").trimEnd().split("\n").slice(0, 3000).map((line, index) => el(failing.has(index + 1) ? "mark" : "span", {}, `${String(index + 1).padStart(4)}  ${line}\n`));
  const picture = (/** @type {string} */ leaf) => evidence?.files.includes(`${name}/${leaf}`) && el("img", { src: fileUrl(`${name}/${leaf}`), alt: leaf });
  const ranges = sweep?.ranges.map((range) => el("p", {}, `${range.name} fails at ${range.failing.map(([a, b]) => (a === b ? a : `${a} to ${b}`)).join(", ")}`)) ?? [];
  const usage = memory && { ...memory.labels, peak: memory.peak_bytes, "held at the end": memory.current_bytes, "pooled in the worker": memory.pool_bytes };
  return [
    sweep && section(`Sweep: ${sweep.failed} of ${sweep.points} points fail`, true, picture("sweep.png"), ...(sweep.failed ? [...ranges, el("pre", {}, sweep.reproduce)] : [])),
    picture("flip.png") && section("FLIP heat map", true, picture("flip.png")),
    evidence && evidence.changed_since_bless.length > 0 && section("Changed since the bless", true, el("pre", {}, evidence.changed_since_bless.join("\n"))),
    data && section(`Source: ${file}`, false, el("pre", {}, ...lines)),
    data && section(`Draws (${data.draws.length})`, false, table(["Draw", "Vertices", "State", "Bounds in pixels", "Transform", "View-projection"], draws)),
    section("Timings", false, timingTable(timings)),
    memory && usage && section(`Memory (draw calls: ${memory.draw_calls})`, memory.leaks.length > 0,
      table(["Label", "Bytes"], Object.entries(usage).map(([label, bytes]) => [label, bytes.toLocaleString("en")])), el("p", {}, `Leaks: ${memory.leaks.join(", ") || "none"}`)),
    section(`Log (${log?.length ?? 0})`, false, el("pre", {}, log?.join("\n") ?? "Nothing was logged; -v logs more.")),
    evidence && section("Files", false, ...evidence.files.filter((path) => !path.endsWith(".js")).map((path) => el("p", {}, el("a", { href: fileUrl(path) }, path)))),
  ];
}

/** @param {Run} run @param {Outcome} outcome @param {Map<string, () => void>} keys @returns {Promise<HTMLElement>} */
async function casePage(run, outcome, keys) {
  const { evidence } = outcome;
  const data = evidence ? await loadData(outcome.name).catch(() => null) : null;
  const pictures = await Promise.all((data?.panels ?? []).map((packed) => packed && unpack(packed)));
  /** @type {Mark[]} */
  const marks = [...outcome.findings.map((finding) => ({ rect: finding.area, label: finding.cause, color: "#ffd14d" })),
    ...outcome.checks.filter((check) => !check.pass).map((check) => ({ rect: check.rect, label: check.kind, color: "#ff7066" }))].flatMap(({ rect, ...rest }) => (rect ? [{ rect, ...rest }] : []));
  const viewer = data && evidence && new Viewer(pictures, [...evidence.panels], marks);
  const locate = (/** @type {Rect | null | undefined} */ rect) => viewer && rect && el("button", { onclick: () => viewer.show(rect) }, "show");
  const decision = el("span", { className: "decide" });
  const refresh = () => decision.replaceChildren(el("output", { id: "decision" }, run.decisions.get(outcome.name)), caseButtons(run, outcome, refresh) ?? "");
  refresh();
  const press = (/** @type {string} */ selector) => () => decision.querySelector(selector)?.dispatchEvent(new Event("click"));
  keys.set("a", press(".accept")).set("r", press(".reject"));
  if (viewer) {
    MODES.forEach((mode, index) => keys.set(String(index + 1), () => viewer.change({ mode })));
    for (const [key, dx, dy] of /** @type {const} */ ([["ArrowLeft", -1, 0], ["ArrowRight", 1, 0], ["ArrowUp", 0, -1], ["ArrowDown", 0, 1]])) keys.set(key, () => viewer.moveCursor(dx, dy));
    keys.set("+", () => viewer.zoomBy(2)).set("=", () => viewer.zoomBy(2)).set("-", () => viewer.zoomBy(0.5)).set("0", () => viewer.fit());
    keys.set("m", () => viewer.change({ marks: !viewer.state.marks }));
    keys.set("c", () => viewer.change({ channel: CHANNELS[(CHANNELS.indexOf(viewer.state.channel) + 1) % CHANNELS.length] }));
  }
  return el("main", {},
    el("div", { className: "heading" }, el("a", { href: "#" }, "‹ All cases"), el("h2", {}, outcome.name), badge(outcome.status), el("span", { className: "faint" }, `on ${outcome.adapter} ${evidence?.moment ?? ""}`),
      furtherFrames(outcome).length > 0 && el("b", {}, `${outcome.pending?.length} golden frames differ: see below`), decision),
    el("p", { id: "description" }, outcome.description), evidence && el("p", { className: "faint" }, evidence.verdict),
    evidence && !data && el("p", { className: "card bad" }, "This case's pictures are missing. Keep the whole reports folder together."),
    viewer?.element, viewer && data.stills.length > 0 && player(data.stills, viewer, keys),
    furtherFramesCard(outcome), ...verdictCards(outcome, locate), ...detailPanels(outcome, data, locate),
    el("footer", {}, "Keys: j k next and previous · Esc back · 1–5 mode · c channel · m marks · + − 0 zoom · arrows move the cursor · , . p step and play", run.review && " · a accept · r reject"));
}
