// Whatever is on screen belongs to the moment that the player names.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";

import { openLink, panel, takeScreenshot, waitForText, whereSeen } from "./page.mjs";
import { FAILED, PASSED, Suite } from "./suite.mjs";

const isGreen = (red, green, blue) => red < 30 && green > 225 && blue < 30;
const isMagenta = (red, green, blue) => red > 225 && green < 30 && blue > 225;

/** A green square at `x`, which must stay left of the middle. */
function wanderer(x, keys, [width, height] = [64, 32]) {
  return `size = [${width}, ${height}]
golden = "off"
params.x = 0
${keys}
draw = [{ kind = "rect", rect = ["(${x}) * ${width / 64}", 0, ${width / 16}, ${height}], color = "lime" }]
expect = [{ kind = "fill", rect = [${width / 2}, 0, ${width / 2}, ${height}], color = "black" }]`;
}

async function openFailing(page, text) {
  const suite = new Suite({ a: text });
  suite.exits(FAILED, "run");
  await openLink(page, suite, "a");
  return suite;
}

/** After and the Reference both show the square at `x` of 64, and the marks and messages agree with the label. */
async function assertMoment(page, label, x) {
  const passes = x + 4 <= 32;
  await waitForText(page, "#still", new RegExp(`^${label} ${passes ? "pass" : "fail"}$`));
  await waitForText(page, "#failures", passes ? "No check fails" : "fill");
  assert.equal(await page.locator(".label", { hasText: "fill" }).count(), passes ? 0 : 1);

  for (const role of ["After", "Reference"]) {
    const { width } = await panel(page, role).boundingBox();
    const square = await whereSeen(panel(page, role), isGreen);
    const zoom = (square.right - square.left) / 4;
    const seenAt = 32 + (square.left - width / 2) / zoom;
    assert.ok(Math.abs(seenAt - x) < 1.5, `${role} of ${label} has its square at ${seenAt}`);
  }
}

/** The number of the cell that is marked. */
async function placeOnPlot(page) {
  const cells = await page.locator("#plot .cells").boundingBox();
  const marked = await page.locator("#plot [aria-current]").boundingBox();
  return Math.round((marked.x - cells.x) / (marked.width + 1));
}

export async function aSweepOpensOnItsFailure(page) {
  const suite = new Suite();
  suite.copyCases("gallery/atlas-bleed-tie.toml", "tie.toml");
  suite.exits(PASSED, "bless");
  suite.exits(FAILED, "run", "--bug");
  const [{ evidence }] = JSON.parse(suite.read("reports/results.json")).cases;

  await openLink(page, suite, "tie");
  await waitForText(page, "#still", `${evidence.moment} fail`);
  const opening = await whereSeen(panel(page, "After"), isMagenta);
  assert.ok(opening, "the bleed is there");
  await takeScreenshot(page, "sweep");

  // The slider's own picture for that place is the same one.
  await page.keyboard.press(".");
  await waitForText(page, "#failures", "back to");
  await page.keyboard.press(",");
  await waitForText(page, "#still", `${evidence.moment} fail`);
  assert.deepEqual(await whereSeen(panel(page, "After"), isMagenta), opening);
}

export async function aLargeSweepKeepsItsFailure(page) {
  await openFailing(page, wanderer("if(x == 13, 40, x)", "sweep.x = { from = 0, to = 23, step = 1 }", [1920, 1080]));
  await assertMoment(page, "x=13", 40);
  await waitForText(page, ".player", "of the 24 points");
  assert.equal(await placeOnPlot(page), 13);

  await page.locator("#plot i").first().click();
  await assertMoment(page, "x=0", 0);
  assert.equal(await placeOnPlot(page), 0);
}

export async function framesPlayOnFromAFailureAtTheFirst(page) {
  await openFailing(page, wanderer("40 - 10 * frame", "frames.count = 4"));
  await assertMoment(page, "frame 0", 40);
  await page.keyboard.press(".");
  await assertMoment(page, "frame 1", 30);
  await page.keyboard.press(".");
  await assertMoment(page, "frame 2", 20);
  await takeScreenshot(page, "frames");

  await page.keyboard.press("p");
  await waitForText(page, "#still", "frame 0");
}

