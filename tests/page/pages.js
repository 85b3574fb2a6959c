// Has the real binary write pages, and opens them in Chromium, as files and with no network.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.BROKERPLAN ?? join(PROJECT, "target/debug/brokerplan");

const scratch = mkdtempSync(join(tmpdir(), "brokerplan-pages-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});

export async function close() {
  await browser.close();
  rmSync(scratch, { recursive: true });
}

/**
 * @param {string} command Such as `plan --load 4`.
 * @param {{ example?: string, hcl?: string, metrics?: string }} input An example or a `main.hcl`, and metrics for it.
 * @returns {{ file: string, status: number | null }}
 */
export function write(command, { example, hcl, metrics }) {
  const cwd = mkdtempSync(join(scratch, "estate-"));
  if (example) cpSync(join(PROJECT, "examples", example), cwd, { recursive: true });
  if (hcl) writeFileSync(join(cwd, "main.hcl"), hcl);
  if (metrics) {
    writeFileSync(join(cwd, "metrics.json"), metrics);
    execFileSync(BINARY, ["apply", "--auto-approve"], { cwd, stdio: "pipe" });
    execFileSync(BINARY, ["import", "metrics.json"], { cwd, stdio: "pipe" });
  }
  const run = spawnSync(BINARY, [...command.split(" "), "--format", "html"], { cwd, maxBuffer: Infinity });
  if (run.error) throw run.error;
  const file = join(cwd, "page.html");
  writeFileSync(file, run.stdout);
  return { file, status: run.status };
}

/**
 * @param {{ file: string }} written
 * @param {import("playwright-core").BrowserContextOptions} options
 * @returns The page, and a list that gains each error, each refusal by its policy, and each request for anything else.
 */
export async function open({ file }, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}
