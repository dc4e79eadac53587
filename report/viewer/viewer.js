// Steps through the replays that viewer.c packs into the page. Users' text is only ever assigned
// to textContent. Below, a name that starts with # is an index into the pool.
//
//   index:      {models: [label], subjects: [[name, simulated]], pool}
//   subject:    {trials: [trial], fits: [{model, trials: [[index into trials, prediction...]]}]}
//   trial:      {number, solved, optimum, condition, #goal, #end, moves: [move]}
//   move:       [number, #board, #move, time_ms, utterance?]
//   prediction: [#move, 0 missed | 1 matched | 2 special case, cycles, predicted_ms, #goals, #chunks?]
(() => {
  const part = (name) => document.getElementById(`replay-${name}`);
  const root = document.getElementById("replay");
  const { models, subjects, pool } = JSON.parse(part("index").textContent);
  const packedSubjects = document.querySelectorAll(".replay-subject");
  const MATCHED = 1;
  const TIMELINE = { width: 880, left: 56, half: 36 };

  let subject, trial, predictions;
  let step = 0; // from 0 to the number of moves, which shows the final position

  const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;
  const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const fit = () => subject.fits[part("model").selectedIndex];

  function show(name, text) {
    part(name).textContent = text;
  }

  function showList(name, packed) {
    const lines = packed === undefined ? [] : pool[packed];
    part(name).replaceChildren(...lines.map((line) => (
      Object.assign(document.createElement("li"), { textContent: pool[line] }))));
    return lines.length;
  }

  // Replaces the options, and keeps the choice if its value is still there.
  function fillSelect(name, options) {
    const select = part(name);
    const kept = select.value;
    select.replaceChildren(...options.map(([text, value]) => new Option(text, value)));
    select.selectedIndex = Math.max(0, options.findIndex(([, value]) => String(value) === kept));
  }

  function draw(name, board, moves) {
    const [notation, set, ...stands] = pool[board];
    drawScene(part(name), { notation, set: pool[set], stands }, moves);
  }

  const timelineSlot = () => Math.min(30, (TIMELINE.width - TIMELINE.left) / Math.max(1, trial.moves.length));

  function drawTimeline() {
    const svg = part("timeline");
    const { width, left, half } = TIMELINE;
    const slot = timelineSlot();
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${width} ${2 * half + 8}`);
    addShape(svg, "rect", { id: "replay-cursor", class: "cursor", y: 0, width: slot, height: 2 * half + 8 });
    const rows = [["person", "Time", trial.moves.map((move) => move[3])], ["model", "Cycles", predictions.map((move) => move[2])]];
    rows.forEach(([who, label, values], row) => {
      const greatest = values.reduce((most, value) => Math.max(most, value), 1);
      addShape(svg, "text", { class: "legend", x: 0, y: half + 4 + (row ? 12 : -12) }, label);
      values.forEach((value, index) => {
        const height = Math.max(2, half * Math.sqrt(value / greatest));
        if (value !== null) {
          addShape(svg, "rect", {
            class: `bar ${who}${predictions[index][1] === MATCHED ? "" : " missed"}`,
            x: left + (index + 0.2) * slot, y: row ? half + 6 : half + 2 - height, width: 0.6 * slot, height,
          });
        }
      });
    });
  }

  function showEnd() {
    draw("board", trial.end);
    const matched = predictions.filter((prediction) => prediction[1] === MATCHED).length;
    show("position", "End of trial:");
    show("verdict", `${trial.solved ? "solved" : "unsolved"}; ${matched} of ${count(trial.moves.length, "move")} matched` +
      (trial.optimum < 0 ? "" : `; the optimum is ${trial.optimum}`));
    for (const name of ["observed", "time", "utterance", "predicted", "cycles", "stack", "chunk-count", "chunks"]) {
      show(name, "");
    }
  }

  function showMove() {
    const [number, board, observed, timeMs, utterance] = trial.moves[step];
    const [predicted, outcome, cycles, predictedMs, goals, chunks] = predictions[step];
    draw("board", board, { person: pool[observed], model: pool[predicted] });
    show("position", `Move ${number} of ${trial.moves[trial.moves.length - 1][0]}:`);
    show("verdict", ["mismatch", "match", "made by a special-case rule, so a miss"][outcome]);
    show("observed", pool[observed][0]);
    show("time", timeMs === null ? "not recorded" : seconds(timeMs));
    show("utterance", utterance || "—");
    show("predicted", pool[predicted][0]);
    show("cycles", cycles === null ? "—" : `${cycles}${predictedMs === null ? "" : ` (predicted time ${seconds(predictedMs)})`}`);
    showList("stack", goals);
    show("chunk-count", showList("chunks", chunks) || "none");
  }

  function goTo(target) {
    const moves = trial.moves.length;
    step = Math.max(0, Math.min(moves, target));
    (step < moves ? showMove : showEnd)();
    part("verdict").classList.toggle("missed", step < moves && predictions[step][1] !== MATCHED);
    part("cursor").setAttribute("x", step < moves ? TIMELINE.left + step * timelineSlot() : -100);
  }

  function goToMismatch(direction) {
    for (let index = step + direction; predictions[index]; index += direction) {
      if (predictions[index][1] !== MATCHED) {
        goTo(index);
        return;
      }
    }
  }

  function openTrial(target = 0) {
    const [index, ...rest] = fit().trials[part("trial").selectedIndex];
    trial = subject.trials[index];
    predictions = rest;
    draw("goal", trial.goal);
    drawTimeline();
    goTo(target);
  }

  function openModel(target = 0) {
    fillSelect("trial", fit().trials.map(([index]) => {
      const { number, moves, solved, condition } = subject.trials[index];
      const facts = [count(moves.length, "move"), solved ? "solved" : "unsolved", condition];
      return [`${number} (${facts.filter(Boolean).join(", ")})`, number];
    }));
    openTrial(target);
  }

  function openSubject() {
    const index = part("subject").selectedIndex;
    subject = JSON.parse(packedSubjects[index].textContent);
    part("stamp").hidden = !subjects[index][1];
    fillSelect("model", subject.fits.map(({ model }) => [models[model], model]));
    openModel();
  }

  function turn(name, direction) {
    const select = part(name);
    if (select.options[select.selectedIndex + direction]) {
      select.selectedIndex += direction;
      select.dispatchEvent(new Event("change"));
    }
  }

  // Left and right work anywhere that has no use for them. The other keys scroll the page, or
  // work a menu, unless the viewer has the focus.
  function actionFor({ key, shiftKey, target }) {
    const inside = root.contains(target);
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction && (inside || !target.closest?.(".rows"))) {
      return () => (shiftKey ? goToMismatch(direction) : goTo(step + direction));
    }
    return inside && target.tagName !== "SELECT" && {
      Home: () => goTo(0),
      End: () => goTo(trial.moves.length),
      ArrowUp: () => turn("trial", -1),
      ArrowDown: () => turn("trial", 1),
      PageUp: () => turn("subject", -1),
      PageDown: () => turn("subject", 1),
    }[key];
  }

  document.addEventListener("keydown", (event) => {
    const action = !event.altKey && !event.ctrlKey && !event.metaKey && actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  part("subject").addEventListener("change", openSubject);
  part("trial").addEventListener("change", () => openTrial());
  part("model").addEventListener("change", () => openModel(step));
  part("previous").addEventListener("click", () => goTo(step - 1));
  part("next").addEventListener("click", () => goTo(step + 1));
  part("mismatch").addEventListener("click", () => goToMismatch(1));
  part("timeline").addEventListener("click", ({ clientX, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    goTo(Math.floor((((clientX - box.left) * TIMELINE.width) / box.width - TIMELINE.left) / timelineSlot()));
  });

  fillSelect("subject", subjects.map(([name], index) => [name, index]));
  openSubject();
})();
