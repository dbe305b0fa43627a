// The report as `review --serve` offers it.

import assert from "node:assert/strict";

import { open, openCase, rowOf, takeScreenshot, waitForText } from "./page.mjs";
import { FAILED, PASSED, movedSquares, squareCase } from "./suite.mjs";

const FORBIDDEN = 403;

/** A square with two golden frames. */
function filmCase(x) {
  return `frames = { count = 3, golden = [0, 2] }\n${squareCase(x)}`;
}

export async function strangersAreRefused() {
  const address = await movedSquares(["square"]).serve();
  const wrongPath = await fetch(new URL("/wrong/", address));
  assert.equal(wrongPath.status, FORBIDDEN);

  for (const headers of [{}, { Origin: "http://localhost:1" }]) {
    const reply = await fetch(`${address}accept`, { method: "POST", headers, body: "{}" });
    assert.equal(reply.status, FORBIDDEN);
  }
}

export async function accepting(page) {
  const suite = movedSquares(["square", "square #2"]);
  await open(page, await suite.serve());
  await takeScreenshot(page, "review");

  await openCase(page, "square");
  const oldGolden = suite.read("golden/square.png");
  await page.click("button.accept");
  await waitForText(page, "#decision", "accepted");
  assert.notDeepEqual(suite.read("golden/square.png"), oldGolden);

  // This case changes after the run, so the frame on show is not the one that it draws.
  await openCase(page, "square #2");
  suite.writeCases({ "square #2": squareCase(6) });
  await page.keyboard.press("a");
  await waitForText(page, "#decision", "refused: stale");

  suite.exits(PASSED, "run", "cases/square.toml");
}

export async function aGroupLeavesTheRejected(page) {
  const suite = movedSquares(["film 1", "film 2"], filmCase);
  await open(page, await suite.serve());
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

  suite.exits(FAILED, "run", "cases/film 1.toml");
  suite.exits(PASSED, "run", "cases/film 2.toml");
}

export async function aLargeGroupShowsItsProgress(page) {
  const suite = movedSquares(Array.from({ length: 60 }, (_, number) => `case ${number}`));
  await open(page, await suite.serve());
  await waitForText(page, ".heading", "0 of 60 decided");

  // The fourth request is held back, as a slow disk would hold it.
  await page.evaluate(() => {
    const send = fetch;
    const gate = new Promise((resolve) => (window.release = resolve));
    let sent = 0;
    window.fetch = (url, options) => (url === "accept" && ++sent === 4 ? gate : Promise.resolve()).then(() => send(url, options));
  });
  await page.getByRole("button", { name: "Accept these 50" }).click();
  await waitForText(page, ".decide", "Accepting 4 of 50");
  await takeScreenshot(page, "progress");
  await page.evaluate(() => window.release());
  await waitForText(page, ".heading", "50 of 60 decided");
  await page.getByRole("button", { name: "Accept these 10" }).click();
  await waitForText(page, ".heading", "60 of 60 decided");
  suite.exits(PASSED, "run");
}

export async function aNewRunIsFollowed(page) {
  const suite = movedSquares(["kept", "square"]);
  await open(page, await suite.serve());
  await openCase(page, "kept");
  await page.keyboard.press("r");
  await waitForText(page, "#decision", "rejected");
  await openCase(page, "square");
  await page.keyboard.press("5");

  suite.writeCases({ square: squareCase(7) });
  suite.exits(FAILED, "run");
  await waitForText(page, "#failures", "moved by (+3.00, 0.00) px");
  await waitForText(page, "#banner", "a new run");
  await waitForText(page, "figcaption", "|After − Before|");
  await takeScreenshot(page, "new-run");

  await page.keyboard.press("a");
  await waitForText(page, "#decision", "accepted");
  await page.keyboard.press("Escape");
  await rowOf(page, "kept").getByText("rejected").waitFor();
  suite.exits(PASSED, "run", "cases/square.toml");
}

export async function anObstacleIsNamed(page) {
  const suite = movedSquares(["square"]);
  suite.writeCases({ square: `${squareCase(5)}\nexpect = [{ kind = "fill", color = "red" }]` });
  suite.exits(FAILED, "run");
  await open(page, await suite.serve());
  await waitForText(page, "a.row", "cannot be accepted: a check other than its golden fails");

  await openCase(page, "square");
  await waitForText(page, "#decision", "cannot be accepted: a check other than its golden fails");
  assert.equal(await page.locator("button.accept").count(), 0);
  await takeScreenshot(page, "obstacle");
}
