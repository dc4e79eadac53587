// The table that says which subjects or trials each model fits worst, and leads to their moves.
import { make, makeButton } from "../web/dom.js";
import { addressFor } from "./position.js";
import { standingsOf, STUDY } from "./replays.js";

/**
 * @typedef {object} RankedRow
 * @property {string} subject
 * @property {boolean} simulated
 * @property {number | undefined} trial
 * @property {number} moves
 * @property {number[]} shares  Of the moves that each model matched; NaN if it replayed none.
 *
 * @typedef {{heading: string, value: (row: RankedRow, index: number) => number}} RankedColumn
 */

/** More rows than this would be slow to draw. Sorting brings the others into view. */
const MOST_RANKED = 500;

/**
 * @param {number} subject
 * @param {number} [trial]  Without it, all the subject's trials together.
 * @returns {RankedRow}
 */
function rankedRow(subject, trial) {
  const [name, simulated] = STUDY.subjects[subject];
  const row = { subject: name, simulated, trial, moves: 0, shares: STUDY.models.map(() => NaN) };
  for (const [model, ...trials] of standingsOf(subject)) {
    const chosen = trials.filter(([number]) => trial === undefined || number === trial);
    const [moves, matched] = [1, 2].map((field) => chosen.reduce((sum, each) => sum + each[field], 0));
    row.shares[model] = matched / moves;
    row.moves = Math.max(row.moves, moves);
  }
  return row;
}

/** @param {boolean} byTrial */
function rankedRows(byTrial) {
  return [...STUDY.subjects.keys()].flatMap((subject) => {
    const numbers = new Set(standingsOf(subject).flatMap(([, ...trials]) => trials.map(([number]) => number)));
    return byTrial ? [...numbers].map((trial) => rankedRow(subject, trial)) : [rankedRow(subject)];
  });
}

/**
 * @param {RankedRow} row
 * @param {number} leading  The model to which the row's name leads.
 */
function makeRankedRow({ subject, simulated, trial, moves, shares }, leading) {
  const link = (/** @type {number} */ model, /** @type {string} */ text) => (
    make("a", { href: addressFor({ subject, trial, model: STUDY.models[model].label }) }, text));
  const name = link(leading, trial === undefined ? subject : `${subject}, trial ${trial}`);
  return make("tr", {},
    make("td", { className: "text label" }, name, simulated ? make("small", {}, " simulated") : ""),
    make("td", {}, String(moves)),
    ...shares.map((share, model) => make("td", {}, Number.isNaN(share) ? "—" : link(model, (100 * share).toFixed(1)))));
}

export class Ranking {
  /**
   * It starts with those whom the first model fits worst.
   * @param {HTMLTableElement} table
   * @param {HTMLElement} note
   */
  constructor(table, note) {
    this.table = table;
    this.note = note;
    /** @type {RankedColumn[]} */
    this.columns = [
      { heading: "Subject", value: (_, index) => index },
      { heading: "Moves", value: (row) => row.moves },
      ...STUDY.models.map(({ name }, model) => ({ heading: name, value: (/** @type {RankedRow} */ row) => row.shares[model] })),
    ];
    this.firstModel = this.columns.length - STUDY.models.length;
    this.sorted = this.firstModel;
    this.direction = 1;
    this.rows = rankedRows(false);
    this.headings = this.columns.map(({ heading }, column) => (
      make("th", { className: column ? "" : "text label", scope: "col" }, makeButton(heading, () => this.sortBy(column)))));
    table.createTHead().append(make("tr", {}, ...this.headings));
    this.body = table.createTBody();
    this.draw();
  }

  /** @param {boolean} byTrial */
  list(byTrial) {
    this.rows = rankedRows(byTrial);
    this.draw();
  }

  /** @param {number} column */
  sortBy(column) {
    this.direction = column === this.sorted ? -this.direction : 1;
    this.sorted = column;
    this.draw();
  }

  draw() {
    const { value } = this.columns[this.sorted];
    const keyed = this.rows.map((row, index) => ({ row, key: this.direction * value(row, index) }));
    keyed.sort((a, b) => Number(Number.isNaN(a.key)) - Number(Number.isNaN(b.key)) || a.key - b.key || 0);
    const leading = Math.max(0, this.sorted - this.firstModel);
    this.body.replaceChildren(...keyed.slice(0, MOST_RANKED).map(({ row }) => makeRankedRow(row, leading)));
    this.headings.forEach((heading, column) => {
      heading.ariaSort = column !== this.sorted ? null : this.direction > 0 ? "ascending" : "descending";
    });
    this.note.textContent = keyed.length > MOST_RANKED ? `These are the first ${MOST_RANKED} of ${keyed.length}.` : "";
  }
}
