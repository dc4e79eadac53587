import assert from "node:assert/strict";
import { test } from "node:test";
import { board, build, download, message, place, play, solution, start } from "./participant.js";
import { addressOf, openPage, parseCsv, press, read, subtower } from "./support.js";

const MARKUP = "</script><img src=x onerror=alert(1)> é 山";

const eventsOf = (problem) => problem.events.map(({ event, from = "", to = "" }) => `${event} ${from}${to}`.trim());

async function centre(control) {
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test("a newcomer plays the paper's design, imports the file and is predicted", async (t) => {
  subtower("experiment", "ruiz-newell-1989", "--out", "paper");
  const page = await openPage(t, addressOf("paper/index.html"));
  await page.getByLabel("Your participant code").fill("me/../1");
  await page.keyboard.press("Enter");
  await press(page, "I agree to take part");
  await press(page, "Continue");
  for (let trial = 0; trial < 5; trial++) {
    await play(page, solution(5));
  }
  assert.equal(await download(page, "paper.json"), "ruiz-newell-1989-me_1.json");

  subtower("import", "paper.json", "--db", "paper.db");
  const { models } = JSON.parse(subtower("fit", "--db", "paper.db", "--model", "optimal,goal-recursion", "--json"));
  assert.deepEqual(models.map(({ moves, matched }) => [moves, matched]), [[155, 155], [155, 155]]);
  const [row] = parseCsv(subtower("export", "--db", "paper.db", "--full"));
  assert.equal(JSON.parse(row["dataset.design"]).name, "ruiz-newell-1989");
  assert.match(subtower("list", "--db", "paper.db"), /simulated/i, "a program played, and the file says so");
});

test("every action is logged, by mouse or key, and a reload goes on where it was", async (t) => {
  build("log", { problems: [{ size: 2 }], consent: MARKUP, instructions: ["One", "Two"] });
  const page = await openPage(t, `${addressOf("log/index.html")}?PROLIFIC_PID=5f3a&STUDY_ID=s9`);
  assert.equal(await page.locator(".reading p").textContent(), MARKUP);
  await press(page, "I agree to take part");
  await press(page, "Continue");
  await page.reload();
  assert.equal(await page.locator(".reading p").textContent(), "Two");
  await press(page, "Continue");
  await start(page);

  await place(page, "C").click();
  await place(page, "A").click();
  await page.keyboard.press("Escape");
  await place(page, "A").dragTo(place(page, "B"));
  await page.keyboard.type("12");
  assert.match(await message(page), /Not allowed: disk 2 .*disk 1/);
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.waitForTimeout(150);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await place(page, "A").click();
  await page.reload();
  assert.equal(await board(page), "peg A: disk 2; peg B: disk 1; peg C: —");
  assert.equal(await place(page, "A").getAttribute("aria-pressed"), "true");
  await place(page, "C").click();
  for (const key of ["ArrowLeft", "Enter", "ArrowRight", "Space"]) {
    await page.keyboard.press(key);
  }
  await download(page, "log.json");

  const file = JSON.parse(read("log.json"));
  assert.deepEqual([file.subject, file.parameters.STUDY_ID, file.design_name], ["5f3a", "s9", "log"]);
  assert.deepEqual(eventsOf(file.problems[0]), [
    "empty C", "lift A", "put-back AA", "lift A", "drop AB", "lift A", "illegal AB", "blur", "focus",
    "lift A", "blur", "reload", "focus", "drop AC", "lift B", "drop BC", "end"]);
  const times = file.problems[0].events.map(({ ms }) => ms);
  assert.deepEqual(times, [...times].sort((a, b) => a - b));

  subtower("import", "log.json", "--db", "log.db");
  subtower("fit", "--db", "log.db", "--model", "optimal", "--moves", "log.csv");
  const moves = parseCsv(read("log.csv"));
  assert.deepEqual(moves.map((move) => move.observed), ["1AB", "2AC", "1BC"]);
  [times[4], times[13] - times[4], times[15] - times[13]].forEach((ms, index) => (
    assert.ok(Math.abs(moves[index].time_ms - ms) < 0.01, `the time of move ${index + 1}`)));
  const away = parseCsv(subtower("export", "--db", "log.db")).find((row) => row.away_ms);
  assert.equal(away.disk, "2");
  assert.ok(Math.abs(away.away_ms - (times[8] - times[7] + times[12] - times[10])) < 0.1);
});

test("conditions, practice, limits and feedback are those of the design", async (t) => {
  build("terms", {
    conditions: ["silent", "told"],
    practice: [{ size: 1 }],
    problems: [{ size: 2, columns: { phase: "train" } }, { size: 3, columns: { phase: "test" } }, { size: 3 }],
    instructions: [{ text: "Hints", where: { condition: "told", phase: "train" } }],
    move_limit: { times_optimum: 1.2, where: { size: 2 } },
    time_limit: { seconds: 0.4, where: { phase: "test" } },
    feedback: { kind: "progress", where: { condition: "told" } },
  });
  const page = await openPage(t, `${addressOf("terms/index.html")}?participant=p02`);
  await play(page, "AC");
  await page.getByText("Hints").waitFor();
  await press(page, "Continue");
  await start(page);
  // From AA the goal is 3 moves away; from BA 2, and from CA 3.
  for (const [keys, said] of [["AC", /Neither/], ["CB", /Closer/], ["BA", /Farther/], ["AB", /No moves are left/]]) {
    await page.keyboard.type(keys);
    assert.match(await message(page), said);
  }
  await press(page, "Start");
  await page.getByText("Last problem: Time is up.").waitFor();
  await play(page, "AC");
  await press(page, "Give up");
  await press(page, "Press again to give up");
  await download(page, "terms-p02.json");
  const { problems } = JSON.parse(read("terms-p02.json"));
  assert.deepEqual(problems.map(({ outcome }) => outcome), ["solved", "move limit", "time limit", "gave up"]);
  subtower("import", "terms-p02.json", "--db", "terms.db");
  const rows = parseCsv(subtower("export", "--db", "terms.db"));
  assert.deepEqual([...new Set(rows.map((row) => `${row.trial} ${row.start} ${row.condition} ${row.phase}`))],
    ["1 AA told train", "2 AAA told test", "3 AAA told "]);

  await page.goto(`${addressOf("terms/index.html")}?participant=p03`);
  await play(page, "AC");
  await play(page, "AB");
  assert.equal(await message(page), "");
});

test("London is played by touch on a phone, with both boards in view", async (t) => {
  subtower("experiment", "london", "--out", "london");
  const page = await openPage(t, `${addressOf("london/index.html")}?participant=x`, {
    viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true });
  await press(page, "I agree to take part");
  await press(page, "Continue");
  await play(page, "AC");
  await start(page);
  for (const viewport of [{ width: 640, height: 320 }, { width: 360, height: 600 }]) {
    await page.setViewportSize(viewport);
    for (const part of [page.locator(".goal"), place(page, "A"), place(page, "C")]) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height && width >= 44);
    }
  }
  for (const name of "ACAC") {
    await place(page, name).tap();
  }
  assert.match(await message(page), /Not allowed: peg C/);
  const touch = await page.context().newCDPSession(page);
  const [from, to] = [await centre(place(page, "C")), await centre(place(page, "B"))];
  for (const [type, touchPoints] of [["touchStart", [from]], ["touchMove", [to]], ["touchEnd", []]]) {
    await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  assert.equal(await board(page), "peg A: ball 1; peg B: ball 3, ball 2; peg C: —");
});

test("a second window takes over, and one without storage warns and still finishes", async (t) => {
  build("two", { problems: [{ size: 2 }] });
  const address = `${addressOf("two/index.html")}?participant=a`;
  const first = await openPage(t, address);
  await press(first, "Continue");
  await play(first, "AB");
  const second = await first.context().newPage();
  await second.goto(address);
  await first.getByText("another window").waitFor();
  assert.equal(await board(second), "peg A: disk 2; peg B: disk 1; peg C: —");

  await second.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await second.goto(`${addressOf("two/index.html")}?participant=b`);
  await press(second, "Continue");
  await second.getByText("cannot keep your progress").waitFor();
  await play(second, solution(2));
  await download(second, "two-b.json");
  assert.equal(JSON.parse(read("two-b.json")).problems[0].outcome, "solved");
});
