// Opens a page in headless Chromium once, and has its `draw` function answer each request.
// It talks to the browser over a pipe, so it needs no package.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const profile = mkdtempSync(join(tmpdir(), "browser-"));
const browser = spawn(
  process.env.CHROMIUM ?? "chromium",
  [
    "--headless",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
    // The sandbox cannot start in most containers. The page is our own.
    "--no-sandbox",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
  ],
  { stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"] },
);
const [, , , toBrowser, fromBrowser] = browser.stdio;

browser.on("exit", (code) => {
  rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  process.exit(code ?? 1);
});

let unread = "";
fromBrowser.setEncoding("utf8").on("data", (/** @type {string} */ chunk) => {
  const texts = (unread + chunk).split("\0");
  unread = texts.pop();
  for (const text of texts) {
    const message = JSON.parse(text);
    fromBrowser.emit(message.method ?? `reply ${message.id}`, message);
  }
});

let lastId = 0;

/**
 * One command of the DevTools protocol.
 * @param {string} method
 * @param {object} params
 * @param {string} [sessionId]
 * @returns {Promise<any>}
 */
async function send(method, params, sessionId) {
  lastId += 1;
  toBrowser.write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
  const [reply] = await once(fromBrowser, `reply ${lastId}`);
  if (reply.error) {
    throw new Error(reply.error.message);
  }
  return reply.result;
}

/**
 * @param {string} file
 * @returns {Promise<string>} The page's session.
 */
async function open(file) {
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  await send("Page.enable", {}, sessionId);
  const loaded = once(fromBrowser, "Page.loadEventFired");
  await send("Page.navigate", { url: pathToFileURL(file).href }, sessionId);
  await loaded;
  return sessionId;
}

/**
 * @param {{ id: number, output: string }} request
 * @param {string} page
 * @returns {Promise<{ id: number, error?: string }>}
 */
async function answer(request, page) {
  const expression = `draw(${JSON.stringify(request)})`;
  const drawn = await send("Runtime.evaluate", { expression, awaitPromise: true }, page);
  if (drawn.exceptionDetails) {
    return { id: request.id, error: drawn.result.description };
  }
  const [, base64] = drawn.result.value.split(",");
  writeFileSync(request.output, Buffer.from(base64, "base64"));
  return { id: request.id };
}

const page = await open(process.argv[2]);
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(JSON.parse(line), page)));
}
await send("Browser.close", {});
