// Takes a participant through consent, instructions and problems, from wherever their record stops.
// The page of its own and the jsPsych plugin differ only in what comes before and after.
import { make, makeButton } from "../web/dom.js";
import { ask, showPage } from "./pages.js";
import { say, stepsOf } from "./plan.js";
import { playProblem, titleOf } from "./problem.js";

/**
 * @import { Attempt } from "./attempt.js"
 * @import { NumberedStep } from "./problem.js"
 * @import { SessionRecord } from "./record.js"
 */

export class Sitting {
  /**
   * @param {HTMLElement} root  Of the class "subtower".
   * @param {SessionRecord} record
   */
  constructor(root, record) {
    this.root = root;
    this.record = record;
    this.plan = record.plan;
    this.steps = stepsOf(record.plan, record.log.list);
    this.screen = make("div");
    this.warning = make("p", { className: "warning", hidden: true }, say(this.plan, "not_stored"));
    root.replaceChildren(this.warning, this.screen);
    /** @type {Attempt | null} */
    this.attempt = null;
    this.isAway = false;
    this.listening = new AbortController();
  }

  /** Nothing is watched or stored until the participant has consented. */
  listen() {
    const { root, listening: { signal } } = this;
    this.record.save();
    addEventListener("blur", () => this.setAway(true), { signal });
    addEventListener("focus", () => this.setAway(false), { signal });
    document.addEventListener("visibilitychange", () => this.setAway(document.hidden), { signal });
    addEventListener("beforeunload", (event) => {
      if (!this.record.isStored) {
        event.preventDefault();
      }
    }, { signal });
    this.record.claim(() => {
      this.close();
      const notice = make("div");
      root.replaceChildren(notice);
      showPage(notice, say(this.plan, "title"), say(this.plan, "other_window"));
    }, signal);
  }

  close() {
    this.listening.abort();
  }

  /** @param {boolean} isAway */
  setAway(isAway) {
    if (this.attempt && !this.attempt.log.outcome) {
      this.attempt.setAway(isAway);
    } else if (isAway !== this.isAway) {
      this.record.log.between.push({ event: isAway ? "blur" : "focus", at: new Date().toISOString() });
      this.record.save();
    }
    this.isAway = isAway;
  }

  /** @returns {Promise<boolean>} Whether the participant goes on. */
  async askConsent() {
    const { plan, record } = this;
    if (plan.consent && !record.log.consented) {
      if (await ask(this.screen, say(plan, "consent"), plan.consent, say(plan, "agree"), say(plan, "decline"))) {
        return false;
      }
      record.log.consented = new Date().toISOString();
      record.save();
    }
    return true;
  }

  /** @param {NumberedStep} step */
  async instruct({ pages }) {
    const { plan, record: { log } } = this;
    while (log.pages_read < pages.length) {
      const answers = ["continue", ...(log.pages_read ? ["back"] : [])].map((word) => say(plan, word));
      const back = await ask(this.screen, say(plan, "instructions"), plan.pool[pages[log.pages_read]], ...answers);
      log.pages_read += back ? -1 : 1;
      this.record.save();
    }
  }

  /** @param {NumberedStep} step */
  async getReady(step) {
    const { plan, record } = this;
    const last = record.log.problems.at(-1)?.outcome;
    const lines = [
      last && say(plan, "last_problem", { outcome: say(plan, last.replace(" ", "_")) }),
      step.moveLimit && say(plan, "moves_allowed", { moves: step.moveLimit }),
      step.timeLimitMs && say(plan, "time_allowed", { seconds: step.timeLimitMs / 1000 }),
    ];
    this.warning.hidden = record.isStored;
    const ready = ask(this.screen, titleOf(plan, step), lines.filter(Boolean).join("\n\n"), say(plan, "start"));
    if (last) {
      this.screen.append(makeButton(say(plan, "download_so_far"), () => record.download(), "link"));
    }
    await ready;
  }

  /**
   * Plays what is left of the first `count` steps.
   * @param {number} count
   * @param {() => void} [afterProblem]
   */
  async play(count, afterProblem) {
    this.listen();
    const onAttempt = (/** @type {Attempt} */ attempt) => {
      this.attempt = attempt;
    };
    for (const [index, step] of this.steps.slice(0, count).entries()) {
      const log = this.record.log.problems.at(index);
      if (!log) {
        await this.instruct(step);
        await this.getReady(step);
      }
      if (!log?.outcome) {
        await playProblem(this.screen, this.record, step, log, { signal: this.listening.signal, onAttempt });
        afterProblem?.();
      }
    }
  }
}
