// Tests the grids of the history page in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { findProgram, launchChromium, temporaryDirectory } from "./support.js";

const RUN_COUNT = 60;
const PAGE_WIDTH = 720;

/** Writes a history in which one score drops, and returns the URL of its page. */
function createHistoryPage() {
  const runDirectory = join(temporaryDirectory.path, "runs");
  mkdirSync(runDirectory);
  for (let runNumber = 1; runNumber <= RUN_COUNT; runNumber++) {
    const record = { case: "refund", passed: true, score: runNumber < 50 ? 0.9 : 0.5 };
    writeFileSync(join(runDirectory, `${runNumber}.jsonl`), JSON.stringify(record));
  }
  const pagePath = join(temporaryDirectory.path, "history.html");
  const args = ["history", runDirectory, "--tail", String(RUN_COUNT), "--output", pagePath];
  execFileSync(findProgram("EVALCMP", "evalcmp"), args, { stdio: "pipe" });
  return pathToFileURL(pagePath).href;
}

const url = createHistoryPage();
const browser = await launchChromium();
after(() => browser.close());

for (const media of /** @type {const} */ (["screen", "print"])) {
  test(`each grid shows the check names and the newest run on ${media}, without JavaScript`, async () => {
    await using context = await browser.newContext({
      javaScriptEnabled: false,
      viewport: { width: PAGE_WIDTH, height: 800 },
    });
    const page = await context.newPage();
    await page.emulateMedia({ media });
    await page.goto(url);
    const cells = await page.locator(".grid td:is(:first-child, :last-child)").all();
    assert.equal(cells.length, 4);
    for (const cell of cells) {
      const box = await cell.boundingBox();
      assert.ok(box);
      assert.ok(box.x >= 0, `the left edge is at ${box.x}`);
      assert.ok(box.x + box.width <= PAGE_WIDTH, `the right edge is at ${box.x + box.width}`);
    }
  });
}
