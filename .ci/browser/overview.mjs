// Finding one's way among the cases.

import assert from "node:assert/strict";

import { open, openLink, rowOf, takeScreenshot, waitForText } from "./page.mjs";
import { FAILED, PASSED, Suite, movedSquares, squareCase } from "./suite.mjs";

/** A run of this many cases must list fewer than MOST_ROWS at first. */
const LARGE_RUN_CASES = 10_000;
const MOST_ROWS = 500;

export async function filters(page) {
  const suite = movedSquares(["ui/menu", "square #2", "sound"]);
  suite.writeCases({ sound: squareCase(4) });
  suite.exits(FAILED, "run");
  await open(page, suite.report());
  await waitForText(page, "h2", "2 cases: moved by (+1.00, 0.00) px");
  await takeScreenshot(page, "overview");
  const listed = () => page.locator("a.row b").allTextContents();

  await page.getByRole("button", { name: "fail 2" }).click();
  assert.deepEqual(await listed(), ["square #2", "ui/menu"]);

  await page.keyboard.press("/");
  await page.keyboard.type("menu");
  assert.deepEqual(await listed(), ["ui/menu"]);
  await page.keyboard.press("Escape");
  assert.equal(await page.inputValue("input[type=search]"), "");
  assert.deepEqual(await listed(), ["square #2", "ui/menu", "sound"]);
}

export async function linksWithAPlainSlash(page) {
  const suite = movedSquares(["ui/menu", "100%"]);
  await openLink(page, suite, "ui/menu");
  await openLink(page, suite, "100%");
  await open(page, `${suite.report()}#ui/gone`);
  await waitForText(page, ".card", "no case named ui/gone");
}

export async function goingBackKeepsThePlace(page) {
  const names = Array.from({ length: 80 }, (_, number) => `case ${number + 10}`);
  await open(page, movedSquares(names).report());
  await page.getByRole("button", { name: "Show more of the other 30" }).click();
  const row = rowOf(page, "case 75");
  await row.scrollIntoViewIfNeeded();
  const { y } = await row.boundingBox();

  for (const goBack of [() => page.keyboard.press("Escape"), () => page.evaluate(() => history.back())]) {
    await row.click();
    await waitForText(page, "#zoom", "×");
    await goBack();
    assert.equal((await row.boundingBox()).y, y);
  }
}

export async function aCutListSaysSo(page) {
  const draws = '[[draw]]\nkind = "rect"\nrect = [0, 0, 1, "1 + x % 2"]\n'.repeat(1001);
  const head = 'size = [1, 2]\ngolden = "off"\nparams.x = 0\nsweep.x = { from = 0, to = 69, step = 1 }\n';
  const suite = new Suite({ long: `${head}${draws}[[expect]]\nkind = "fill"\nrect = [0, 1, 1, 1]\ncolor = "black"` });
  suite.exits(FAILED, "run", "--no-diagnosis");
  await openLink(page, suite, "long");

  await waitForText(page, "p", "and in 3 more stretches");
  await page.getByText("Draws (1001)").click();
  await waitForText(page, "p", "Only the first 300 of 1001 draws");
  await page.getByText("Source: ").click();
  await waitForText(page, "p", "Only the first 3000 of 3011 lines");
}

export async function aLargeRun(page) {
  const suite = new Suite({ sound: squareCase(4) });
  suite.exits(PASSED, "bless");
  suite.writeCases({ new: squareCase(4) });
  suite.exits(FAILED, "run");
  const results = JSON.parse(suite.read("reports/results.json"));

  const cases = [];
  for (let number = 0; number < LARGE_RUN_CASES; number++) {
    const model = results.cases[number % results.cases.length];
    cases.push({ ...model, name: `case ${number}`, evidence: undefined });
  }

  suite.write("shard/results.json", JSON.stringify({ ...results, cases, shard: { index: 1, count: 1 } }));
  suite.exits(FAILED, "merge", "shard", "--out", "large");
  await open(page, suite.report("large"));

  const rows = page.locator("a.row");
  assert.ok((await rows.count()) < MOST_ROWS, "a large run is listed a page at a time");

  await page.fill("input[type=search]", "9999");
  assert.equal(await rows.count(), 1);
}
