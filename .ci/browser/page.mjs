// What a user does on a page, and sees of it.

import path from "node:path";

const screenshots = process.argv[3] && path.resolve(process.argv[3]);

export async function takeScreenshot(page, name) {
  if (screenshots) {
    await page.screenshot({ path: path.join(screenshots, `${name}.png`) });
  }
}

/** Waits until the text can be seen. */
export async function waitForText(page, selector, text) {
  await page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();
}

/** As in a new tab, with nothing remembered. */
export async function open(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await page.locator("main").waitFor();
}

async function waitForCase(page, name) {
  await page.getByRole("heading", { name, exact: true }).waitFor();
  // The zoom appears once the viewer has drawn.
  await waitForText(page, "#zoom", "×");
}

export function rowOf(page, name) {
  return page.locator(`a.row[href="#${encodeURIComponent(name)}"]`);
}

export async function openCase(page, name) {
  await page.keyboard.press("Escape");
  await rowOf(page, name).click();
  await waitForCase(page, name);
}

/** By a link as people write it. */
export async function openLink(page, suite, name) {
  await open(page, `${suite.report()}#${name}`);
  await waitForCase(page, name);
}

export function panel(page, role) {
  return page.locator(`canvas[aria-label=${role}]`);
}

export async function readZoom(page) {
  return parseFloat(await page.textContent("#zoom"));
}

/**
 * Where an element shows a colour on the screen: its bounds in CSS pixels, and how many pixels. Null if nowhere.
 * `isColor` takes red, green and blue, and runs in the page.
 */
export async function whereSeen(element, isColor) {
  const png = (await element.screenshot()).toString("base64");
  return element.page().evaluate(
    async ([png, source]) => {
      const isColor = new Function(`return ${source}`)();
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      const bitmap = await createImageBitmap(new Blob([bytes]));
      const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      pen.drawImage(bitmap, 0, 0);
      const { data, width } = pen.getImageData(0, 0, bitmap.width, bitmap.height);

      const seen = { left: Infinity, top: Infinity, right: 0, bottom: 0, count: 0 };
      for (let pixel = 0; pixel < data.length / 4; pixel++) {
        if (isColor(...data.subarray(4 * pixel, 4 * pixel + 3))) {
          const [x, y] = [pixel % width, Math.floor(pixel / width)];
          seen.left = Math.min(seen.left, x);
          seen.top = Math.min(seen.top, y);
          seen.right = Math.max(seen.right, x + 1);
          seen.bottom = Math.max(seen.bottom, y + 1);
          seen.count++;
        }
      }
      return seen.count > 0 ? seen : null;
    },
    [png, String(isColor)],
  );
}
