// The pictures of one moment, and the ways of looking at them.

import assert from "node:assert/strict";

import { open, openCase, openLink, panel, readZoom, rowOf, takeScreenshot, waitForText, whereSeen } from "./page.mjs";
import { FAILED, MARKUP, PASSED, Suite, movedSquares } from "./suite.mjs";

/** The key of each mode, and what the caption then holds. */
const MODES = [
  { key: "1", caption: "After" },
  { key: "2", caption: "Before | After" },
  // The caption blinks with the picture.
  { key: "3", caption: "" },
  { key: "4", caption: "After over Before" },
  { key: "5", caption: "× 16" },
];

/** Longer than the page takes a wheel to be still scrolling it. */
const PAUSE_MILLISECONDS = 500;

export async function storedValues(page) {
  await openLink(page, movedSquares(["square"]), "square");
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

export async function modesLastFromCaseToCase(page) {
  await openLink(page, movedSquares(["a", "b"]), "a");
  for (const { key, caption } of MODES) {
    await page.keyboard.press(key);
    await waitForText(page, "figure:nth-child(2) figcaption", caption);
    await takeScreenshot(page, `mode-${key}`);
  }

  await page.keyboard.press("j");
  await page.getByRole("heading", { name: "b", exact: true }).waitFor();
  await waitForText(page, "figcaption", "|After − Before|");
}

/** Neighbouring columns, since a shrunken picture may keep one by luck. */
export async function aSeamShowsAtAnySize(page) {
  const columns = [1900, 1901, 1903];
  const seamAt = (x, red) => {
    return `size = [3840, 2160]\ndraw = [{ kind = "rect", rect = [${x}, 0, 1, 2160], color = [${red}, 0, 0] }]`;
  };
  const allWith = (red) => Object.fromEntries(columns.map((x) => [x, seamAt(x, red)]));
  const suite = new Suite(allWith(0));
  suite.exits(PASSED, "bless");
  suite.writeCases(allWith(3));
  suite.exits(FAILED, "run", "--no-diagnosis");

  await open(page, suite.report());
  await takeScreenshot(page, "thumbnails");
  for (const x of columns) {
    const line = await whereSeen(rowOf(page, x).locator("img"), (red, _, blue) => red > 200 && blue < 100);
    assert.ok(line.bottom - line.top >= 38, `the thumbnail of ${x}`);
  }

  for (const x of columns) {
    await openLink(page, suite, String(x));
    await page.keyboard.press("5");
    await page.keyboard.press("m");
    for (const key of ["0", "+", "-"]) {
      await page.keyboard.press(key);
      const line = await whereSeen(panel(page, "After"), (red, green) => red > 80 && green < 20);
      assert.ok(line.bottom - line.top > 250, `the difference of ${x}, after ${key}`);
    }
  }
  await takeScreenshot(page, "seam");
}

export async function nothingToCompareIsSaid(page) {
  const suite = new Suite({ new: 'size = [8, 8]\nclear = "teal"', alone: 'image = "../frame.ppm"' });
  suite.write("frame.ppm", "P3 1 1 255 0 128 128\n");
  suite.exits(FAILED, "run");

  const notices = { alone: "there is no Before and no Reference", new: "Nothing differs between After and Reference" };
  for (const [name, notice] of Object.entries(notices)) {
    await openLink(page, suite, name);
    assert.ok(await panel(page, "Before").isHidden(), "a panel with no picture is left out");
    await page.keyboard.press("5");
    await waitForText(page, ".notice", notice);
    assert.ok(await whereSeen(panel(page, "After"), (red, green) => red === 0 && green === 128));
  }
  await takeScreenshot(page, "nothing-to-compare");
}

export async function theFailureIsOnTheFirstScreen(page) {
  const passing = Array.from({ length: 30 }, () => '[[expect]]\nkind = "fill"\ncolor = "black"\n');
  const failing = '[[expect]]\nkind = "fill"\nname = "the sky"\ncolor = "blue"';
  const head = `description = "${"long ".repeat(300)}"\nsize = [8, 8]\nframes.count = 2\n`;
  const suite = new Suite({ many: head + passing.join("") + failing });
  suite.exits(FAILED, "run");
  await openLink(page, suite, "many");

  const { height } = page.viewportSize();
  for (const part of [page.getByText("fill the sky").first(), panel(page, "After"), page.locator(".player")]) {
    const box = await part.boundingBox();
    assert.ok(box.y + box.height <= height, `${part} ends at ${box.y + box.height}`);
  }
  await takeScreenshot(page, "first-screen");
}

async function turnWheel(page, travel) {
  await page.mouse.wheel(0, travel);
  await page.waitForTimeout(PAUSE_MILLISECONDS);
}

export async function theWheelZoomsInProportionAndLetsGo(page) {
  await openLink(page, movedSquares(["square"]), "square");
  await panel(page, "After").hover();
  const fitted = await readZoom(page);

  await turnWheel(page, -30);
  const slight = (await readZoom(page)) / fitted;
  await turnWheel(page, -90);
  const further = (await readZoom(page)) / fitted;
  assert.ok(slight > 1 && slight < 1.2, `a touch zooms by ${slight}`);
  assert.ok(Math.abs(further - slight ** 4) < 0.02, `four times the travel zooms by ${further}`);

  await turnWheel(page, 300);
  assert.equal(await readZoom(page), fitted);
  await turnWheel(page, 100);
  assert.ok((await page.evaluate(() => scrollY)) > 0, "the page scrolls on");
  await turnWheel(page, -100);
  assert.deepEqual([await page.evaluate(() => scrollY), await readZoom(page)], [0, fitted]);
}

export async function theSwipeLineCanBeDragged(page) {
  await openLink(page, movedSquares(["square"]), "square");
  await page.keyboard.press("2");
  await page.keyboard.press("m");
  const { x, y, width } = await panel(page, "After").boundingBox();

  await page.mouse.move(x + width / 2, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 200, y + 20, { steps: 4 });
  await page.mouse.up();
  const line = await whereSeen(panel(page, "After"), (red, green, blue) => red > 245 && green > 200 && blue < 90);
  assert.ok(Math.abs(line.left - 200) <= 2 && line.right - line.left <= 3, JSON.stringify(line));
}

export async function labelsDoNotCoverEachOther(page) {
  const checks = ["fill", "fill", "fill", "fill"].map((kind, place) => {
    return `[[expect]]\nkind = "${kind}"\nrect = [${60 - 3 * place}, 62, 4, 2]\ncolor = "red"\n`;
  });
  const suite = new Suite({ corner: `size = [64, 64]\ngolden = "off"\n${checks.join("")}` });
  suite.exits(FAILED, "run");
  await openLink(page, suite, "corner");
  await waitForText(page, "#failures", "and 1 more");

  const frame = await panel(page, "After").boundingBox();
  const boxes = await Promise.all((await page.locator(".label").all()).map((label) => label.boundingBox()));
  assert.equal(boxes.length, checks.length);
  const apart = (a, b) => a.x + a.width <= b.x || a.y + a.height <= b.y;
  for (const [place, box] of boxes.entries()) {
    assert.ok(box.x + box.width <= frame.x + frame.width + 1 && box.y + box.height <= frame.y + frame.height + 1);
    assert.ok(boxes.slice(0, place).every((other) => apart(box, other) || apart(other, box)));
  }
  await takeScreenshot(page, "labels");
}

export async function targets(page) {
  const suite = new Suite();
  suite.copyCases("passes", "");
  suite.exits(FAILED, "run", "--bug");
  await open(page, suite.report());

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
export async function exposure(page) {
  const suite = new Suite();
  suite.copyCases("passes", "");
  suite.exits(FAILED, "run", "cases/bloom.toml");
  await openLink(page, suite, "bloom");

  const scene = page.locator("#targets figure", { hasText: "scene" });
  const readRed = (canvas) => canvas.getContext("2d").getImageData(20, 16, 1, 1).data[0];
  assert.equal(await scene.locator("canvas").evaluate(readRed), 255);
  await scene.locator("input").fill("-4");
  assert.equal(await scene.locator("canvas").evaluate(readRed), 198);
  await takeScreenshot(page, "exposure");
}
