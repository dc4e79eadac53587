// The report's page and its replay viewer. The study is made up; its names would be markup.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { addressOf, openPage, parseCsv, pathOf, press, read, save, subtower, write } from "./support.js";

const NAMES = ["</script><img src=x onerror=alert(1)>", "=1+1", "a&b=c #d+e 50%", "山田 太郎", ...Array.from({ length: 61 }, (_, i) => `s${i + 10}`)];
const UTTERANCE = '"hm" </script> <!-- \\ ええと';
const DIRECT = "1AC 2AB 1CB 3AC 1BA 2BC 1AC";
const STRAYING = "1AB 1BC 2AB 1CB 3AC 1BA 2BC 1AC";
const LOST = "1AB 1BA 1AB 1BA 1AB 1BA";
const WORST = "s40";

function writeStudy(name, rows) {
  const quote = (cell) => `"${String(cell).replaceAll('"', '""')}"`;
  const header = "subject,trial,task,start,goal,disk,from,to,time_ms,utterance,simulated\n";
  write(`${name}.csv`, header + rows.map((row) => `${[...row, true].map(quote)}\n`).join(""));
  subtower("import", `${name}.csv`, "--db", `${name}.db`);
}

writeStudy("many", NAMES.flatMap((name, index) => [name === WORST ? LOST : STRAYING, DIRECT].flatMap((moves, trial) => (
  moves.split(" ").map((move, step) => (
    [name, trial + 1, "classic", "AAA", "CCC", ...move, 900 + 3000 / (step + 1) + 37 * ((index * step) % 7), step === 1 ? UTTERANCE : ""]))))));
subtower("fit", "--db", "many.db", "--model", "adaptive,ruiz-newell,optimal,random", "--moves", "many-moves.csv");
subtower("report", "--db", "many.db", "--out", "many", "--resamples", "100", "--exclude", "move=s10:1:3", "--example", NAMES[2]);
const MOVES = parseCsv(read("many-moves.csv"));

const viewerAt = (names) => `${addressOf("many/report.html")}#${new URLSearchParams(names)}`;
const shown = (page, part) => page.locator(`#replay-${part}`).textContent();
const chosen = (page, menu) => page.locator(`#replay-${menu} option:checked`).textContent();
const inWords = ([disk, from, to]) => `disk ${disk}: ${from} → ${to}`;

/** What the menus say, and the move that is drawn. */
async function whereIs(page) {
  const [subject, trial, model] = [await chosen(page, "subject"), await chosen(page, "trial"), await chosen(page, "model")];
  return [subject, parseInt(trial), model, await shown(page, "position"), await page.locator("#replay-person dd").first().textContent()];
}

test("the viewer shows each move as fit --moves has it, and why the model preferred its own", async (t) => {
  const page = await openPage(t, viewerAt({ subject: "s10", model: "adaptive" }));
  assert.deepEqual((await page.locator("#replay-subject option").allTextContents()).sort(), [...NAMES].sort());
  const rows = MOVES.filter((row) => row.subject === "s10" && row.trial === "1");
  for (const row of rows.filter(({ model }) => model === "adaptive")) {
    assert.equal(await shown(page, "verdict"), (row.matched === "1" ? "match" : "mismatch") + (row.move === "3" ? " (excluded)" : ""));
    const options = await page.locator(".options > li").allTextContents();
    for (const [move, probability] of Object.entries(JSON.parse(row.probabilities))) {
      const option = options.find((text) => text.includes(inWords(move)));
      assert.ok(Math.abs(parseInt(option.replace(/^[<>]/, "")) - 100 * probability) <= 1, option);
      assert.equal(option.includes("subject’s"), move === row.observed);
    }
    const parts = (await page.locator(".parts .gauge").allTextContents()).map(parseFloat);
    assert.ok(Math.abs(1000 * parts.reduce((sum, part) => sum + part) * row.pace / row.predicted_ms - 1) < 0.03, "the parts make the time");
    assert.deepEqual(await page.locator("#replay-models td.text").allTextContents(),
      rows.filter(({ move }) => move === row.move).map((each) => `${each.matched === "1" ? "✓" : "✕"} ${inWords(each.predicted)}`));
    if (row.move === "2") {
      assert.ok((await shown(page, "person")).includes(UTTERANCE));
      assert.match(options.find((text) => text.includes("subject’s")), /choice\*vote\*do-not-repeat/);
    }
    await page.keyboard.press("ArrowRight");
  }
  assert.equal(await shown(page, "position"), "End of trial:");
  assert.ok(await page.locator("#replay-timeline .excluded").count() > 0);
});

