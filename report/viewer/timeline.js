// A trial at a glance: the subject's times above the model's, and under them a strip for each model
// that shows which moves it matched.
import { addShape, make, makeButton } from "../web/dom.js";
import { outcomeOf, predictionsAt, STUDY } from "./replays.js";

/** @import { Position } from "./replays.js" */

const BAR_ROOM = 34;
const STRIP_ROOM = 16;
const WIDEST_SLOT_PX = 30;

/**
 * A row whose picture is one unit wide for each move, and is stretched to fit.
 * @param {HTMLElement | string} label
 * @param {Position} position
 * @param {number} height
 * @param {(step: number) => void} onPick
 */
function makeRow(label, { trial }, height, onPick) {
  const moves = Math.max(1, trial.moves.length);
  const row = make("div", { className: "row" }, make("span", {}, label));
  const svg = addShape(row, "svg", {
    viewBox: `0 0 ${moves} ${height}`, preserveAspectRatio: "none", "aria-hidden": "true",
    style: `height: ${height}px; max-width: ${moves * WIDEST_SLOT_PX}px`,
  });
  addShape(svg, "rect", { class: "cursor", width: 1, height });
  svg.addEventListener("click", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    onPick(Math.floor((/** @type {MouseEvent} */ (event).clientX - left) / width * moves));
  });
  return { row, svg };
}

/**
 * One path for each look, so that a trial of many thousand moves is still a few elements.
 * @param {Element} svg
 * @param {Position} position
 * @param {string} who
 * @param {(step: number) => [top: number, height: number] | null} extent
 */
function addBars(svg, position, who, extent) {
  /** @type {Record<string, string>} */
  const paths = {};
  predictionsAt(position).forEach((prediction, step) => {
    const bar = extent(step);
    const look = `bar ${who} ${outcomeOf(prediction) === "match" ? "" : "missed"} ${position.trial.moves[step][5] ? "excluded" : ""}`;
    paths[look] = (paths[look] ?? "") + (bar ? `M${step + 0.2} ${bar[0]}h.6v${bar[1]}h-.6z` : "");
  });
  Object.entries(paths).forEach(([look, d]) => addShape(svg, "path", { class: look, d }));
}

/**
 * @param {Position} position
 * @param {(step: number) => void} onPick
 */
function makeTimeRows(position, onPick) {
  const observed = position.trial.moves.map((move) => move[3]);
  const predicted = predictionsAt(position).map((prediction) => prediction[1] ?? null);
  const longest = [...observed, ...predicted].reduce((/** @type {number} */ most, ms) => Math.max(most, ms ?? 0), 1);
  const rows = /** @type {const} */ ([["Time", "person", observed], ["Predicted time", "model", predicted]]);
  return rows.filter(([, , times]) => times.some((ms) => ms !== null)).map(([label, who, times]) => {
    const { row, svg } = makeRow(label, position, BAR_ROOM + 2, onPick);
    addBars(svg, position, who, (step) => {
      const ms = times[step];
      const height = Math.max(2, BAR_ROOM * Math.sqrt((ms ?? 0) / longest));
      return ms === null ? null : [who === "person" ? BAR_ROOM + 1 - height : 1, height];
    });
    return row;
  });
}

/**
 * @param {HTMLElement} timeline
 * @param {Position} position
 * @param {(model: number, step?: number) => void} onPick
 */
export function drawTimeline(timeline, position, onPick) {
  const strips = [...position.trial.predictions.keys()].map((model) => {
    const name = makeButton(STUDY.models[model].name, () => onPick(model), model === position.model ? "chosen" : "");
    name.tabIndex = -1;
    const { row, svg } = makeRow(name, position, STRIP_ROOM, (step) => onPick(model, step));
    addBars(svg, { ...position, model }, model === position.model ? "model" : "other", () => [4, STRIP_ROOM - 8]);
    return row;
  });
  timeline.replaceChildren(...makeTimeRows(position, (step) => onPick(position.model, step)), ...strips);
}

/**
 * @param {HTMLElement} timeline
 * @param {number} step
 */
export function moveCursor(timeline, step) {
  timeline.querySelectorAll(".cursor").forEach((cursor) => cursor.setAttribute("x", String(step)));
}
