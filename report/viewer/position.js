// Finding a position: from an address, and from another position.
import { modelsOf, outcomeOf, predictionsAt, STUDY, trialsOf } from "./replays.js";

/** @import { Position } from "./replays.js" */

/**
 * The nearest position that there is to the one wished for.
 * @param {{subject?: number, model?: number, trial?: number, step?: number}} wish  The trial by its number.
 * @returns {Position}
 */
export function nearest({ subject = 0, model = -1, trial: number, step = 0 }) {
  subject = Math.max(0, Math.min(STUDY.subjects.length - 1, subject));
  const models = modelsOf(subject);
  model = models.includes(model) ? model : models[0];
  const trials = trialsOf(subject, model);
  const trial = trials.find((each) => each.number === number) ?? trials[0];
  return { subject, model, trial, step: Math.max(0, Math.min(trial.moves.length, step)) };
}

/**
 * An address names things as the data do, so it still holds in a later report.
 * @param {{subject: string, model: string, trial?: number, move?: number | string}} names
 */
export function addressFor(names) {
  const given = Object.entries(names).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/** @param {Position} position */
export function addressOf({ subject, model, trial, step }) {
  const move = trial.moves[step]?.[0] ?? "end";
  return addressFor({ subject: STUDY.subjects[subject][0], trial: trial.number, model: STUDY.models[model].label, move });
}

/**
 * Null if the address is not about the viewer. `missing` lists what it names in vain.
 * @param {string} hash
 */
export function readAddress(hash) {
  const names = new URLSearchParams(hash.slice(1));
  if (!names.has("subject")) {
    return null;
  }
  const subject = STUDY.subjects.findIndex(([name]) => name === names.get("subject"));
  const model = STUDY.models.findIndex(({ label }) => label === names.get("model"));
  const position = nearest({ subject, model, trial: Number(names.get("trial") ?? NaN) });
  const { moves } = position.trial;
  const move = names.get("move");
  position.step = move === "end" ? moves.length : Math.max(0, moves.findIndex(([number]) => String(number) === move));
  const found = new URLSearchParams(addressOf(position).slice(1));
  const missing = [...found.keys()].filter((key) => names.has(key) && names.get(key) !== found.get(key));
  return { position, missing: missing.map((key) => `${key} ${names.get(key)}`) };
}

/**
 * The trials beyond this one, through this subject's and then the others' that the model replayed.
 * @param {Position} from
 * @param {number} direction  1 or -1.
 */
function* trialsBeyond({ subject, model, trial }, direction) {
  for (let next = subject; next in STUDY.subjects; next += direction) {
    const trials = modelsOf(next).includes(model) ? trialsOf(next, model) : [];
    const first = next === subject ? trials.indexOf(trial) + direction : direction > 0 ? 0 : trials.length - 1;
    for (let index = first; index in trials; index += direction) {
      yield { subject: next, model, trial: trials[index] };
    }
  }
}

/**
 * @param {Position} from
 * @param {number} direction
 * @returns {Position | null}
 */
export function nextTrial(from, direction) {
  const [next] = trialsBeyond(from, direction);
  return next ? { ...next, step: 0 } : null;
}

/**
 * @param {Position} from
 * @param {number} direction
 * @returns {Position | null}
 */
export function nextStep(from, direction) {
  const step = from.step + direction;
  if (step >= 0 && step <= from.trial.moves.length) {
    return { ...from, step };
  }
  const next = nextTrial(from, direction);
  return next && { ...next, step: direction > 0 ? 0 : next.trial.moves.length };
}

/**
 * @param {Omit<Position, "step">} where
 * @param {number} first
 * @param {number} direction
 * @returns {Position | null}
 */
function mismatchIn(where, first, direction) {
  const predictions = predictionsAt(where);
  for (let step = first; step in predictions; step += direction) {
    if (outcomeOf(predictions[step]) !== "match") {
      return { ...where, step };
    }
  }
  return null;
}

/**
 * @param {Position} from
 * @param {number} direction
 */
export function nextMismatch(from, direction) {
  let found = mismatchIn(from, from.step + direction, direction);
  for (const next of found ? [] : trialsBeyond(from, direction)) {
    found = mismatchIn(next, direction > 0 ? 0 : next.trial.moves.length - 1, direction);
    if (found) {
      break;
    }
  }
  return found;
}
