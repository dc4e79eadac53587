// The replay viewer. One position says all that it shows: the menus, the board and the address are
// each drawn from it, and nothing is read back from them, so they cannot disagree.
import { drawArrows, drawScene, unpackScene } from "../web/board.js";
import { find } from "../web/dom.js";
import { compareModels, explainModel, explainSubject } from "./explanation.js";
import { addressOf, nearest, nextMismatch, nextStep, nextTrial, readAddress } from "./position.js";
import { Ranking } from "./ranking.js";
import { choiceOf, counted, modelsOf, moveAt, outcomeOf, predictionsAt, STUDY, trialsOf } from "./replays.js";
import { drawTimeline, moveCursor } from "./timeline.js";

/** @import { Position, Trial } from "./replays.js" */

const VERDICTS = { match: "match", mismatch: "mismatch", special: "made by a special-case rule, so a miss" };
const ADDRESS_RETRY_MS = 1000;

const part = (/** @type {string} */ name) => find(`#replay-${name}`, HTMLElement);
const menu = (/** @type {string} */ name) => find(`#replay-${name}`, HTMLSelectElement);
const picture = (/** @type {string} */ name) => find(`#replay-${name}`, SVGElement);
const viewer = find("#replay", HTMLElement);

/** @type {Position} */
let here = nearest({});
let addressTimer = 0;

// ---- Showing a position ----

/**
 * @param {Trial} trial
 * @param {number} model
 */
function countMatches(trial, model) {
  const matched = predictionsAt({ trial, model }).filter((prediction) => outcomeOf(prediction) === "match").length;
  return `${matched} of ${counted(trial.moves.length, "move")} matched`;
}

function showTrial() {
  const { subject, model, trial } = here;
  menu("subject").selectedIndex = subject;
  menu("model").replaceChildren(...modelsOf(subject).map((each) => (
    new Option(STUDY.models[each].name, String(each), false, each === model))));
  menu("trial").replaceChildren(...trialsOf(subject, model).map((each) => {
    const facts = [countMatches(each, model), each.solved ? "solved" : "unsolved", each.condition];
    return new Option(`${each.number} (${facts.filter(Boolean).join(", ")})`, String(each.number), false, each === trial);
  }));
  part("stamp").hidden = !STUDY.subjects[subject][1];
  part("model-name").textContent = STUDY.models[model].name;
  drawScene(picture("goal"), unpackScene(STUDY.pool, trial.goal));
  drawTimeline(part("timeline"), here, pick);
}

function showEnd() {
  const { trial, model } = here;
  drawScene(picture("board"), unpackScene(STUDY.pool, trial.end));
  part("position").textContent = "End of trial:";
  const optimum = trial.optimum < 0 ? "" : `; the optimum is ${trial.optimum}`;
  part("verdict").textContent = `${trial.solved ? "solved" : "unsolved"}; ${countMatches(trial, model)}${optimum}`;
  part("verdict").className = "";
  ["person", "why", "models"].forEach((name) => part(name).replaceChildren());
}

function showMove() {
  const { trial, step } = here;
  const [number, board, observed, , , excludedBy] = trial.moves[step];
  const prediction = predictionsAt(here)[step];
  const scene = unpackScene(STUDY.pool, board);
  const pieces = drawScene(picture("board"), scene);
  const [, ...parts] = moveAt(observed);
  parts.forEach(([object]) => pieces[object]?.classList.add("moved"));
  drawArrows(picture("board"), scene.set, moveAt(observed), 0, "person");
  drawArrows(picture("board"), scene.set, moveAt(choiceOf(prediction).move), 1, "model");
  part("position").textContent = `Move ${number} of ${trial.moves.at(-1)?.[0]}:`;
  part("verdict").textContent = VERDICTS[outcomeOf(prediction)] + (excludedBy ? " (excluded)" : "");
  part("verdict").className = outcomeOf(prediction);
  part("person").replaceChildren(...explainSubject(here));
  part("why").replaceChildren(...explainModel(here));
  part("models").replaceChildren(...compareModels(here, pick));
}

/**
 * @param {Position} position
 * @param {boolean} [wholly]  Even what seems not to have changed.
 */
function show(position, wholly = false) {
  const isElsewhere = wholly || position.trial !== here.trial || position.model !== here.model;
  here = position;
  if (isElsewhere) {
    showTrial();
  }
  (here.step < here.trial.moves.length ? showMove : showEnd)();
  moveCursor(part("timeline"), here.step);
  part("notice").textContent = "";
}

// ---- The address ----

