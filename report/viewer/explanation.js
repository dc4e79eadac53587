// Says of one move what every model expected, and why the chosen model preferred its own.
import { make, makeButton } from "../web/dom.js";
import { choiceOf, counted, inPercent, inSeconds, moveAt, outcomeOf, predictionsAt, STUDY, thoughtOf } from "./replays.js";

/** @import { ChoiceOption, NamedValues, Position, Prediction } from "./replays.js" */

/**
 * @param {number} share
 * @param {string} text
 */
function makeGauge(share, text) {
  const gauge = make("span", { className: "gauge" }, text);
  gauge.style.setProperty("--share", `${100 * Math.min(1, share)}%`);
  return gauge;
}

/**
 * @param {string[]} lines
 * @param {"ol" | "ul"} [tag]
 */
const makeList = (lines, tag = "ul") => make(tag, {}, ...lines.map((line) => make("li", {}, line)));

/** @param {(string | Node)[][]} entries  Each is a term and its description. */
export function makeTerms(entries) {
  return entries.flatMap(([term, ...description]) => [make("dt", {}, term), make("dd", { dir: "auto" }, ...description)]);
}

/**
 * The options of a choice, with the subject's move among them even if it was given no chance.
 * @param {Prediction} prediction
 * @param {number} observed
 * @returns {ChoiceOption[]} None if the fit recorded no probabilities.
 */
function optionsWith(prediction, observed) {
  const { options } = choiceOf(prediction);
  const isListed = options.length === 0 || options.some(({ move }) => move === observed);
  return isListed ? options : [...options, { move: observed, probability: 0, reasons: [] }];
}

/**
 * The rows of the table of models.
 * @param {Position} position
 * @param {(model: number) => void} onPick
 */
export function compareModels({ trial, step, model: chosen }, onPick) {
  const observed = trial.moves[step][2];
  return [...trial.predictions].map(([model, predictions]) => {
    const prediction = predictions[step];
    const { name: label, baseline } = STUDY.models[model];
    const chance = optionsWith(prediction, observed).find(({ move }) => move === observed)?.probability;
    const name = makeButton(label, () => onPick(model), model === chosen ? "chosen" : "");
    name.tabIndex = -1;
    const ms = prediction[1] ?? null;
    return make("tr", {},
      make("th", { className: "text", scope: "row" }, name, baseline ? make("small", {}, " baseline") : ""),
      make("td", { className: "text" }, `${outcomeOf(prediction) === "match" ? "✓" : "✕"} ${moveAt(choiceOf(prediction).move)[0]}`),
      make("td", {}, chance === undefined ? "—" : makeGauge(chance, inPercent(chance))),
      make("td", {}, ms === null ? "—" : inSeconds(ms)));
  });
}

/**
 * @param {Prediction} prediction
 * @param {number} observed
 */
function explainOptions(prediction, observed) {
  const { move: predicted } = choiceOf(prediction);
  const options = optionsWith(prediction, observed).map(({ move, probability, reasons }) => {
    const whose = [move === predicted && "model’s", move === observed && "subject’s"].filter(Boolean).join(" and ");
    return make("li", {},
      makeGauge(probability, inPercent(probability)), ` ${moveAt(move)[0]} `,
      make("b", {}, whose && `(${whose})`), makeList(reasons));
  });
  return options.length ? make("ul", { className: "options" }, ...options) : moveAt(predicted)[0];
}

/** @param {string} name */
const isTime = (name) => name.endsWith("-ms");

/**
 * A timed operator emits NAME-ms and NAME-count.
 * @param {string} emittedName
 * @param {NamedValues} emitted
 */
function nameOfCost(emittedName, emitted) {
  const name = emittedName.replace(/-ms$/, "");
  const count = new Map(emitted).get(`${name}-count`) ?? 1;
  return count === 1 ? name : `${name} × ${count}`;
}

/**
 * The parts of the predicted time, before the pace multiplies them. What the named costs leave of
 * the whole is the time of the cycles and the base.
 * @param {Prediction} prediction
 * @returns {[string, number][]}
 */
function partsOfTime(prediction) {
  const [, predictedMs, , pace] = prediction;
  const thought = thoughtOf(prediction);
  if (!thought || thought.costMs === null || !predictedMs || !pace) {
    return [];
  }
  const costMs = thought.costScale * thought.costMs;
  /** @type {[string, number]} */
  const cycles = [`base and ${counted(thought.cycles, "cycle")}`, predictedMs / pace - costMs];
  /** @type {[string, number][]} */
  const named = thought.emitted.filter(([name]) => isTime(name))
    .map(([name, ms]) => [nameOfCost(name, thought.emitted), thought.costScale * Number(ms)]);
  const unnamed = costMs - named.reduce((sum, [, ms]) => sum + ms, 0);
  if (unnamed < -0.01 * costMs - 1) {
    // Then they are not all parts of the cost, and nothing says which are.
    return [cycles, ["costs", costMs]];
  }
  return [cycles, ...named, ["other costs", unnamed]];
}

/** @param {Prediction} prediction */
function explainTime(prediction) {
  const [, predictedMs, , pace] = prediction;
  const parts = partsOfTime(prediction).filter(([, ms]) => ms >= 5);
  const whole = parts.reduce((sum, [, ms]) => sum + ms, 0);
  const items = parts.map(([name, ms]) => make("li", {}, makeGauge(ms / whole, inSeconds(ms)), ` ${name}`));
  const paced = parts.length && pace !== 1 ? `, which is ${pace?.toFixed(2)} (its pace) times the sum of:` : "";
  return [`${inSeconds(predictedMs ?? 0)}${paced}`, make("ul", { className: "parts" }, ...items)];
}

/** @param {NamedValues} emitted */
function listValues(emitted) {
  const names = new Set(emitted.map(([name]) => name));
  const others = emitted.filter(([name]) => !isTime(name) && !(name.endsWith("-count") && names.has(name.replace(/count$/, "ms"))));
  return others.map(([name, value]) => `${name} ${value}`).join(", ");
}

/** @param {Position} position */
export function explainModel(position) {
  const prediction = predictionsAt(position)[position.step];
  const thought = thoughtOf(prediction);
  const entries = [["Options", explainOptions(prediction, position.trial.moves[position.step][2])]];
  if (typeof prediction[1] === "number") {
    entries.push(["Time", ...explainTime(prediction)]);
  }
  if (thought) {
    const values = listValues(thought.emitted);
    entries.push(
      ["Cycles", String(thought.cycles)],
      ["Goal stack", makeList(thought.goals, "ol")],
      ["Chunks", `${counted(thought.chunksFired, "firing")}; ${thought.learned.length} learned`, makeList(thought.learned)],
      ...(values ? [["Values", values]] : []));
  }
  return makeTerms(entries);
}

/**
 * Most moves are made in silence, so the last thing said is shown too.
 * @param {Position} position
 */
export function explainSubject({ trial, step }) {
  const [, , move, timeMs, utterance, excludedBy] = trial.moves[step];
  const spoken = trial.moves.slice(0, step).findLast((earlier) => earlier[4]);
  return makeTerms([
    ["Move", moveAt(move)[0]],
    ["Time", timeMs === null ? "not recorded" : inSeconds(timeMs)],
    ["Words", utterance || "—"],
    ...(!utterance && spoken ? [[`At move ${spoken[0]}`, spoken[4] ?? ""]] : []),
    ...(excludedBy ? [["Excluded by", excludedBy]] : []),
  ]);
}
