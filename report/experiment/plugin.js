// The experiment as a jsPsych 8 plugin, which this script leaves in `jsPsychSubtower`. A trial of it
// plays on from where the participant's record stops. Its data has the form of the page's own file.
import { make } from "../web/dom.js";
import { askName } from "./pages.js";
import { nameIn } from "./plan.js";
import { SessionRecord } from "./record.js";
import { Sitting } from "./sitting.js";

/**
 * @typedef {object} PluginTrial
 * @property {string | null} participant  By default, as the address gives it.
 * @property {number | null} list
 * @property {number | null} until  The design's trial after which to stop; by default, its last.
 * @property {boolean} consent  Whether to ask for the design's consent.
 */

/** jsPsych's ParameterType, which a plain script cannot import. */
const TYPE = { BOOL: 0, STRING: 1, INT: 2, COMPLEX: 13 };

/** For each participant, how many problems this page's earlier trials have handed to jsPsych. */
const handedOver = new Map();

class SubtowerPlugin {
  static info = {
    name: "subtower",
    version: VERSION,
    parameters: {
      participant: { type: TYPE.STRING, default: null },
      list: { type: TYPE.INT, default: null },
      until: { type: TYPE.INT, default: null },
      consent: { type: TYPE.BOOL, default: true },
    },
    data: {
      subject: { type: TYPE.STRING },
      declined: { type: TYPE.BOOL },
      design: { type: TYPE.COMPLEX },
      problems: { type: TYPE.COMPLEX, array: true },
    },
  };

  /**
   * @param {HTMLElement} display
   * @param {PluginTrial} trial
   * @param {() => void} [onLoad]
   */
  async trial(display, { participant, list, until, consent }, onLoad) {
    const root = make("div", { className: "subtower", lang: PLAN.language });
    display.replaceChildren(make("style", {}, STYLE), root);
    onLoad?.();
    const parameters = Object.fromEntries(new URLSearchParams(location.search));
    const subject = String(participant ?? "") || nameIn(parameters) || await askName(root.appendChild(make("div")), PLAN);
    const record = new SessionRecord(PLAN, { subject, parameters, list: list ?? parameters.list });
    const sitting = new Sitting(root, record);
    const declined = consent && !(await sitting.askConsent());
    const first = handedOver.get(subject) ?? 0;
    const end = declined ? first : sitting.steps.filter((step) => step.practice || step.number <= (until ?? Infinity)).length;
    if (!declined) {
      await sitting.play(end);
    }
    sitting.close();
    handedOver.set(subject, Math.max(first, end));
    return { ...record.contents(record.log.problems.slice(first, end)), declined };
  }
}

Object.assign(globalThis, { jsPsychSubtower: SubtowerPlugin });
