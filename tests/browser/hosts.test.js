// The experiment inside what laboratories run it in: a mock of JATOS, and the real jsPsych.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { board, build, download, play, solution } from "./participant.js";
import { addressOf, openPage, parseCsv, pathOf, press, read, subtower, write } from "./support.js";

/** Runs in the page. As in JATOS, the study link's parameters are not in the page's own address. */
function mockJatos() {
  const post = (path, body) => fetch(path, { method: "POST", body }).then((reply) => reply.ok || Promise.reject(reply.status));
  window.jatos = {
    onLoad: (ready) => setTimeout(() => {
      Object.assign(window.jatos, { studyResultId: 7, urlQueryParameters: { PROLIFIC_PID: "60ab" } });
      ready();
    }, 20),
    submitResultData: (data) => post("result", data),
    endStudyAndRedirect: (url) => post("end", url),
    abortStudy: (why) => post("abort", why),
  };
}

async function serveJatos(t, folder) {
  const jatos = { posts: [], fails: false };
  const server = createServer(async (request, reply) => {
    if (request.method === "POST") {
      const body = await text(request);
      jatos.posts.push(...(jatos.fails ? [] : [[request.url, body]]));
      reply.writeHead(jatos.fails ? 503 : 200).end();
    } else {
      reply.end(request.url === "/jatos.js" ? `(${mockJatos})();` : read(`${folder}/index.html`));
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return Object.assign(jatos, { address: `http://127.0.0.1:${server.address().port}/start` });
}

const movesIn = (database) => parseCsv(subtower("export", "--db", database))
  .filter((row) => row.disk).map((row) => `${row.subject} ${row.trial} ${row.from}${row.to}`);

const TWO_TRIALS = ["1 AC", "2 AB", "2 AC", "2 BC"];

test("JATOS gets each trial, and its failure loses nothing", async (t) => {
  build("hosted", { problems: [{ size: 1 }, { size: 2 }], completion_url: "https://example.org/done" });
  const jatos = await serveJatos(t, "hosted");
  const page = await openPage(t, jatos.address);
  await press(page, "Continue");
  await Promise.all([page.waitForResponse("**/result"), play(page, "AC")]);
  jatos.fails = true;
  await play(page, solution(2));
  await page.getByText("could not be sent").waitFor();
  await page.reload();
  await page.getByText("could not be sent").waitFor();
  await download(page, "rescued.json");
  subtower("import", "rescued.json", "--db", "rescued.db");
  assert.deepEqual(movesIn("rescued.db"), TWO_TRIALS.map((move) => `60ab ${move}`));

  jatos.fails = false;
  await press(page, "Try again");
  await Promise.all([page.waitForResponse("**/end"), press(page, "Finish")]);
  assert.deepEqual(jatos.posts.map(([path]) => path), ["/result", "/result", "/end"]);
  assert.equal(jatos.posts[2][1], "https://example.org/done");
  // A reload starts a new result, so JATOS's export holds both.
  write("jatos_results.txt", jatos.posts[0][1] + jatos.posts[1][1]);
  subtower("import", "jatos_results.txt", "--db", "exported.db");
  assert.deepEqual(movesIn("exported.db"), movesIn("rescued.db"));
});

test("nothing is sent for someone who does not consent", async (t) => {
  build("refused", { problems: [{ size: 1 }], consent: "Will you?" });
  const jatos = await serveJatos(t, "refused");
  const page = await openPage(t, jatos.address);
  await Promise.all([page.waitForResponse("**/abort"), press(page, "I do not agree")]);
  assert.deepEqual(jatos.posts.map(([path]) => path), ["/abort"]);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), []);
});

test("the plugin runs in jsPsych's timeline, whose JSON and CSV both import", async (t) => {
  build("plugin", { problems: [{ size: 1 }, { size: 2 }] });
  copyFileSync(new URL("node_modules/jspsych/dist/index.browser.js", import.meta.url), pathOf("plugin/jspsych.js"));
  write("plugin/study.html", `<!DOCTYPE html><script src="jspsych.js"></script><script src="jspsych-subtower.js"></script><body><script>
    class Other {
      static info = { name: "other", version: "1", parameters: {}, data: {} };
      async trial() { return { response: "between" }; }
    }
    const warnings = [];
    console.warn = (warning) => warnings.push(warning);
    const jsPsych = initJsPsych({ override_safe_mode: true });
    const done = jsPsych.run([
      { type: jsPsychSubtower, participant: "j1", until: 1 }, { type: Other }, { type: jsPsychSubtower, participant: "j1" }]);
  </script>`);
  const page = await openPage(t, addressOf("plugin/study.html"));
  await press(page, "Continue");
  await play(page, "AC");
  await play(page, "AB");
  await page.reload();
  await page.locator(".table").waitFor();
  assert.equal(await board(page), "peg A: disk 2; peg B: disk 1; peg C: —");
  await page.keyboard.type("ACBC");
  const [json, csv] = await page.evaluate("done.then(() => [jsPsych.data.get().json(), jsPsych.data.get().csv()])");
  assert.deepEqual(JSON.parse(json).map((row) => [row.trial_type, row.problems?.length]), [["subtower", 1], ["other", undefined], ["subtower", 1]]);
  assert.deepEqual(await page.evaluate("warnings"), []);
  assert.deepEqual(
    await page.evaluate("Object.values(jsPsychSubtower.info.parameters).map(({ type }) => jsPsychModule.ParameterType[type])"),
    ["STRING", "INT", "INT", "BOOL"]);
  for (const [name, contents] of [["jspsych.json", json], ["jspsych.csv", csv]]) {
    write(name, contents);
    subtower("import", name, "--db", `${name}.db`);
    assert.deepEqual(movesIn(`${name}.db`), TWO_TRIALS.map((move) => `j1 ${move}`));
  }
});
