// Tests links, reload, Back and print in Chromium and Firefox. Puppeteer drives both, because Playwright needs its
// own build of Firefox. CHROMIUM and FIREFOX are the paths of the browsers, if they are not on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import { createNoisyReport } from "./reports.js";
import { createReport, findProgram, getGoldenUrl } from "./support.js";

/** @import { Browser, LaunchOptions, Page } from "puppeteer-core" */

/** @type {LaunchOptions[]} */
const BROWSERS = [
  {
    browser: "chrome",
    executablePath: findProgram("CHROMIUM", "chromium"),
    args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"].concat(
      process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    ),
  },
  {
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr"),
    extraPrefsFirefox: { "network.dns.disabled": true, "network.captive-portal-service.enabled": false },
  },
];

// Of 4 attempts, the 120 refund cases lose all, the 20 billing cases lose 1 or 2, and the 10 shipping cases gain 2.
const reportUrl = createReport("topics", (isCurrent) => {
  const records = [];
  for (let caseIndex = 0; caseIndex < 150; caseIndex++) {
    const topic = caseIndex < 120 ? "refunds" : caseIndex < 140 ? "billing" : "shipping";
    const passCounts = { refunds: [4, 0], billing: [4, 3 - (caseIndex % 2)], shipping: [2, 4] }[topic];
    for (let attempt = 0; attempt < 4; attempt++) {
      const passed = attempt < passCounts[Number(isCurrent)];
      const output = `${passed ? "right" : "wrong"} answer ${attempt + 1}`;
      records.push({ case: `${topic}-${caseIndex}`, passed, input: `question ${caseIndex}`, output, tags: { topic } });
    }
  }
  return records;
});

// It has more findings than the first table holds, so the script parses the others.
const noisyUrl = createNoisyReport();

/** @param {Page} page */
function listVisibleCases(page) {
  return page.$$eval("#changes tbody tr", (rows) =>
    rows.filter((row) => row.checkVisibility()).map((row) => row.querySelector("code")?.textContent),
  );
}

/** @param {Page} page */
function getState(page) {
  return page.evaluate(() => ({
    fragment: location.hash,
    kind: document.querySelector("select")?.value,
    status: document.querySelector("output")?.value,
    openIds: Array.from(document.querySelectorAll("tr:has(> td > details[open])"), (row) => row.id),
  }));
}

/**
 * Whether the top of the element is in the viewport and no sticky element covers it.
 * @param {Page} page
 * @param {string} selector
 */
function isUncovered(page, selector) {
  return page.$eval(selector, (element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 20, top + 4));
  });
}

/** @param {Page} page */
function goBack(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => {
      addEventListener("popstate", resolve, { once: true });
      history.back();
    });
  });
}