test("the menus, the board and the address agree after Back, a reload and a link", async (t) => {
  write("elsewhere.html", "<p>Elsewhere");
  const page = await openPage(t, addressOf("many/report.html"));
  await page.selectOption("#replay-subject", { label: WORST });
  await page.selectOption("#replay-model", { label: "optimal" });
  await press(page, "Next →");
  const expected = [WORST, 1, "optimal", "Move 2 of 6:", "disk 1: B → A"];
  assert.deepEqual(await whereIs(await openPage(t, page.url())), expected);
  await page.reload();
  assert.deepEqual(await whereIs(page), expected);
  for (let round = 0; round < 2; round++) {
    await page.goto(addressOf("elsewhere.html"));
    await page.goBack();
    assert.deepEqual(await whereIs(page), expected);
    await page.locator("nav a").first().click();
  }
  await page.goto(viewerAt({ subject: "nobody" }));
  await page.getByText("This report has no subject nobody").waitFor();
});

test("mismatches are followed both ways across trials and subjects", async (t) => {
  const page = await openPage(t, viewerAt({ subject: "s10", trial: 1, model: "optimal", move: 2 }));
  await press(page, "Next mismatch");
  assert.deepEqual(await whereIs(page), ["s11", 1, "optimal", "Move 1 of 8:", "disk 1: A → B"]);
  await page.keyboard.press("Shift+ArrowLeft");
  assert.deepEqual(await whereIs(page), ["s10", 1, "optimal", "Move 1 of 8:", "disk 1: A → B"]);
  await page.selectOption("#replay-subject", { index: 0 });
  await press(page, "Previous mismatch");
  assert.equal(await shown(page, "notice"), "There is no earlier mismatch.");

  const before = await whereIs(page);
  await page.locator("h1").click();
  await page.evaluate(() => addEventListener("keydown", (event) => (window.captured = event.defaultPrevented)));
  await page.keyboard.press("Shift+ArrowRight");
  assert.deepEqual([await page.evaluate("captured"), await whereIs(page)], [false, before]);
});

test("the worst fitted subject and trial come first, and lead to their moves", async (t) => {
  const page = await openPage(t, addressOf("many/report.html"));
  const ranking = page.locator("#replay-ranking");
  const first = ranking.locator("tbody tr").first();
  await ranking.getByRole("button", { name: "adaptive" }).waitFor();
  await ranking.getByRole("button", { name: "optimal" }).click();
  const cells = await first.locator("td").allTextContents();
  assert.equal(cells[0], `${WORST} simulated`);
  const own = parseCsv(read("many/tables/all-subjects.csv")).filter((row) => row.subject === WORST);
  assert.deepEqual(cells.slice(2).sort(), own.map((row) => (100 * row.traced).toFixed(1)).sort());
  await page.selectOption("#replay-ranked", "trials");
  await first.getByRole("link").first().click();
  await page.locator("#replay:focus").waitFor();
  assert.deepEqual(await whereIs(page), [WORST, 1, "optimal", "Move 1 of 6:", "disk 1: A → B"]);

  await page.goto(addressOf(`many/${pageWith("table-example-trials")}`));
  await page.locator("#table-example-trials tbody a").last().click();
  await page.locator("#replay:focus").waitFor();
  assert.deepEqual((await whereIs(page)).slice(0, 2), [NAMES[2], 2]);
});

