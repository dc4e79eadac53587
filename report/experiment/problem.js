// The screen on which a problem is played: the board, its goal, what is left of the limits, and what
// the participant is told after a move.
import { drawScene, unpackScene } from "../web/board.js";
import { addShape, make, makeButton } from "../web/dom.js";
import { Attempt } from "./attempt.js";
import { say } from "./plan.js";
import { PlayTable } from "./table.js";

/**
 * @import { Plan, Step } from "./plan.js"
 * @import { ProblemLog, SessionRecord } from "./record.js"
 * @typedef {Step & {number: number, of: number}} NumberedStep
 */

/** Long enough to see the last move land. */
const LINGER_MS = 700;
const TICK_MS = 200;

/**
 * @param {Plan} plan
 * @param {NumberedStep} step
 */
export function titleOf(plan, { practice, number, of }) {
  return say(plan, practice ? "practice" : "problem", { number, of });
}

/**
 * @param {Plan} plan
 * @param {NumberedStep} step
 * @returns {ProblemLog}
 */
function newProblemLog(plan, { problem, number, practice, columns }) {
  const { task, graph, start, goal } = plan.problems[problem];
  return {
    trial: number, practice, task, columns,
    start: unpackScene(plan.pool, plan.graphs[graph][start][0]).notation,
    goal: unpackScene(plan.pool, goal).notation,
    began: new Date().toISOString(),
    outcome: null,
    events: [],
  };
}

/** @param {Attempt} attempt */
function makeGoal({ plan, problem }) {
  const scene = unpackScene(plan.pool, problem.goal);
  const figure = make("figure", { className: scene.set.grid ? "goal grid" : "goal" }, make("figcaption", {}, say(plan, "goal")));
  figure.style.setProperty("--aspect", String(scene.set.width / scene.set.height));
  drawScene(addShape(figure, "svg", { role: "img" }), scene);
  return figure;
}

/**
 * It takes two presses, since one may be a slip of the thumb.
 * @param {Attempt} attempt
 */
function makeGiveUp(attempt) {
  const [first, second] = ["give_up", "give_up_again"].map((word) => say(attempt.plan, word));
  let isArmed = false;
  const arm = (/** @type {boolean} */ armed) => {
    isArmed = armed;
    button.textContent = armed ? second : first;
  };
  const button = makeButton(first, () => (isArmed ? attempt.checkTime() || attempt.end("gave up") : arm(true)), "quiet");
  return { button, disarm: () => arm(false) };
}

/** @param {Attempt} attempt */
function whatIsLeft(attempt) {
  const { plan, step: { moveLimit, timeLimitMs } } = attempt;
  const usedMs = attempt.log.outcome ? attempt.lastMs() : attempt.msAt();
  const seconds = Math.max(0, Math.ceil((timeLimitMs - usedMs) / 1000));
  return [
    moveLimit && say(plan, "moves_left", { moves: moveLimit - attempt.moves }),
    timeLimitMs && say(plan, "time_left", { seconds }),
  ].filter(Boolean).join(" · ");
}

/** @param {Attempt} attempt */
function whatToSay({ plan, log, remark }) {
  if (log.outcome) {
    return say(plan, log.outcome.replace(" ", "_"));
  }
  return remark ? say(plan, remark.word, { reason: remark.reason ?? "" }) : "";
}

/**
 * Shows the screen, and returns the function that brings it up to date.
 * @param {HTMLElement} screen
 * @param {Attempt} attempt
 * @param {string} title
 * @param {AbortSignal} signal
 */
function showAttempt(screen, attempt, title, signal) {
  const { plan } = attempt;
  const table = new PlayTable(attempt, signal);
  const left = make("span", { className: "left" });
  const message = make("p", { className: "message", role: "status" });
  const giveUp = makeGiveUp(attempt);
  const heading = make("h1", { tabIndex: -1 }, title);
  screen.className = "playing";
  screen.replaceChildren(
    make("header", {}, heading, left),
    make("div", { className: "boards" }, makeGoal(attempt), table.element),
    message,
    make("footer", {}, make("p", {}, say(plan, "controls")), ...(plan.mayGiveUp ? [giveUp.button] : [])));
  heading.focus();
  const timer = setInterval(() => {
    attempt.checkTime();
    left.textContent = whatIsLeft(attempt);
  }, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return () => {
    table.draw();
    giveUp.disarm();
    left.textContent = whatIsLeft(attempt);
    message.textContent = whatToSay(attempt);
  };
}

/**
 * Plays a new problem to its end, or else the unfinished one whose log is given.
 * @param {HTMLElement} screen
 * @param {SessionRecord} record
 * @param {NumberedStep} step
 * @param {ProblemLog | undefined} unfinished
 * @param {{signal: AbortSignal, onAttempt: (attempt: Attempt) => void}} session
 */
export async function playProblem(screen, record, step, unfinished, session) {
  // The clock starts with the frame in which the board is first drawn.
  const onset = unfinished ? 0 : await new Promise(requestAnimationFrame);
  const log = unfinished ?? newProblemLog(record.plan, step);
  const playing = new AbortController();
  session.signal.addEventListener("abort", () => playing.abort(), { signal: playing.signal });
  await new Promise((finish) => {
    const attempt = new Attempt(record.plan, step, log, () => {
      record.save();
      update();
      if (log.outcome) {
        playing.abort();
        setTimeout(finish, LINGER_MS);
      }
    });
    const update = showAttempt(screen, attempt, titleOf(record.plan, step), playing.signal);
    session.onAttempt(attempt);
    if (unfinished) {
      attempt.resume();
    } else {
      record.log.problems.push(log);
      record.log.pages_read = 0;
      attempt.begin(onset);
      attempt.onChange();
    }
  });
}
