// browser.mjs RENDERCHECK [SCREENSHOTS]: drives the report in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [binary, screenshots] = process.argv.slice(2).map((argument) => path.resolve(argument));
const suite = fs.mkdtempSync(path.join(os.tmpdir(), "report #1 "));
const inSuite = (name) => path.join(suite, name);
const rendercheck = (...args) => spawnSync(binary, args, { cwd: suite, env: { ...process.env, GITHUB_ACTIONS: "" } }).status;
const MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>bold</b>";
const square = (x) => `description = '''${MARKUP}'''\nsize = [32, 16]\nclear = "#10203040"\ndraw = [{ kind = "rect", rect = [${x}, 4, 8, 8], color = [200, 100, 50] }]`;

for (const template of ["half-pixel-seam", "wrap-bleed", "layout-rounding", "bgra"]) rendercheck("init", "--template", template);
for (const name of ["square", "square #2"]) fs.writeFileSync(inSuite(`cases/${name}.toml`), square(4));
assert.equal(rendercheck("bless"), 0);
for (const name of ["square", "square #2"]) fs.writeFileSync(inSuite(`cases/${name}.toml`), square(5));
assert.equal(rendercheck("run", "--bug", "--timings", "-v"), 1);

const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
let server;
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()));
  const shoot = (name) => screenshots && page.screenshot({ path: path.join(screenshots, `${name}.png`), fullPage: true });
  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key); };
  const open = async (name) => {
    await press("Escape");
    await page.locator(`a.row[href="#${encodeURIComponent(name)}"]`).click();
    await shows("#zoom", "×");
  };
  const report = pathToFileURL(inSuite("reports/index.html")).href;

  await page.goto(report);
  await shows("h2", "2 cases: moved by (+1.00, 0.00) px");
  await shoot("overview");
  await open("square");
  assert.equal(await page.textContent("#description"), MARKUP);
  const zoom = parseFloat(await page.textContent("#zoom"));
  await press("+");
  assert.equal(parseFloat(await page.textContent("#zoom")), zoom * 2);
  // The cursor starts on the first wrong pixel. A canvas would have rounded its translucent values.
  assert.equal(await page.textContent("#readout"), "(4, 4)Before [200, 100, 50, 255]After [16, 32, 48, 64]Reference [16, 32, 48, 64]");
  await press("ArrowRight");
  await shows("#readout", "After [200, 100, 50, 255]");

  await open("wrap-bleed");
  await shows("#still", "frame 39");
  await press(",");
  await shows("#still", "frame 38 pass");
  await shoot("frames");
  await page.emulateMedia({ colorScheme: "dark" });
  await open("layout-rounding");
  await shows("summary", "1 of 9 points fail");
  await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
  await shoot("sweep");
  await open("half-pixel-seam");
  for (const [key, caption] of [["1", "After"], ["2", "Before | After"], ["3", ""], ["4", "After over Before"], ["5", "× 16"]]) {
    await press(key);
    await shows("figure:nth-child(2) figcaption", caption);
    await shoot(`mode-${key}`);
  }

  const results = JSON.parse(fs.readFileSync(inSuite("reports/results.json"), "utf8"));
  const many = Array.from({ length: 10_000 }, (_, number) => ({ ...results.cases[number % results.cases.length], name: `case ${number}`, evidence: undefined }));
  fs.mkdirSync(inSuite("shard"));
  fs.writeFileSync(inSuite("shard/results.json"), JSON.stringify({ ...results, cases: many, shard: { index: 1, count: 1 } }));
  assert.equal(rendercheck("merge", "shard", "--out", "large"), 1);
  await page.goto(pathToFileURL(inSuite("large/index.html")).href);
  assert.ok((await page.locator("a.row").count()) < 500, "a large run is listed a page at a time");
  await page.fill("input[type=search]", "9999");
  assert.equal(await page.locator("a.row").count(), 1);

  const serve = () => {
    server = spawn(binary, ["review", "--serve"], { cwd: suite });
    return new Promise((resolve) => server.stdout.once("data", (line) => resolve(String(line).match(/http:\S+/)[0])));
  };
  assert.equal(rendercheck("run"), 1);
  const address = await serve();
  assert.equal((await fetch(new URL("/wrong/", address))).status, 403);
  for (const headers of [{}, { Origin: "http://localhost:1" }]) assert.equal((await fetch(`${address}accept`, { method: "POST", headers, body: "{}" })).status, 403);
  await page.goto(address);
  await shoot("review");
  await open("square");
  const golden = fs.readFileSync(inSuite("golden/square.png"));
  await page.click("button.accept");
  await shows("#decision", "accepted");
  assert.notDeepEqual(fs.readFileSync(inSuite("golden/square.png")), golden);
  await open("square #2");
  fs.writeFileSync(inSuite("cases/square #2.toml"), square(6));
  await press("a");
  await shows("#decision", "refused: stale");
  assert.equal(rendercheck("run", "cases/square.toml"), 0);
  server.kill();

  const film = (x) => `frames = { count = 3, golden = [0, 2] }\n${square(x)}`;
  const names = ["film 1", "film 2"];
  for (const name of names) fs.writeFileSync(inSuite(`cases/${name}.toml`), film(4));
  assert.equal(rendercheck("bless", "--filter", "film"), 0);
  for (const name of names) fs.writeFileSync(inSuite(`cases/${name}.toml`), film(5));
  assert.equal(rendercheck("run", "--filter", "film"), 1);
  await page.goto(await serve());
  await open("film 1");
  await shows(".further figcaption", "film 1.png");
  await shoot("further-frames");
  await press("r");
  await shows("#decision", "rejected");
  await page.reload();
  await shows("#decision", "rejected");
  await press("Escape");
  await shoot("group");
  await page.click(".group button.accept");
  await shows("a.row em", "accepted");
  assert.deepEqual(names.map((name) => rendercheck("run", `cases/${name}.toml`)), [1, 0], "accepting a group leaves the rejected");

  assert.deepEqual(faults, []);
  assert.notEqual(await page.title(), "ran");
  console.log("the report works in a browser");
} finally {
  server?.kill();
  await browser.close();
  fs.rmSync(suite, { recursive: true });
}
