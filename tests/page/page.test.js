import assert from "node:assert/strict";
import { after, test } from "node:test";
import { growingShop, manyTopics } from "./estates.js";
import { close, open, write } from "./pages.js";

/** @typedef {import("playwright-core").Page} Page */

after(close);

const report = write("report", growingShop);
const plan = write("plan", { example: "scale-up" });
const blocked = write("plan", { example: "review" });
const large = write("report", { hcl: manyTopics(10_000) });
const PAGES = { report, plan, blocked, large };

/** @param {Page} page */
const listedTopics = (page) => page.locator(".listing td:first-child").allTextContents();

/**
 * @param {Page} page
 * @returns {Promise<number>} From 0 for black to 255 for white.
 */
async function brightnessOfText(page) {
  const colour = await page.evaluate(() => getComputedStyle(document.body).color);
  return Number(colour.match(/\d+/)?.[0]);
}

for (const [name, written] of Object.entries(PAGES)) {
  test(`${name}: loads nothing, fits a phone, and follows the reader's colours, except on paper`, async () => {
    const { page, faults } = await open(written, { viewport: { width: 360, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.ok((await brightnessOfText(page)) < 60);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok((await brightnessOfText(page)) > 200);

    await page.emulateMedia({ media: "print" });
    await page.setViewportSize({ width: 700, height: 1000 });
    assert.ok((await brightnessOfText(page)) < 60);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 700);
    assert.deepEqual(faults, []);
  });
}

test("10,000 topics can be sorted and filtered, and only a few are laid out", async () => {
  const { page, faults } = await open(large);
  const firstThree = async () => (await listedTopics(page)).slice(0, 3);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name }).click();
  assert.equal(await page.locator("output").textContent(), "Showing 25 of 10,001");

  await press("Topic");
  assert.deepEqual(await firstThree(), ["idle", "t0", "t1"]);
  await press("Peak MB/s");
  assert.deepEqual(await firstThree(), ["t9999", "t9998", "t9997"]);
  await press("Peak MB/s");
  assert.deepEqual(await firstThree(), ["t0", "t1", "t2"], "a topic with no figure comes last either way");
  await press("Show more");
  assert.equal((await listedTopics(page)).length, 275);

  await page.getByRole("searchbox").fill(" TEAM39  t99");
  assert.deepEqual(await listedTopics(page), ["t999", "t9919", "t9959", "t9999"]);
  assert.equal(await page.getByRole("button", { name: "Show more" }).count(), 0);
  await page.getByRole("searchbox").fill("nothing-like-it");
  assert.equal(await page.locator("output").textContent(), "Showing 0 of 0");
  assert.deepEqual(faults, []);
});

test("without JavaScript, every topic can be reached, and no control is dead", async () => {
  const { page } = await open(write("report", { hcl: manyTopics(100) }), { javaScriptEnabled: false });
  const visibleRows = page.locator(".listing tbody tr:visible");
  assert.equal(await visibleRows.count(), 25);
  await page.getByLabel("76 more").check();
  assert.equal(await visibleRows.count(), 101);
  assert.equal(await page.locator("button:visible, search:visible").count(), 0);
});

test("the chart's forecast goes on from its history, and meets the limit at the marked day", async () => {
  const { page } = await open(report, { javaScriptEnabled: false });
  const miss = await page.evaluate(() => {
    /** @param {string} selector @returns {DOMPoint[]} Places along a line, on the screen. */
    const along = (selector) => {
      const line = /** @type {SVGGeometryElement} */ (document.querySelector(`.chart > svg ${selector}`));
      const at = (/** @type {number} */ step) => line.getPointAtLength((line.getTotalLength() * step) / 500);
      return Array.from({ length: 501 }, (_, step) => at(step).matrixTransform(line.getScreenCTM() ?? undefined));
    };
    /** @param {DOMPoint[]} a @param {DOMPoint[]} b */
    const gap = (a, b) => Math.min(...a.flatMap((p) => b.map((q) => Math.hypot(p.x - q.x, p.y - q.y))));
    const box = /** @type {Element} */ (document.querySelector(".reached")).getBoundingClientRect();
    const mark = [new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)];
    const forecast = along(".expected");
    return {
      history: gap(along(".measured").slice(-1), forecast),
      forecast: gap(mark, forecast),
      limit: gap(mark, along("line.limit")),
    };
  });
  assert.ok(miss.history < 15 && miss.forecast < 3 && miss.limit < 3, `pixels apart: ${JSON.stringify(miss)}`);
});

test("a limit that is near turns the banner amber, and red if that fails the command", async () => {
  const failed = write("report --fail-within 180d", growingShop);
  assert.deepEqual([report.status, failed.status], [0, 1]);
  const amber = await (await open(report)).page.locator(".verdict.warning").innerText();
  assert.match(amber, /cluster.shop: a disk is 85% full around \d+ (November|December)/);
  assert.match(await (await open(failed)).page.locator(".verdict.danger").innerText(), /within 180 days/);
});

test("a plan shows each broker before and after, in its zone", async () => {
  const { page } = await open(plan);
  const zones = await page.locator(".zone").allInnerTexts();
  assert.deepEqual(
    zones.map((text) => text.replace(/\s+/g, " ").trim()),
    [
      "Zone a 2 brokers Broker Replicas 10 ~45 → ~30 13 + ~30",
      "Zone b 2 brokers Broker Replicas 11 ~45 → ~30 14 + ~30",
      "Zone c 1 broker Broker Replicas 12 ~45 → ~60",
    ],
  );
});

test("users' text is shown as they wrote it", async () => {
  const text = `<i title="x">'a' &amp; b</i></script></svg><!-- ##[group]`;
  const quoted = JSON.stringify(text);
  const hcl = `
    cluster "self_managed" "c" {
      for_each          = toset([${quoted}])
      name              = "c"
      bootstrap_servers = ["kafka.example:9092"]
      brokers           = { 1 = each.key }
    }
    topic "t" {
      cluster            = cluster.c[${quoted}]
      partitions         = 1
      replication_factor = 1
      owner              = ${quoted}
    }`;
  for (const command of ["report", "plan"]) {
    const written = write(command, { hcl });
    assert.equal(written.status, 0);
    const { page, faults } = await open(written);
    assert.equal(await page.locator("i").count(), 0);
    assert.equal(await page.locator(".zone h4").textContent(), `Zone ${text}`);
    assert.equal(await page.locator("body > footer").count(), 1);
    assert.deepEqual(faults, []);
  }
});
