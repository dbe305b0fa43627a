// browser.mjs RENDERCHECK [SCREENSHOTS]: drives the report in a headless browser.
// That is Chromium, or the Firefox whose path is in FIREFOX. ONLY picks the checks whose names hold it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { chromium, firefox } from "playwright-core";

import * as moments from "./browser/moments.mjs";
import * as overview from "./browser/overview.mjs";
import * as review from "./browser/review.mjs";
import { cleanUp } from "./browser/suite.mjs";
import * as viewer from "./browser/viewer.mjs";

/** The page may ask for nothing but its own files and the review server. */
const LOCAL_URL = /^(about:blank|file:|data:|http:\/\/127\.0\.0\.1:)/;

/** The commonest small laptop. */
const SCREEN = { width: 1366, height: 768 };

function chromiumPath() {
  if (process.env.CHROMIUM !== undefined) {
    return process.env.CHROMIUM;
  }
  return execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
}

/** package.json holds Playwright at 1.64, since later ones need more than Firefox ESR 153 has. */
function launch() {
  if (process.env.FIREFOX) {
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  }
  return chromium.launch({ executablePath: chromiumPath(), args: ["--disable-gpu", "--disable-quic"] });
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

async function runCheck(browser, check, colorScheme) {
  const page = await browser.newPage({ viewport: SCREEN, colorScheme });
  try {
    const faults = watchForFaults(page);
    await check(page);
    assert.deepEqual(faults, []);
    assert.notEqual(await page.title(), "ran");
  } finally {
    await page.close();
  }
}

const browser = await launch();
try {
  const checks = Object.entries({ ...overview, ...viewer, ...moments, ...review });
  const chosen = checks.filter(([name]) => name.includes(process.env.ONLY ?? ""));
  assert.ok(chosen.length > 0, "no check has that name");

  for (const [place, [name, check]] of chosen.entries()) {
    try {
      await runCheck(browser, check, place % 2 === 0 ? "light" : "dark");
      console.log(`ok ${name}`);
    } catch (error) {
      console.log(`FAILED ${name}`, error);
      process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
  cleanUp();
}
