// browser.mjs RENDERCHECK [SCREENSHOTS]: drives the report in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

// Exit codes of rendercheck.
const PASSED = 0;
const FAILED = 1;

const FORBIDDEN = 403;

/** A description that changes the title, if the page ever takes it for markup. */
const MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>";

/** The page may ask for nothing but its own files and the review server. */
const LOCAL_URL = /^(file:|data:|http:\/\/127\.0\.0\.1:)/;

const TEMPLATES = ["half-pixel-seam", "wrap-bleed", "layout-rounding", "bgra"];

/** A run of this many cases must list fewer than MOST_ROWS at first. */
const LARGE_RUN_CASES = 10_000;
const MOST_ROWS = 500;

/** The key of each mode, and what the caption then holds. */
const MODES = [
  { key: "1", caption: "After" },
  { key: "2", caption: "Before | After" },
  // The caption blinks with the picture.
  { key: "3", caption: "" },
  { key: "4", caption: "After over Before" },
  { key: "5", caption: "× 16" },
];

const [binary, screenshots] = process.argv.slice(2).map((argument) => path.resolve(argument));

// The space and the # must survive in every URL.
const suite = fs.mkdtempSync(path.join(os.tmpdir(), "report #1 "));

/** The review server that was started last. */
let server;

// The suite

function inSuite(name) {
  return path.join(suite, name);
}

/** Gives the exit code. */
function rendercheck(...args) {
  const env = { ...process.env, GITHUB_ACTIONS: "" };
  return spawnSync(binary, args, { cwd: suite, env }).status;
}

function squareCase(x) {
  const lines = [
    `description = '''${MARKUP}'''`,
    "size = [32, 16]",
    'clear = "#10203040"',
    `draw = [{ kind = "rect", rect = [${x}, 4, 8, 8], color = [200, 100, 50] }]`,
  ];
  return lines.join("\n");
}

/** A square with two golden frames. */
function filmCase(x) {
  return `frames = { count = 3, golden = [0, 2] }\n${squareCase(x)}`;
}

function writeCases(names, text) {
  for (const name of names) {
    fs.writeFileSync(inSuite(`cases/${name}.toml`), text);
  }
}

function runFailingSuite() {
  for (const template of TEMPLATES) {
    rendercheck("init", "--template", template);
  }

  const squares = ["square", "square #2"];
  writeCases(squares, squareCase(4));
  assert.equal(rendercheck("bless"), PASSED);

  writeCases(squares, squareCase(5));
  assert.equal(rendercheck("run", "--bug", "--timings", "-v"), FAILED);
}

/** Repeats the last run's cases, and merges them into a report in `folder`. */
function writeLargeReport(folder) {
  const results = JSON.parse(fs.readFileSync(inSuite("reports/results.json"), "utf8"));

  const cases = [];
  for (let number = 0; number < LARGE_RUN_CASES; number++) {
    const model = results.cases[number % results.cases.length];
    cases.push({ ...model, name: `case ${number}`, evidence: undefined });
  }

  const shard = { ...results, cases, shard: { index: 1, count: 1 } };
  fs.mkdirSync(inSuite("shard"));
  fs.writeFileSync(inSuite("shard/results.json"), JSON.stringify(shard));
  assert.equal(rendercheck("merge", "shard", "--out", folder), FAILED);
}

/** Gives the address that the server prints. */
async function startServer() {
  server = spawn(binary, ["review", "--serve"], { cwd: suite });
  const [line] = await once(server.stdout, "data");
  const [address] = String(line).match(/http:\S+/);
  return address;
}

// The browser

function chromiumPath() {
  if (process.env.CHROMIUM !== undefined) {
    return process.env.CHROMIUM;
  }
  return execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
}

/** Gives a list that grows with each error in the page, and each request that is not local. */
function watchForFaults(page) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => {
    if (!LOCAL_URL.test(request.url())) {
      faults.push(request.url());
    }
  });
  return faults;
}

async function takeScreenshot(page, name) {
  if (screenshots) {
    await page.screenshot({ path: path.join(screenshots, `${name}.png`), fullPage: true });
  }
}

async function waitForText(page, selector, text) {
  await page.locator(selector, { hasText: text }).first().waitFor();
}

async function openReport(page, folder) {
  await page.goto(pathToFileURL(inSuite(`${folder}/index.html`)).href);
}

async function openCase(page, name) {
  await page.keyboard.press("Escape");
  await page.locator(`a.row[href="#${encodeURIComponent(name)}"]`).click();
  // The zoom appears once the viewer has drawn.
  await waitForText(page, "#zoom", "×");
}

async function readZoom(page) {
  return parseFloat(await page.textContent("#zoom"));
}

// The checks

async function checkOverview(page) {
  await openReport(page, "reports");
  await waitForText(page, "h2", "2 cases: moved by (+1.00, 0.00) px");
  await takeScreenshot(page, "overview");
}

async function checkViewer(page) {
  await openCase(page, "square");
  assert.equal(await page.textContent("#description"), MARKUP);

  const zoom = await readZoom(page);
  await page.keyboard.press("+");
  assert.equal(await readZoom(page), zoom * 2);

  // The cursor starts on the first wrong pixel. A canvas would have rounded its translucent values.
  const readout = [
    "(4, 4)",
    "Before [200, 100, 50, 255]",
    "After [16, 32, 48, 64]",
    "Reference [16, 32, 48, 64]",
  ];
  assert.equal(await page.textContent("#readout"), readout.join(""));

  await page.keyboard.press("ArrowRight");
  await waitForText(page, "#readout", "After [200, 100, 50, 255]");
}

