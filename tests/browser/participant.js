// Plays the experiment as a participant would.
import { press, save, subtower, write } from "./support.js";

export function build(name, design) {
  write(`${name}.json`, JSON.stringify({ design: 1, ...design }));
  subtower("experiment", `${name}.json`, "--out", name);
}

/** The textbook recursion, as keys: "AC" lifts from A and sets down on C. */
export function solution(disks, from = "A", to = "C", spare = "B") {
  return disks ? solution(disks - 1, from, spare, to) + from + to + solution(disks - 1, spare, to, from) : "";
}

export const place = (page, name) => page.locator("button.place").nth("ABC".indexOf(name));
export const board = (page) => page.locator("button.place").evaluateAll((all) => all.map((each) => each.ariaLabel).join("; "));
export const message = (page) => page.locator(".message").textContent();

export async function start(page) {
  await press(page, "Start");
  await place(page, "A").waitFor();
}

export async function play(page, keys) {
  await start(page);
  await page.keyboard.type(keys);
}

export const download = (page, name) => save(page, page.getByRole("button", { name: "Download my data", exact: true }), name);
