// Prints how long a page with 10,000 findings takes to load and to respond in Chromium, as a Markdown table.
// EVALCMP is the path of the binary. Each step ends when the browser has rendered the next frame.
import { once } from "node:events";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createLargeReport } from "./reports.js";
import { launchChromium } from "./support.js";

/** @import { BrowserContext } from "playwright-core" */
/** @typedef {{ wall: number, cpu?: number }} Milliseconds */

const RUN_COUNT = 15;
/** The delay between two steps, which stands for the reader's reaction time. */
const STEP_DELAY_MILLISECONDS = 1000;
/** Each step clicks an element, or sets its `value`. */
const STEPS = [
  { title: "Open the 2,000th finding from its link", selector: '.blockers a[href="#f2000"]' },
  { title: "Open a finding in the table", selector: "#f1 summary" },
  { title: "Filter by kind", selector: "#kind", value: "regressed" },
  { title: "Search by two words", selector: "#search", value: "word96 case-1" },
  { title: "Clear the filters", selector: "#controls button" },
  { title: "Sort by change", selector: "#changes th:nth-child(5) button" },
  { title: "Sort by name", selector: "#changes th:nth-child(2) button" },
];

/** Runs in the page, where each `console.timeStamp` makes the browser send its metrics. */
function markLoad() {
  console.timeStamp("start");
  addEventListener("load", () => requestAnimationFrame(() => setTimeout(() => console.timeStamp("end"))));
}

/**
 * Runs in the page.
 * @param {HTMLElement} element
 * @param {string | undefined} value
 */
function runStep(element, value) {
  console.timeStamp("start");
  if (value === undefined) element.click();
  else Object.assign(element, { value }).dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(() => console.timeStamp("end")));
}

/**
 * Returns the time until the first paint and until the end of the load, followed by the duration of each of `STEPS`.
 * @param {BrowserContext} context
 * @param {string} url
 */
async function measureSteps(context, url) {
  await using page = await context.newPage();
  const session = await context.newCDPSession(page);
  const marks = new EventTarget();
  /** @type {Milliseconds[]} */
  const durations = [];
  let start = { wall: 0, cpu: 0 };
  session.on("Performance.metrics", ({ title, metrics }) => {
    const seconds = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
    const now = { wall: 1000 * seconds.Timestamp, cpu: 1000 * seconds.ThreadTime };
    if (title === "start") start = { ...now, wall: durations.length ? now.wall : 1000 * seconds.NavigationStart };
    else durations.push({ wall: now.wall - start.wall, cpu: now.cpu - start.cpu });
    marks.dispatchEvent(new Event(title));
  });
  await session.send("Performance.enable");
  await page.addInitScript(markLoad);
  await Promise.all([once(marks, "end"), page.goto(url)]);
  durations.unshift({ wall: await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime) });
  for (const { selector, value } of STEPS) {
    await sleep(STEP_DELAY_MILLISECONDS);
    await Promise.all([once(marks, "end"), page.$eval(selector, runStep, value)]);
  }
  return durations;
}

/** @param {number[]} values */
function formatMedian(values) {
  return values.toSorted((first, second) => first - second).at(values.length >> 1)?.toFixed(0) ?? "";
}

const url = createLargeReport();
await using browser = await launchChromium();
const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
const runs = [];
for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) runs.push(await measureSteps(context, url));

const megabytes = (statSync(new URL(url)).size / 1e6).toFixed(1);
console.log(`Chromium ${browser.version()}, medians of ${RUN_COUNT} runs.\n`);
console.log("| Step | Wall ms | Main thread CPU ms |\n|---|---|---|");
const titles = ["Paint the first screen", `Load ${megabytes} MB`, ...STEPS.map((step) => step.title)];
for (const [stepIndex, title] of titles.entries()) {
  const durations = runs.map((run) => run[stepIndex]);
  const wall = formatMedian(durations.map((duration) => duration.wall));
  const cpu = formatMedian(durations.flatMap((duration) => duration.cpu ?? []));
  console.log(`| ${title} | ${wall} | ${cpu} |`);
}
