// A participant's record: the file that `subtower import` reads, and also all that the page needs
// to go on after a reload. It is written to the browser's storage after every event.
import { download } from "../web/dom.js";
import { chooseList } from "./plan.js";

/**
 * @import { Plan } from "./plan.js"
 *
 * @typedef {object} LogEntry
 * @property {"lift" | "drop" | "put-back" | "illegal" | "empty" | "blur" | "focus" | "reload" | "end"} event
 * @property {number} ms  Since the problem appeared.
 * @property {string} [from]
 * @property {string} [to]
 * @property {string} [input]  "mouse", "touch", "pen" or "keyboard".
 *
 * @typedef {"solved" | "move limit" | "time limit" | "gave up"} Outcome
 *
 * @typedef {object} ProblemLog
 * @property {number} trial
 * @property {boolean} practice
 * @property {string} task
 * @property {string} start
 * @property {string} goal
 * @property {Record<string, string>} columns
 * @property {string} began  By the wall clock.
 * @property {Outcome | null} outcome
 * @property {LogEntry[]} events
 *
 * @typedef {object} SessionLog
 * @property {string} subject
 * @property {string} session  Tells apart two sittings under one name.
 * @property {boolean} simulated  A program drove the browser.
 * @property {number} list
 * @property {Record<string, string>} parameters  Those of the address, such as Prolific's.
 * @property {string | null} consented  When.
 * @property {number} pages_read  Of the instructions before the next problem.
 * @property {{event: string, at: string}[]} between  Losses of focus outside the problems.
 * @property {ProblemLog[]} problems
 *
 * @typedef {{subject: string, list?: unknown, serial?: unknown, parameters: Record<string, string>}} Participant
 */

const FILE_FORMAT = 1;

/** Serves where the browser's storage does not, for as long as the page lasts. */
const unstored = new Map();

/**
 * @param {Plan} plan
 * @param {Participant} participant
 * @returns {SessionLog}
 */
function newLog(plan, participant) {
  return {
    subject: participant.subject,
    session: crypto.getRandomValues(new Uint32Array(2)).join("-"),
    simulated: navigator.webdriver === true,
    list: chooseList(plan, participant),
    parameters: participant.parameters,
    consented: null,
    pages_read: 0,
    between: [],
    problems: [],
  };
}

/**
 * @param {string} key
 * @returns {SessionLog | null}
 */
function storedLog(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

export class SessionRecord {
  /**
   * Goes on with the participant's record, if this browser has one.
   * @param {Plan} plan
   * @param {Participant} participant
   */
  constructor(plan, participant) {
    this.plan = plan;
    this.key = `subtower ${plan.name} ${plan.digest} ${participant.subject}`;
    this.log = storedLog(this.key) ?? newLog(plan, participant);
    this.isStored = true;
    this.isTakenOver = false;
  }

  save() {
    if (this.isTakenOver) {
      return;
    }
    try {
      localStorage.setItem(this.key, JSON.stringify(this.log));
      unstored.delete(this.key);
      this.isStored = true;
    } catch {
      unstored.set(this.key, this.log);
      this.isStored = false;
    }
  }

  /**
   * Two windows would write over each other's moves, so the older one yields. The newer is heard
   * at once, because this changes a mark in storage.
   * @param {() => void} onTakenOver
   * @param {AbortSignal} signal
   */
  claim(onTakenOver, signal) {
    const mark = `${this.key} window`;
    addEventListener("storage", ({ key }) => {
      if (key === mark) {
        this.isTakenOver = true;
        onTakenOver();
      }
    }, { signal });
    try {
      localStorage.setItem(mark, String(Math.random()));
    } catch {
      this.isStored = false;
    }
  }

  /** @param {ProblemLog[]} [problems]  If not all. */
  contents(problems = this.log.problems) {
    const { subject, session, simulated, list, parameters, consented, between } = this.log;
    return {
      subtower_experiment: FILE_FORMAT,
      design_name: this.plan.name,
      subject, session, simulated, list, parameters, consented,
      browser: navigator.userAgent,
      window_size: [innerWidth, innerHeight],
      design: this.plan.design,
      between, problems,
    };
  }

  /** On one line, so that JATOS's export of many is JSON Lines. */
  text() {
    return `${JSON.stringify(this.contents())}\n`;
  }

  download() {
    const name = `${this.plan.name}-${this.log.subject}`.replace(/[^\p{L}\p{N}_-]+/gu, "_");
    download(`${name.slice(0, 100)}.json`, new Blob([this.text()], { type: "application/json" }));
  }
}
