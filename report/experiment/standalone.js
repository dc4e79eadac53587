// The experiment as a page of its own: who the participant is, and what becomes of their data.
import { find, make, makeButton } from "../web/dom.js";
import { findJatos, send } from "./host.js";
import { askName, showPage } from "./pages.js";
import { nameIn, say } from "./plan.js";
import { SessionRecord } from "./record.js";
import { Sitting } from "./sitting.js";

/**
 * @import { Jatos } from "./host.js"
 * @import { Participant } from "./record.js"
 */

/**
 * @param {HTMLElement} root
 * @param {Jatos | null} jatos
 * @returns {Promise<Participant>}
 */
async function identify(root, jatos) {
  const parameters = { ...Object.fromEntries(new URLSearchParams(location.search)), ...jatos?.urlQueryParameters };
  const serial = jatos?.studyResultId;
  const subject = nameIn(parameters) || (serial ? `jatos-${serial}` : await askName(root.appendChild(make("div")), PLAN));
  return { subject, parameters, serial, list: parameters.list };
}

/**
 * The last page. Whatever its news, the file can be downloaded from it.
 * @param {Sitting} sitting
 * @param {string} news
 * @param {...HTMLElement} controls
 */
function showEnd({ screen, record }, news, ...controls) {
  const save = makeButton(say(PLAN, "download"), () => record.download(), news === "sent" ? "quiet" : "");
  showPage(screen, say(PLAN, "finished"), `${say(PLAN, news)}\n\n${PLAN.closing}`, save, ...controls);
}

/** For a participant whose data no server holds: they must still be able to claim their pay. */
function completionLink() {
  return PLAN.completionUrl ? [make("a", { href: PLAN.completionUrl }, say(PLAN, "finish"))] : [];
}

/**
 * @param {Sitting} sitting
 * @param {Jatos} jatos
 */
async function submit(sitting, jatos) {
  showEnd(sitting, "sending");
  if (await send(jatos, sitting.record.text())) {
    const leave = () => (PLAN.completionUrl ? jatos.endStudyAndRedirect(PLAN.completionUrl) : jatos.startNextComponent());
    showEnd(sitting, "sent", makeButton(say(PLAN, "finish"), leave));
  } else {
    showEnd(sitting, "not_sent", makeButton(say(PLAN, "send_again"), () => submit(sitting, jatos), "quiet"), ...completionLink());
  }
}

async function runPage() {
  const root = find(".subtower", HTMLElement);
  const jatos = await findJatos();
  const record = new SessionRecord(PLAN, await identify(root, jatos));
  const sitting = new Sitting(root, record);
  if (!(await sitting.askConsent())) {
    showPage(sitting.screen, say(PLAN, "title"), say(PLAN, "declined"));
    jatos?.abortStudy("The participant did not consent.");
    return;
  }
  // Sending after each problem keeps what those who drop out have done.
  await sitting.play(Infinity, () => jatos && send(jatos, record.text()));
  if (jatos) {
    await submit(sitting, jatos);
  } else {
    showEnd(sitting, "hand_in", ...completionLink());
  }
}

// Back may bring the page out of the browser's cache with its clock stopped.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
runPage();