async function checkPlayer(page) {
  await openCase(page, "wrap-bleed");
  await waitForText(page, "#still", "frame 39");

  await page.keyboard.press(",");
  await waitForText(page, "#still", "frame 38 pass");
  await takeScreenshot(page, "frames");
}

async function checkSweep(page) {
  await openCase(page, "layout-rounding");
  await waitForText(page, "summary", "1 of 9 points fail");

  await page.$$eval("details", (sections) => {
    for (const section of sections) {
      section.open = true;
    }
  });
  await takeScreenshot(page, "sweep");
}

async function checkModes(page) {
  await openCase(page, "half-pixel-seam");
  for (const { key, caption } of MODES) {
    await page.keyboard.press(key);
    await waitForText(page, "figure:nth-child(2) figcaption", caption);
    await takeScreenshot(page, `mode-${key}`);
  }
}

async function checkTargets(page) {
  const shipped = new URL("../cases/passes", import.meta.url);
  fs.cpSync(shipped, inSuite("passes/cases"), { recursive: true });
  fs.writeFileSync(inSuite("passes/rendercheck.toml"), "");
  assert.equal(rendercheck("run", "--bug", "passes/cases"), FAILED);
  await openReport(page, "passes/reports");

  await openCase(page, "shadow-map");
  await waitForText(page, "#targets output", "from 0.25 to 1");
  await takeScreenshot(page, "depth");

  await openCase(page, "bloom");
  const glow = page.locator("#targets figure", { hasText: "glow" });
  await glow.locator("canvas").hover({ position: { x: 2, y: 2 } });
  await waitForText(page, "#targets output", "(0, 0): 0, 0, 0, 1");

  await openCase(page, "deferred");
  await takeScreenshot(page, "targets");
}

/** The lamp is [9, 5, 1], and a sixteenth of its red is 198 in sRGB. */
async function checkExposure(page) {
  assert.equal(rendercheck("run", "passes/cases/bloom.toml"), FAILED, "it has no golden");
  await openReport(page, "passes/reports");
  await openCase(page, "bloom");

  const scene = page.locator("#targets figure", { hasText: "scene" });
  const readRed = (canvas) => canvas.getContext("2d").getImageData(20, 16, 1, 1).data[0];
  assert.equal(await scene.locator("canvas").evaluate(readRed), 255);
  await scene.locator("input").fill("-4");
  assert.equal(await scene.locator("canvas").evaluate(readRed), 198);
  await takeScreenshot(page, "exposure");
}

async function checkLargeRun(page) {
  writeLargeReport("large");
  await openReport(page, "large");

  const rows = page.locator("a.row");
  assert.ok((await rows.count()) < MOST_ROWS, "a large run is listed a page at a time");

  await page.fill("input[type=search]", "9999");
  assert.equal(await rows.count(), 1);
}

async function checkStrangersAreRefused(address) {
  const wrongPath = await fetch(new URL("/wrong/", address));
  assert.equal(wrongPath.status, FORBIDDEN);

  for (const headers of [{}, { Origin: "http://localhost:1" }]) {
    const reply = await fetch(`${address}accept`, { method: "POST", headers, body: "{}" });
    assert.equal(reply.status, FORBIDDEN);
  }
}

async function checkReview(page) {
  assert.equal(rendercheck("run"), FAILED);
  const address = await startServer();
  await checkStrangersAreRefused(address);
  await page.goto(address);
  await takeScreenshot(page, "review");

  await openCase(page, "square");
  const oldGolden = fs.readFileSync(inSuite("golden/square.png"));
  await page.click("button.accept");
  await waitForText(page, "#decision", "accepted");
  assert.notDeepEqual(fs.readFileSync(inSuite("golden/square.png")), oldGolden);

  // This case changes after the run, so the frame on show is not the one that it draws.
  await openCase(page, "square #2");
  writeCases(["square #2"], squareCase(6));
  await page.keyboard.press("a");
  await waitForText(page, "#decision", "refused: stale");

  assert.equal(rendercheck("run", "cases/square.toml"), PASSED);
  server.kill();
}

async function checkGroupReview(page) {
  const films = ["film 1", "film 2"];
  writeCases(films, filmCase(4));
  assert.equal(rendercheck("bless", "--filter", "film"), PASSED);
  writeCases(films, filmCase(5));
  assert.equal(rendercheck("run", "--filter", "film"), FAILED);

  await page.goto(await startServer());
  await openCase(page, "film 1");
  await waitForText(page, ".further figcaption", "film 1.png");
  await takeScreenshot(page, "further-frames");

  await page.keyboard.press("r");
  await waitForText(page, "#decision", "rejected");
  await page.reload();
  await waitForText(page, "#decision", "rejected");

  await page.keyboard.press("Escape");
  await takeScreenshot(page, "group");
  await page.click(".group button.accept");
  await waitForText(page, "a.row em", "accepted");

  const codes = films.map((name) => rendercheck("run", `cases/${name}.toml`));
  assert.deepEqual(codes, [FAILED, PASSED], "accepting a group leaves the rejected");
}

runFailingSuite();
const browser = await chromium.launch({
  executablePath: chromiumPath(),
  args: ["--disable-gpu", "--disable-quic"],
});

try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  const faults = watchForFaults(page);

  await checkOverview(page);
  await checkViewer(page);
  await checkPlayer(page);

  await page.emulateMedia({ colorScheme: "dark" });
  await checkSweep(page);
  await checkModes(page);
  await checkTargets(page);
  await checkExposure(page);
  await checkLargeRun(page);
  await checkReview(page);
  await checkGroupReview(page);

  assert.deepEqual(faults, []);
  assert.notEqual(await page.title(), "ran");
  console.log("the report works in a browser");
} finally {
  server?.kill();
  await browser.close();
  fs.rmSync(suite, { recursive: true });
}
