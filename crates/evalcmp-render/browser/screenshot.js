// Writes docs/report.png. EVALCMP is the path of the binary.
import { fileURLToPath } from "node:url";
import { createNoisyReport } from "./reports.js";
import { launchChromium } from "./support.js";

const WIDTH = 1280;
const OUTPUT_PATH = fileURLToPath(new URL("../../../docs/report.png", import.meta.url));

await using browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 } });
await page.goto(`${createNoisyReport()}#slice=topic+%3D+warranty`);
await page.locator("#changes summary").first().dispatchEvent("click");
const height = await page.evaluate(() => {
  // The image omits the sections between the first screen and the findings.
  const nextStep = document.querySelector(".next");
  while (nextStep?.nextElementSibling && nextStep.nextElementSibling.id !== "changed-checks") {
    nextStep.nextElementSibling.remove();
  }
  scrollTo(0, 0);
  return Math.ceil(document.querySelectorAll("#changes tbody tr")[2].getBoundingClientRect().bottom);
});
await page.screenshot({ path: OUTPUT_PATH, fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height } });