function pageWith(id) {
  return read("many/report.html").includes(`id="${id}"`) ? "report.html" : "supplement.html";
}

test("tables and figures can be taken out, and fit a phone and paper", async (t) => {
  const page = await openPage(t, addressOf("many/report.html"), { viewport: { width: 375, height: 700 } });
  const [table, figure] = [page.locator("#table-correspondence"), page.locator("figure:has(img[data-mm='170'])").first()];
  for (const [label, name] of [["CSV", "correspondence.csv"], ["LaTeX", "correspondence.tex"]]) {
    assert.equal(await save(page, table.getByRole("link", { name: label }), name), name);
    assert.equal(read(name), read(`many/tables/${name}`));
  }
  const svg = await save(page, figure.getByRole("link", { name: "SVG" }), "figure.svg");
  assert.equal(read("figure.svg"), read(`many/figures/${svg}`));
  await save(page, figure.getByRole("button", { name: "PNG" }), "figure.png");
  assert.equal(readFileSync(pathOf("figure.png")).readUInt32BE(16), Math.round(170 / 25.4 * 300));
  await page.evaluate(() => addEventListener("copy", (event) => (window.copied = event.clipboardData.getData("text/plain"))));
  await table.getByRole("button", { name: "Copy" }).click();
  assert.match(await page.evaluate("copied"), /Simulated data\n(.*\n)+.*adaptive\t/i);

  assert.equal(await table.locator(".more").textContent(), "more →");
  await table.locator(".rows").evaluate((box) => box.scrollBy(1000, 0));
  await table.getByText("← more", { exact: true }).waitFor();
  assert.ok((await table.locator("tbody .label").first().boundingBox()).x >= 0, "the row's label stays in view");
  assert.ok((await figure.locator("img").boundingBox()).width >= 640);
  assert.equal(await page.locator("nav a:visible").count(), await page.locator("nav a").count());
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  await page.emulateMedia({ media: "print" });
  assert.equal(await page.getByRole("heading", { name: "Replay" }).count(), 0);
});

test("every kind of board is drawn, and balls have their own colours", async (t) => {
  writeStudy("kinds", [
    ["p", 1, "london", "12|3|", "1|3|2", 2, "A", "C", 900, ""],
    ["p", 2, "sliding", "123|456|_78", "123|456|78_", 7, "b3", "a3", 900, ""],
    ["p", 3, "three-kings", "3|5|8", "empty", 3, "C", "A", 900, ""]]);
  const colours = ["red", "yellow", "blue"];
  write("q.json", JSON.stringify([{
    subject_id: "q", start_state: [colours, [], []], goal_state: [colours.slice(0, 2), ["blue"], []], moves: [{ from: 0, to: 1, time: 900 }],
  }]));
  subtower("import", "q.json", "--db", "kinds.db", "--simulated");
  subtower("fit", "--db", "kinds.db", "--model", "optimal");
  subtower("report", "--db", "kinds.db", "--out", "kinds", "--resamples", "100");
  const page = await openPage(t, `${addressOf("kinds/report.html")}#subject=p`);
  for (const [count, move] of [[3, "ball 2: A → C"], [8, "tile 7: b3 → a3"], [3, "C → A"]]) {
    assert.deepEqual([await page.locator("#replay-board .piece").count(), (await whereIs(page))[4]], [count, move]);
    await page.keyboard.press("ArrowDown");
  }
  // From the bottom up, as hues in degrees.
  const hues = await page.locator("#replay-board .piece rect").evaluateAll((balls) => balls
    .sort((a, b) => b.getBoundingClientRect().y - a.getBoundingClientRect().y)
    .map((ball) => ball.getAttribute("fill").match(/\w\w/g).map((hex) => parseInt(hex, 16)))
    .map(([r, g, b]) => Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180 / Math.PI));
  [0, 60, -120].forEach((hue, ball) => assert.ok(Math.abs(hues[ball] - hue) < 20, `${colours[ball]} is drawn at ${hues[ball]}°`));
});
