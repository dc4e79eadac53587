// One attempt at a problem. Every action becomes an event in the log, and the position follows from
// the events alone, so an attempt is rebuilt from its log after a reload. What a move leads to, and
// whether it is allowed, is looked up in the plan's table.
import { piecesIn, unpackScene } from "../web/board.js";

/**
 * @import { Plan, Step } from "./plan.js"
 * @import { LogEntry, Outcome, ProblemLog } from "./record.js"
 * @typedef {{word: string, reason?: string}} Remark  What to tell the participant.
 */

export class Attempt {
  /**
   * @param {Plan} plan
   * @param {Step} step
   * @param {ProblemLog} log
   * @param {() => void} onChange
   */
  constructor(plan, step, log, onChange) {
    this.plan = plan;
    this.step = step;
    this.log = log;
    this.onChange = onChange;
    this.problem = plan.problems[step.problem];
    this.graph = plan.graphs[this.problem.graph];
    this.state = this.problem.start;
    this.moves = 0;
    /** @type {number | null} The place whose top piece has been lifted. */
    this.held = null;
    /** @type {Remark | null} */
    this.remark = null;
    this.isAway = false;
    this.origin = 0;
    log.events.forEach((entry) => this.follow(entry));
  }

  scene() {
    return unpackScene(this.plan.pool, this.graph[this.state][0]);
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  outcomeOf(from, to) {
    return this.graph[this.state][1 + from * this.problem.places.length + to];
  }

  /**
   * @param {number} next
   * @returns {Remark | null}
   */
  feedbackOn(next) {
    if (!this.step.feedback || this.problem.distances === null) {
      return null;
    }
    const distances = this.plan.pool[this.problem.distances];
    const [before, after] = [this.state, next].map((state) => distances[state] ?? Infinity);
    return { word: after < before ? "closer" : after > before ? "farther" : "no_closer" };
  }

  /** @param {LogEntry} entry */
  follow({ event, from = "", to = "" }) {
    const [source, destination] = [from, to].map((name) => this.problem.places.indexOf(name));
    if (event === "blur" || event === "focus") {
      this.isAway = event === "blur";
    } else if (event === "lift") {
      [this.held, this.remark] = [source, null];
    } else if (event === "put-back") {
      this.held = null;
    } else if (event === "illegal") {
      this.held = null;
      this.remark = { word: "illegal", reason: this.plan.pool[-1 - this.outcomeOf(source, destination)] };
    } else if (event === "drop") {
      const next = this.outcomeOf(source, destination);
      [this.held, this.remark] = [null, this.feedbackOn(next)];
      this.state = next;
      this.moves += 1;
    }
  }

  lastMs() {
    return this.log.events.at(-1)?.ms ?? 0;
  }

  /**
   * Times never fall, although the browser may hand over an input after a later event.
   * @param {number} [stamp]  On the clock of performance.now().
   */
  msAt(stamp = performance.now()) {
    return Math.max(this.lastMs(), Math.round((stamp - this.origin) * 10) / 10);
  }

  /** @param {LogEntry} entry */
  add(entry) {
    this.log.events.push(entry);
    this.follow(entry);
  }

  /** @param {number} stamp  When the problem appeared. */
  begin(stamp) {
    this.origin = stamp;
  }

  /** The monotonic clock starts again with the page, so the wall clock has to bridge the gap. */
  resume() {
    const ms = Math.max(this.lastMs(), Date.now() - Date.parse(this.log.began));
    this.origin = performance.now() - ms;
    if (!this.checkTime(ms)) {
      if (!this.isAway) {
        this.add({ event: "blur", ms: this.lastMs() });
      }
      this.add({ event: "reload", ms });
      this.add({ event: "focus", ms });
      this.onChange();
    }
  }

  /**
   * @param {Outcome} outcome
   * @param {number} [ms]
   */
  end(outcome, ms = this.msAt()) {
    if (!this.log.outcome) {
      this.log.outcome = outcome;
      this.held = null;
      this.add({ event: "end", ms });
      this.onChange();
    }
  }

  /**
   * Ends the attempt if its time is up, and says whether it is over.
   * @param {number} [ms]
   */
  checkTime(ms = this.msAt()) {
    if (this.step.timeLimitMs && ms > this.step.timeLimitMs) {
      this.end("time limit", this.step.timeLimitMs);
    }
    return this.log.outcome !== null;
  }

  /** @param {boolean} isAway */
  setAway(isAway) {
    const ms = this.msAt();
    if (isAway !== this.isAway && !this.checkTime(ms)) {
      this.add({ event: isAway ? "blur" : "focus", ms });
      this.onChange();
    }
  }

  /**
   * @param {number} place
   * @returns {Omit<LogEntry, "ms">}
   */
  meaningOf(place) {
    const { places } = this.problem;
    if (this.held === null) {
      return { event: piecesIn(this.scene(), place).length ? "lift" : "empty", from: places[place] };
    }
    const event = place === this.held ? "put-back" : this.outcomeOf(this.held, place) < 0 ? "illegal" : "drop";
    return { event, from: places[this.held], to: places[place] };
  }

  /**
   * The participant picks a place: to lift from, or to set down in.
   * @param {number} place
   * @param {string} input
   * @param {number} stamp
   */
  pick(place, input, stamp) {
    const ms = this.msAt(stamp);
    if (this.checkTime(ms)) {
      return;
    }
    this.add({ ...this.meaningOf(place), ms, input });
    if (this.problem.solved.includes(this.state)) {
      this.end("solved", ms);
    } else if (this.step.moveLimit && this.moves >= this.step.moveLimit) {
      this.end("move limit", ms);
    } else {
      this.onChange();
    }
  }
}
