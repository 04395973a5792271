// Generates the reports that the browser tests open. EVALCMP is the path of the binary.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const temporaryDirectory = mkdtempDisposableSync(join(tmpdir(), "evalcmp-"));
process.on("exit", () => temporaryDirectory.remove());

/**
 * Returns the path in the environment variable `variable`, or else the path of `program` on PATH.
 * @param {string} variable
 * @param {string} program
 */
export function findProgram(variable, program) {
  return process.env[variable] ?? execFileSync("which", [program], { encoding: "utf8" }).trim();
}

export function launchChromium() {
  return chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium"), args: ["--disable-background-networking"] });
}

/** @param {string} name */
export function getGoldenUrl(name) {
  return new URL(`../../../fixtures/golden/${name}/index.html`, import.meta.url).href;
}

/**
 * Compares two generated runs, which must fail the gate, and returns the URL of the page.
 * @param {string} name
 * @param {(isCurrent: boolean) => object[]} buildRecords
 */
export function createReport(name, buildRecords) {
  const directory = join(temporaryDirectory.path, name);
  mkdirSync(directory);
  for (const side of ["baseline", "current"]) {
    const lines = buildRecords(side === "current").map((record) => JSON.stringify(record));
    writeFileSync(join(directory, `${side}.jsonl`), lines.join("\n"));
  }
  assert.ok(process.env.EVALCMP, "set EVALCMP to the path of the binary");
  const args = ["diff", "baseline.jsonl", "current.jsonl", "--output", "report"];
  const result = spawnSync(resolve(process.env.EVALCMP), args, { cwd: directory });
  assert.equal(result.status, 1, String(result.stderr ?? result.error));
  return pathToFileURL(join(directory, "report", "index.html")).href;
}
