// What the tests of the pages share: the program, a scratch folder, and Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const scratch = mkdtempSync(join(tmpdir(), "subtower-browser-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  chromiumSandbox: process.getuid() !== 0,
  args: ["--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const pathOf = (name) => join(scratch, name);
export const addressOf = (name) => pathToFileURL(pathOf(name)).href;
export const read = (name) => readFileSync(pathOf(name), "utf8");
export const write = (name, text) => writeFileSync(pathOf(name), text);

export function subtower(...args) {
  return execFileSync(process.env.SUBTOWER, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
}

export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, plain, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end !== ",") {
      rows.push([]);
    }
  }
  const [names, ...records] = rows.slice(0, -1);
  return records.map((record) => Object.fromEntries(names.map((name, index) => [name, record[index]])));
}

/** A page in a profile of its own. The test fails if it throws, or asks for anything not ours. */
export async function openPage(test, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  context.setDefaultTimeout(30000);
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("request", (request) => {
    if (!/^(file:|data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url())) {
      faults.push(request.url());
    }
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Saves what the click downloads, and returns the name that the page gave it. */
export async function save(page, control, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  await download.saveAs(pathOf(name));
  return download.suggestedFilename();
}
