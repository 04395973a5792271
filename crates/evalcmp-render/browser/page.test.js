// Tests the HTML pages in headless Chromium.
// EVALCMP is the path of the binary. CHROMIUM is the path of the browser, if it is not on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { after, describe, test } from "node:test";
import axe from "axe-core";
import { createLargeReport, createNoisyReport } from "./reports.js";
import { createReport, getGoldenUrl, launchChromium } from "./support.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const browser = await launchChromium();
after(() => browser.close());

/**
 * Opens `url` and calls `runAssertions`. Fails if the page logged a message, threw an error or made a request.
 * @param {string} url
 * @param {BrowserContextOptions} options
 * @param {(page: Page, errors: string[]) => Promise<void>} runAssertions
 */
async function testPage(url, options, runAssertions) {
  await using context = await browser.newContext(options);
  const page = await context.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => {
    if (!request.isNavigationRequest()) errors.push(request.url());
  });
  await page.goto(url);
  await runAssertions(page, errors);
  assert.deepEqual(errors, []);
}

/** @param {Page} page */
function listVisibleFindings(page) {
  return page.locator("#changes tbody tr:visible td > details > summary").allTextContents();
}

/** @param {Page} page */
function didInjectedScriptRun(page) {
  return page.evaluate(() => "injected" in window);
}

/** @param {Page} page */
async function listAccessibilityViolations(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const results = await page.evaluate("axe.run({ preload: false })");
  return results.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

const INJECTED_MARKUP =
  `</script></code><img src=x onerror="window.injected=1"><script>window.injected=1</script>'"` + "long".repeat(80);
const injectionUrl = createReport("injection", (isCurrent) => [
  {
    case: INJECTED_MARKUP,
    check: INJECTED_MARKUP,
    passed: !isCurrent,
    input: INJECTED_MARKUP,
    output: `${INJECTED_MARKUP} ${isCurrent}`,
    evidence: INJECTED_MARKUP,
  },
  { case: "b", check: INJECTED_MARKUP, score: isCurrent ? 0.2 : 0.9 },
]);

const urlsByName = new Map([["injection", injectionUrl]]);
for (const name of ["failing", "passing", "release-gates", "history"]) {
  urlsByName.set(name, getGoldenUrl(name));
}

/** @type {{ width: number, colorScheme: "light" | "dark" }[]} */
const SCREENS = [
  { width: 1280, colorScheme: "light" },
  { width: 390, colorScheme: "dark" },
  { width: 390, colorScheme: "light" },
];

for (const [name, url] of urlsByName) {
  for (const { width, colorScheme } of SCREENS) {
    test(`${name} at ${width} px, ${colorScheme}: is accessible, escapes markup and fits the viewport`, () =>
      testPage(url, { viewport: { width, height: 800 }, colorScheme }, async (page) => {
        await page.evaluate(() => {
          for (const details of document.querySelectorAll("details")) details.open = true;
        });
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        assert.equal(await didInjectedScriptRun(page), false);
        assert.equal(await page.locator("script").count(), 1);
        assert.equal(await page.locator("img").count(), 0);
        assert.deepEqual(await listAccessibilityViolations(page), []);
      }));
  }
}

test("keyboard filters, sorts and expands findings", () =>
  testPage(getGoldenUrl("failing"), {}, async (page) => {
    await page.locator("#kind").focus();
    await page.keyboard.press("ArrowDown");
    assert.deepEqual(await listVisibleFindings(page), ["refund-window / correct"]);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.type("PAYMENT-split");
    assert.deepEqual(await listVisibleFindings(page), ["payment-split / correct", "payment-split / recall"]);

    await page.getByRole("button", { name: "Case / check" }).focus();
    await page.keyboard.press("Enter");
    await page.keyboard.press("Enter");
    assert.deepEqual(await listVisibleFindings(page), ["payment-split / recall", "payment-split / correct"]);

    await page.locator("#search").fill("refund-window");
    await page.locator("#f1 summary").first().focus();
    await page.keyboard.press("Enter");
    assert.equal(await page.locator("#f1 del").first().innerText(), "30");
    assert.equal(await page.locator("#f1 ins").first().innerText(), "14");
  }));

test("fragment link expands its finding", () =>
  testPage(`${getGoldenUrl("failing")}#f2`, {}, async (page) => {
    assert.ok(await page.locator("#f2").getByText("Are you open on public holidays?").isVisible());
  }));

test("page is complete without JavaScript", () =>
  testPage(getGoldenUrl("failing"), { javaScriptEnabled: false }, async (page) => {
    assert.equal((await listVisibleFindings(page)).length, 13);
    assert.ok(await page.locator("#controls").isHidden());
    await page.locator("#f1 summary").first().click();
    assert.ok(await page.locator("#f1 ins").first().isVisible());
  }));

test("print without JavaScript has every row of every table", () =>
  testPage(createNoisyReport(), { javaScriptEnabled: false }, async (page) => {
    assert.ok((await page.locator("table.changes").count()) > 1);
    const findingCount = Number(await page.locator("#changes").getAttribute("data-count"));
    const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
    const table = text.slice(text.indexOf("Changed checks"), text.indexOf("Why the gate failed"));
    assert.equal(table.match(/[a-z]+-\d{3} \//g)?.length, findingCount);
  }));

test("content security policy blocks an added script", () =>
  testPage(injectionUrl, {}, async (page, errors) => {
    await assert.rejects(page.addScriptTag({ content: "window.injected = 1" }));
    assert.equal(await didInjectedScriptRun(page), false);
    // The browser logs the expected violation.
    errors.length = 0;
  }));

describe("page with 10,000 findings", () => {
  const url = createLargeReport();

  test("is under 10 MB", () => {
    const byteCount = statSync(new URL(url)).size;
    assert.ok(byteCount < 10e6, `${byteCount} bytes`);
  });

  test("has every row and opens 2,000 findings without JavaScript", () =>
    testPage(url, { javaScriptEnabled: false }, async (page) => {
      assert.equal(await page.locator(".blockers tbody tr").count(), 10_000);
      assert.equal(await page.locator(".changes tbody tr").count(), 10_000);
      assert.equal(await page.locator(".changes td > details").count(), 2000);
    }));

  test("searches every row", () =>
    testPage(url, {}, async (page) => {
      assert.equal(await page.locator(".blockers tbody tr").count(), 10_000);
      await page.locator("#search").fill("case-9999");
      assert.equal(await page.locator("#shown").innerText(), "Matching: 1 of 10000 findings");
    }));
});