/** Browsers ignore or refuse a flood of these, as from a key held down, so it is tried again. */
function writeAddress() {
  clearTimeout(addressTimer);
  const address = addressOf(here);
  try {
    history.replaceState({ replay: address }, "", address);
  } catch {
    // Tried again below.
  }
  if (location.hash !== address) {
    addressTimer = setTimeout(writeAddress, ADDRESS_RETRY_MS);
  }
}

/**
 * While the address points at some other part of the page, the history keeps the position.
 * @param {boolean} scrolls
 */
function followAddress(scrolls) {
  clearTimeout(addressTimer);
  const named = readAddress(location.hash);
  const wanted = named ?? readAddress(history.state?.replay ?? "");
  show(wanted?.position ?? here, true);
  history.replaceState({ replay: addressOf(here) }, "");
  if (named?.missing.length) {
    part("notice").textContent = `This report has no ${named.missing[0]} there; another is shown.`;
  }
  if (named && scrolls) {
    viewer.focus({ preventScroll: true });
    viewer.scrollIntoView();
  }
}

// ---- Going places ----

/**
 * @param {Position | null} position
 * @param {string} [otherwise]  What to say if there is none.
 */
function go(position, otherwise = "") {
  if (position) {
    show(position);
    writeAddress();
  } else {
    part("notice").textContent = otherwise;
  }
}

/** @param {Parameters<typeof nearest>[0]} change */
function adjust(change) {
  go(nearest({ ...here, trial: here.trial.number, ...change }));
}

/**
 * What was clicked is drawn anew, so the viewer itself takes the focus, and with it the keys.
 * @param {number} model
 * @param {number} [step]
 */
function pick(model, step = here.step) {
  adjust({ model, step });
  viewer.focus({ preventScroll: true });
}

/** @param {number} direction */
const stepOn = (direction) => go(nextStep(here, direction), `This is the ${direction > 0 ? "last" : "first"} position.`);

/** @param {number} direction */
const seekMismatch = (direction) => go(nextMismatch(here, direction), `There is no ${direction > 0 ? "later" : "earlier"} mismatch.`);

/** @type {Record<string, () => void>} */
const KEYS = {
  "ArrowLeft": () => stepOn(-1),
  "ArrowRight": () => stepOn(1),
  "Shift+ArrowLeft": () => seekMismatch(-1),
  "Shift+ArrowRight": () => seekMismatch(1),
  "Home": () => adjust({ step: 0 }),
  "End": () => adjust({ step: Infinity }),
  "ArrowUp": () => go(nextTrial(here, -1)),
  "ArrowDown": () => go(nextTrial(here, 1)),
  "PageUp": () => adjust({ subject: here.subject - 1, step: 0 }),
  "PageDown": () => adjust({ subject: here.subject + 1, step: 0 }),
};

/**
 * Keys work only while the viewer has the focus, and leave a menu those that it uses.
 * @param {KeyboardEvent} event
 */
function pressKey(event) {
  const { key, shiftKey, altKey, ctrlKey, metaKey, target } = event;
  const action = KEYS[shiftKey ? `Shift+${key}` : key];
  const isMenus = target instanceof HTMLSelectElement && key !== "ArrowLeft" && key !== "ArrowRight";
  if (action && !isMenus && !altKey && !ctrlKey && !metaKey) {
    event.preventDefault();
    action();
  }
}

function startViewer() {
  menu("subject").replaceChildren(...STUDY.subjects.map(([name], index) => new Option(name, String(index))));
  menu("subject").onchange = () => adjust({ subject: Number(menu("subject").value), step: 0 });
  menu("trial").onchange = () => adjust({ trial: Number(menu("trial").value), step: 0 });
  menu("model").onchange = () => adjust({ model: Number(menu("model").value) });
  part("previous").onclick = () => stepOn(-1);
  part("next").onclick = () => stepOn(1);
  part("previous-mismatch").onclick = () => seekMismatch(-1);
  part("mismatch").onclick = () => seekMismatch(1);
  viewer.addEventListener("keydown", pressKey);
  addEventListener("hashchange", () => followAddress(true));
  // A link to where the viewer already is changes no address.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) {
      followAddress(true);
    }
  });
  const ranking = new Ranking(find("#replay-ranking", HTMLTableElement), part("ranking-note"));
  menu("ranked").onchange = () => ranking.list(menu("ranked").value === "trials");
  followAddress(false);
  // Only now have the figures above taken up their room.
  addEventListener("load", () => followAddress(true));
}

startViewer();