for (const options of BROWSERS) {
  describe(String(options.browser), () => {
    /** @type {Browser} */
    let browser;
    before(async () => {
      browser = await puppeteer.launch({ ...options, timeout: 120_000, defaultViewport: { width: 1280, height: 800 } });
    });
    after(() => browser.close());

    /**
     * Declares a test that opens the report at `fragment`, and fails if the page throws an error.
     * @param {string} name
     * @param {string} fragment
     * @param {(page: Page) => Promise<void>} runAssertions
     */
    function testReport(name, fragment, runAssertions) {
      test(name, async () => {
        await using page = await browser.newPage();
        /** @type {unknown[]} */
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        await page.goto(reportUrl + fragment);
        await runAssertions(page);
        assert.deepEqual(errors, []);
      });
    }

    testReport("worst case on the first screen links to its finding", "", async (page) => {
      assert.ok(await isUncovered(page, ".worst li"));
      await page.click(".worst li a");
      assert.deepEqual((await getState(page)).openIds, ["f1"]);
      assert.ok(await isUncovered(page, "#f1"));
    });

    testReport("blocking row opens a finding that a filter hid", "#kind=improved", async (page) => {
      await page.locator('.blockers a[href="#f110"]').click();
      assert.deepEqual(await getState(page), {
        fragment: "#f110",
        kind: "",
        status: "150 findings; 101 shown",
        openIds: ["f110"],
      });
      assert.ok(await isUncovered(page, "#f110"));
    });

    testReport("slice link filters the table", "", async (page) => {
      await page.click('.slices a[data-value$="billing"]');
      assert.equal((await getState(page)).status, "Matching: 20 of 150 findings");
      assert.ok((await listVisibleCases(page)).every((name) => name?.startsWith("billing")));
      assert.ok(await isUncovered(page, "#controls"));
    });

    testReport("section link keeps the filter", "#kind=improved", async (page) => {
      await page.click('nav a[href="#why-the-gate-failed"]');
      assert.equal((await getState(page)).fragment, "#kind=improved&section=why-the-gate-failed");
      assert.ok(await isUncovered(page, "h2:has(+ p + div > .blockers)"));
    });

    testReport("reload restores the filters, the order and the open finding", "", async (page) => {
      await page.select("#kind", "less_reliable");
      await page.type("#search", "wrong BILLING-13");
      await page.click("#changes th:nth-child(5) button");
      await page.click("#changes th:nth-child(5) button");
      await page.click("#f131 summary");
      const expectedState = await getState(page);
      assert.equal(expectedState.fragment, "#kind=less_reliable&search=wrong+BILLING-13&sort=-change&finding=f131");
      await page.reload();
      assert.deepEqual(await getState(page), expectedState);
      const expectedCases = [130, 132, 134, 136, 138, 131, 133, 135, 137, 139].map((index) => `billing-${index}`);
      assert.deepEqual(await listVisibleCases(page), expectedCases);
    });

    testReport("Back restores the previous filter", "", async (page) => {
      await page.select("#kind", "regressed");
      await page.select("#kind", "improved");
      await goBack(page);
      const { kind, status } = await getState(page);
      assert.deepEqual([kind, status], ["regressed", "Matching: 120 of 150 findings; 100 shown"]);
      await goBack(page);
      assert.equal((await getState(page)).kind, "");
    });

    testReport("Back from another page shows the filter and its rows", "", async (page) => {
      await page.select("#kind", "improved");
      await page.goto(getGoldenUrl("passing"));
      await page.evaluate(() => history.back());
      await page.waitForSelector(".ready #f150");
      assert.equal((await getState(page)).kind, "improved");
      assert.equal((await listVisibleCases(page)).length, 10);
    });

    testReport("finding opens on the attempts that explain it, and steps to others", "#f121", async (page) => {
      const listOutputs = () => page.$$eval("#f121 .tabs [open] .text", (texts) => texts.map((text) => text.textContent));
      assert.deepEqual(await listOutputs(), ["right answer 1", "wrong answer 4"]);
      await page.click("#f121 .tabs details:nth-of-type(2) summary");
      assert.deepEqual(await listOutputs(), ["right answer 2", "right answer 1"]);
    });

    testReport("print names the filter and has every matching row", "#kind=regressed", async (page) => {
      const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
      const table = text.slice(text.indexOf("Changed checks"), text.indexOf("Why the gate failed"));
      assert.match(table, /Filtered by kind: regressed\. Matching: 120 of 150/);
      assert.equal(table.match(/refunds-\d+/g)?.length, 120);
      assert.doesNotMatch(table, /billing-\d+/);
      assert.equal((await listVisibleCases(page)).length, 100);
    });

    testReport("link opens a finding past the first table, and print has every row", "", async (page) => {
      await page.goto(noisyUrl);
      const findingCount = await page.$eval("#changes", (table) => Number(table.getAttribute("data-count")));
      const [, lastId] = (await page.$eval("#changes ~ noscript", (chunk) => /.*<tr id="(f\d+)"/s.exec(chunk.textContent))) ?? [];
      await page.goto("about:blank");
      await page.goto(`${noisyUrl}#${lastId}`);
      const { openIds, status } = await getState(page);
      assert.deepEqual([openIds, status], [[lastId], `${findingCount} findings; 101 shown`]);
      assert.ok(await isUncovered(page, `#${lastId}`));

      const text = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
      const table = text.slice(text.indexOf("Changed checks"), text.indexOf("Why the gate failed"));
      assert.equal(table.match(/[a-z]+-\d{3} \//g)?.length, findingCount);
      assert.match(text, /Inputs: baseline/);
    });
  });
}
