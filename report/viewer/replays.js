// Unpacks the replays that viewer.c and prediction.c put into the page. In the packed types, a
// number that stands for anything but a quantity is an index into the pool.
import { find } from "../web/dom.js";

/**
 * @import { Move, Pool } from "../web/board.js"
 *
 * @typedef {{label: string, name: string, baseline: boolean}} Model  Addresses use the label, and readers see the name.
 * @typedef {[model: number, ...trials: [number: number, moves: number, matched: number][]]} Standing
 * @typedef {[name: string, simulated: boolean, ...standings: Standing[]]} RankedSubject
 * @typedef {[number: number, board: number, move: number, timeMs: number | null, utterance?: string, excludedBy?: string]} Observation
 * @typedef {[choice: number, predictedMs?: number | null, thought?: number, pace?: number | null]} Prediction
 * @typedef {{number: number, solved: boolean, optimum: number, condition: string, goal: number, end: number, moves: Observation[]}} PackedTrial
 * @typedef {PackedTrial & {predictions: Map<number, Prediction[]>}} Trial  With those of each model that replayed it.
 * @typedef {{fits: [model: number, ...trials: [trial: number, ...predictions: Prediction[]][]][], trials: PackedTrial[]}} PackedSubject
 *
 * @typedef {{move: number, probability: number, reasons: string[]}} ChoiceOption
 * @typedef {[name: string, value: number | string][]} NamedValues
 *
 * @typedef {object} Position  Where the viewer is. Subjects and models are indices.
 * @property {number} subject
 * @property {number} model
 * @property {Trial} trial
 * @property {number} step  From 0 to the number of moves, which shows the final board.
 */

/** @type {{models: Model[], subjects: RankedSubject[], pool: Pool}} */
export const STUDY = JSON.parse(find("#replay-index", HTMLScriptElement).text);

const OUTCOMES = /** @type {const} */ (["mismatch", "match", "special"]);

/** @type {Map<number, Trial[]>} */
const unpackedSubjects = new Map();

/**
 * A subject's trials that a model replayed.
 * @param {number} subject
 * @param {number} model
 */
export function trialsOf(subject, model) {
  let trials = unpackedSubjects.get(subject);
  if (!trials) {
    /** @type {PackedSubject} */
    const packed = JSON.parse(document.querySelectorAll(".replay-subject")[subject].textContent ?? "");
    trials = packed.trials.map((trial) => ({ ...trial, predictions: new Map() }));
    for (const [fit, ...replayed] of packed.fits) {
      for (const [trial, ...predictions] of replayed) {
        trials[trial].predictions.set(fit, predictions);
      }
    }
    unpackedSubjects.set(subject, trials.sort((first, second) => first.number - second.number));
  }
  return trials.filter((trial) => trial.predictions.has(model));
}

/** @param {number} subject */
export function standingsOf(subject) {
  const [, , ...standings] = STUDY.subjects[subject];
  return standings;
}

/** @param {number} subject */
export function modelsOf(subject) {
  return standingsOf(subject).map(([model]) => model);
}

/**
 * @param {number} index
 * @returns {Move}
 */
export function moveAt(index) {
  return STUDY.pool[index];
}

/**
 * @param {number} index
 * @returns {string[]}
 */
function linesAt(index) {
  return STUDY.pool[index].map((/** @type {number} */ line) => STUDY.pool[line]);
}

/**
 * @param {number} index
 * @returns {NamedValues}
 */
function valuesAt(index) {
  return STUDY.pool[index].map((/** @type {[number, number]} */ [name, value]) => [STUDY.pool[name], value]);
}

/** @param {Prediction} prediction */
export function outcomeOf([choice]) {
  return OUTCOMES[STUDY.pool[choice][1]];
}

/**
 * @param {Prediction} prediction
 * @returns {{move: number, options: ChoiceOption[]}} The likeliest option comes first.
 */
export function choiceOf([choice]) {
  /** @type {number[]} */
  const [move, , ...packed] = STUDY.pool[choice];
  const options = packed.map((index) => STUDY.pool[index])
    .map(([option, probability, reasons]) => ({ move: option, probability, reasons: linesAt(reasons) }));
  return { move, options: options.sort((first, second) => second.probability - first.probability) };
}

/**
 * Null for a baseline. The cost is null in a fit that an older release stored.
 * @param {Prediction} prediction
 * @returns {{cycles: number, chunksFired: number, goals: string[], learned: string[], emitted: NamedValues, costMs: number | null, costScale: number} | null}
 */
export function thoughtOf([, , thought]) {
  if (thought === undefined) {
    return null;
  }
  const [cycles, chunksFired, goals, learned, emitted, costMs, costScale] = STUDY.pool[thought];
  return {
    cycles, chunksFired, costMs, costScale,
    goals: linesAt(goals), learned: linesAt(learned), emitted: valuesAt(emitted),
  };
}

/** @param {Pick<Position, "trial" | "model">} position */
export function predictionsAt({ trial, model }) {
  return trial.predictions.get(model) ?? [];
}

/** @param {number} ms */
export const inSeconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** @param {number} share  Nothing short of all or none is rounded to either. */
export function inPercent(share) {
  const whole = Math.round(100 * share);
  return share > 0 && whole === 0 ? "<1%" : share < 1 && whole === 100 ? ">99%" : `${whole}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
