// Measures the CPU time that Chromium's main thread spends on the report of 10,000 topics: `npm run benchmark`

import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { manyTopics } from "./estates.js";
import { close, open, write } from "./pages.js";

const RUNS = 5;

const report = write("report", { hcl: manyTopics(10_000) });
console.log(`size: ${(statSync(report.file).size / 1e6).toFixed(1)} MB`);

const { page } = await open(report);
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });

/** @returns {Promise<number>} The milliseconds since the page began to load, once its next frame is drawn. */
async function spent() {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
}

const runs = [];
for (let run = 0; run < RUNS; run++) {
  await page.goto(pathToFileURL(report.file).href);
  const opened = await spent();
  await page.evaluate(() => document.querySelector(".listing th button")?.dispatchEvent(new Event("click")));
  const sorted = await spent();
  await page.locator("search input").fill("team7");
  runs.push({ opening: opened, sorting: sorted - opened, filtering: (await spent()) - sorted });
}
for (const step of /** @type {const} */ (["opening", "sorting", "filtering"])) {
  const times = runs.map((run) => run[step]).sort((a, b) => a - b);
  console.log(`${step}: ${times.map(Math.round).join(", ")} ms`);
}
await close();
