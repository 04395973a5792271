// Tests each filter and sort order in headless Chromium, against the findings in diff.json.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createNoisyReport } from "./reports.js";
import { launchChromium } from "./support.js";

/** @typedef {{ passed: number, assessed: number }} Side */
/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {string} case_id
 * @property {string} check
 * @property {boolean} blocking
 * @property {boolean} within_sampling_noise
 * @property {Side} baseline
 * @property {Side} current
 */

const url = createNoisyReport();
/** @type {Change[]} */
const changes = JSON.parse(readFileSync(new URL("diff.json", url), "utf8")).changes;
const browser = await launchChromium();
after(() => browser.close());
const page = await browser.newPage();

/**
 * Loads the page again with no filter, and calls `applyControls`. Returns the changes of all rows in their order.
 * @param {() => Promise<unknown>} applyControls
 */
async function listChangesAfter(applyControls) {
  await page.goto("about:blank");
  await page.goto(url);
  await applyControls();
  const ids = await page.evaluate(() => {
    const moreButton = /** @type {HTMLElement} */ (document.querySelector("#changes tfoot button"));
    while (moreButton.checkVisibility()) moreButton.click();
    return Array.from(document.querySelectorAll("#changes tbody tr"), (row) => row.id);
  });
  return ids.map((id) => changes[Number(id.slice(1)) - 1]);
}

/** @type {[Record<string, string>, (change: Change) => boolean][]} */
const FILTERS = [
  [{ kind: "less_reliable" }, (change) => change.kind === "less_reliable"],
  [{ slice: "topic = warranty" }, (change) => change.case_id.startsWith("warranty")],
  [{ slice: "language = ja" }, (change) => Number(change.case_id.slice(-3)) % 3 === 2],
  [{ check: "helpfulness" }, (change) => change.check === "helpfulness"],
  [{ blocking: "yes" }, (change) => change.blocking],
  [{ blocking: "no" }, (change) => !change.blocking],
  [{ noise: "yes" }, (change) => change.within_sampling_noise],
  [{ noise: "no" }, (change) => !change.within_sampling_noise],
  // Only the questions and the outputs name the product of a case.
  [{ search: "LAPTOP  billing-" }, (change) => /^billing-\d+[16]$/.test(change.case_id)],
  [
    { slice: "topic = refunds", check: "correct", blocking: "no" },
    (change) => change.case_id.startsWith("refunds") && change.check === "correct" && !change.blocking,
  ],
];

for (const [values, isMatch] of FILTERS) {
  test(`filter ${JSON.stringify(values)} lists exactly its findings`, async () => {
    const expected = changes.filter(isMatch);
    assert.ok(expected.length > 0 && expected.length < changes.length, `${expected.length} findings match`);
    const actual = await listChangesAfter(async () => {
      for (const [name, value] of Object.entries(values)) {
        const filter = page.locator(`#${name}`);
        await (name === "search" ? filter.fill(value) : filter.selectOption(value));
      }
    });
    assert.deepEqual(new Set(actual), new Set(expected));
    assert.equal(await page.locator("#shown").innerText(), `Matching: ${expected.length} of ${changes.length} findings`);
  });
}

test("Clear lists every finding again", async () => {
  const actual = await listChangesAfter(async () => {
    await page.locator("#blocking").selectOption("no");
    await page.getByRole("button", { name: "Clear" }).click();
  });
  assert.deepEqual(new Set(actual), new Set(changes));
});

/** @param {Side} side */
function computePassRate(side) {
  return side.passed / side.assessed;
}

/** @type {[string, (change: Change) => number | string][]} */
const SORT_KEYS = [
  ["Case / check", (change) => change.case_id],
  ["Baseline", (change) => computePassRate(change.baseline)],
  ["Current", (change) => computePassRate(change.current)],
  ["Change", (change) => computePassRate(change.current) - computePassRate(change.baseline)],
];

for (const [title, getKey] of SORT_KEYS) {
  for (const clickCount of [1, 2]) {
    test(`column ${title} sorts in ${clickCount === 1 ? "ascending" : "descending"} order`, async () => {
      const actual = await listChangesAfter(async () => {
        await page.locator("#changes thead").getByRole("button", { name: title }).click({ clickCount });
        await page.locator("#check").selectOption("correct");
      });
      const keys = changes.filter((change) => change.check === "correct").map(getKey);
      keys.sort((first, second) => Number(first > second) - Number(first < second));
      assert.deepEqual(actual.map(getKey), clickCount === 1 ? keys : keys.toReversed());
    });
  }
}
