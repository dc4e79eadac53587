// JATOS, where the page is served by it. Its script defines `jatos`; elsewhere that fails to load.

/**
 * @typedef {object} Jatos
 * @property {(callback: () => void) => void} onLoad
 * @property {Record<string, string>} [urlQueryParameters]
 * @property {string | number} studyResultId
 * @property {(data: string) => PromiseLike<unknown>} submitResultData  Replaces what was sent before.
 * @property {() => void} startNextComponent  After the last one, this ends the study.
 * @property {(url: string) => void} endStudyAndRedirect
 * @property {(message: string) => void} abortStudy
 */

const PATIENCE_MS = 20000;

/**
 * Whether something that may throw, fail or never answer has succeeded in good time.
 * @param {() => PromiseLike<unknown>} start
 * @returns {Promise<boolean>}
 */
function succeeds(start) {
  return new Promise((answer) => {
    setTimeout(() => answer(false), PATIENCE_MS);
    Promise.resolve().then(start).then(() => answer(true), () => answer(false));
  });
}

/**
 * Null without JATOS. One that does not start is still returned: sending to it then fails, and the
 * participant is told so.
 * @returns {Promise<Jatos | null>}
 */
export async function findJatos() {
  /** @type {Jatos | undefined} */
  const jatos = Reflect.get(globalThis, "jatos");
  if (jatos) {
    await succeeds(() => new Promise((ready) => jatos.onLoad(() => ready(true))));
  }
  return jatos ?? null;
}

/**
 * @param {Jatos} jatos
 * @param {string} text
 */
export function send(jatos, text) {
  return succeeds(() => jatos.submitResultData(text));
}
