// What plan.c has worked out from the design, and which part of it a participant gets.

/**
 * @import { Pool } from "../web/board.js"
 *
 * @typedef {[board: number, ...outcomes: number[]]} GraphState
 *   The puzzle's rules, as a table. Outcome `from * places + to` is the state to which that move
 *   leads or, if negative, -1 less the pool's index of the reason why it may not be made.
 *
 * @typedef {object} Problem
 * @property {string} task
 * @property {string[]} places  Their names in the task's notation.
 * @property {number} graph
 * @property {number} start  A state of the graph.
 * @property {number} goal  A board in the pool.
 * @property {number[]} solved  The states that meet the goal.
 * @property {number | null} distances  In the pool: each state's, if the design gives feedback.
 *
 * @typedef {object} Step  A problem, on the terms on which one participant meets it.
 * @property {number} problem
 * @property {boolean} practice
 * @property {Record<string, string>} columns
 * @property {number} moveLimit  0 if there is none.
 * @property {number} timeLimitMs  Likewise.
 * @property {boolean} feedback
 * @property {number[]} pages  In the pool: the instructions that come before it.
 *
 * @typedef {object} Plan
 * @property {string} name
 * @property {string} digest  Of the lists and problems: with the name, it keeps studies apart in storage.
 * @property {unknown} design
 * @property {string} language
 * @property {Record<string, string>} words
 * @property {string} consent  Empty if none is asked for.
 * @property {string} closing
 * @property {string} completionUrl
 * @property {boolean} mayGiveUp
 * @property {number[][]} lists  Each is a participant's steps, in the pool.
 * @property {Problem[]} problems
 * @property {GraphState[][]} graphs
 * @property {Pool} pool
 */

const NAME_PARAMETERS = ["PROLIFIC_PID", "participant", "subject", "workerId"];

/**
 * One of the plan's words, with each {name} filled in.
 * @param {Plan} plan
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function say(plan, key, values = {}) {
  return plan.words[key].replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/** @param {Record<string, string>} parameters  Those of the address. */
export function nameIn(parameters) {
  return NAME_PARAMETERS.map((key) => parameters[key]?.trim()).find(Boolean) ?? "";
}

/**
 * FNV-1a, with its high bits folded in, since a remainder sees only the weak low ones.
 * @param {string} text
 */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * With no server to count participants, the first of these decides: the list that was asked for,
 * the number in a name such as p07, a serial number from JATOS, and the name's hash.
 * @param {Plan} plan
 * @param {{subject: string, list?: unknown, serial?: unknown}} participant
 * @returns {number} From 1.
 */
export function chooseList(plan, { subject, list, serial }) {
  const numbers = [list, /^\D*(\d{1,5})$/.exec(subject)?.[1], serial].map(Number);
  const turn = numbers.find((number) => Number.isInteger(number) && number > 0) ?? hashOf(subject) + 1;
  return ((turn - 1) % plan.lists.length) + 1;
}

/**
 * A list's steps, each with its number among the practice problems or among the trials.
 * @param {Plan} plan
 * @param {number} list
 * @returns {(Step & {number: number, of: number})[]}
 */
export function stepsOf(plan, list) {
  /** @type {Step[]} */
  const steps = plan.lists[list - 1].map((index) => plan.pool[index]);
  const practice = steps.filter((step) => step.practice).length;
  return steps.map((step, index) => (step.practice
    ? { ...step, number: index + 1, of: practice }
    : { ...step, number: index + 1 - practice, of: steps.length - practice }));
}