export async function framesAndASweepShareThePlayer(page) {
  await openFailing(page, wanderer("x + 8 * frame", "frames.count = 3\nsweep.x = [0, 10, 24, 40]"));
  await assertMoment(page, "x=24, frame 1", 32);
  assert.equal(await placeOnPlot(page), 2);
  await takeScreenshot(page, "frames-and-sweep");

  await page.keyboard.press(",");
  await assertMoment(page, "x=24, frame 0", 24);
  await page.keyboard.press(",");
  await assertMoment(page, "x=10, frame 2", 26);
  assert.equal(await placeOnPlot(page), 1);

  await page.locator("#plot i").last().click();
  await assertMoment(page, "x=40, frame 0", 40);
}

export async function aCauseIsShownOnlyAtItsMoment(page) {
  const film = (x) => `size = [32, 16]
frames = { count = 3, golden = "all" }
draw = [{ kind = "rect", rect = ["if(frame == 1, ${x}, 4)", 4, 8, 8], color = "lime" }]`;
  const suite = new Suite({ a: film(4) });
  suite.exits(PASSED, "bless");
  suite.writeCases({ a: film(6) });
  suite.exits(FAILED, "run");

  await openLink(page, suite, "a");
  await waitForText(page, ".cause", "moved by (+2.00, 0.00) px");
  await page.keyboard.press(".");
  await waitForText(page, "#still", "frame 2 pass");
  assert.ok(await page.locator(".cause").isHidden());
  assert.equal(await page.locator(".label").count(), 0);
  const [before, after] = [await whereSeen(panel(page, "Before"), isGreen), await whereSeen(panel(page, "After"), isGreen)];
  assert.ok(Math.abs(before.left - after.left) <= 1, "Before is the golden of that frame");
}

export async function aFailureAtAnotherMomentIsOnlyPointedTo(page) {
  const text = wanderer("x + y", "params.y = 0\nsweep.x = [0, 40]").replace('golden = "off"', "");
  const suite = await openFailing(page, text);
  // The golden is missing too, which is nothing to look at.
  await assertMoment(page, "x=40", 40);

  suite.exits(PASSED, "bless", "--force");
  suite.writeCases({ a: text.replace("y = 0", "y = 2") });
  suite.exits(FAILED, "run");
  await openLink(page, suite, "a");
  await waitForText(page, "#still", "as written fail");
  assert.equal(await page.locator(".label", { hasText: "fill" }).count(), 0);
  await page.getByRole("button", { name: "go there" }).click();
  await assertMoment(page, "x=40", 42);
}

export async function aTargetStaysTheSubject(page) {
  await openFailing(
    page,
    `size = [8, 8]
golden = "off"
frames.count = 3
texture.t.size = [8, 8]
draw = [{ kind = "rect", rect = ["2 * frame", 0, 2, 8], color = "lime", target = "t" }]
expect = [{ kind = "fill", target = "t", rect = [2, 0, 2, 8], color = "black" }]`,
  );
  await waitForText(page, "#still", "frame 1 fail");
  await waitForText(page, ".label", "fill");
  await page.keyboard.press(".");
  await waitForText(page, "figcaption", /the target `t`.*frame 2/);
  assert.ok(await whereSeen(panel(page, "After"), isGreen));
}

export async function theDataOfAnEarlierReleaseOpens(page) {
  const suite = await openFailing(page, wanderer("20 * frame", "frames.count = 3"));
  const pixel = (...rgba) => ({ size: [1, 1], rgba: deflateSync(Buffer.from(rgba)).toString("base64") });
  const [green, magenta] = [pixel(0, 255, 0, 255), pixel(255, 0, 255, 255)];
  const stills = [
    { label: "frame 1", pass: true, picture: green },
    { label: "frame 2", pass: false, picture: magenta },
  ];
  const detail = JSON.stringify({ name: "a", panels: [null, magenta, green], stills, source: "", draws: [] });
  suite.write("reports/a/data.js", `document.dispatchEvent(new CustomEvent("rendercheck-data", { detail: ${detail} }));`);

  await openLink(page, suite, "a");
  await waitForText(page, "#still", "frame 2 fail");
  assert.ok(await whereSeen(panel(page, "After"), isMagenta));
  await page.keyboard.press(",");
  await waitForText(page, "#still", "frame 1 pass");
  assert.ok(await whereSeen(panel(page, "After"), isGreen));
  await waitForText(page, ".notice", "This moment has no Reference");
}
