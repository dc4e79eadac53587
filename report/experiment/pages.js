// The screens that hold only words and buttons.
import { make, makeButton } from "../web/dom.js";
import { say } from "./plan.js";

/** @import { Plan } from "./plan.js" */

/** With this many UTF-16 units, a name stays within the store's 255 bytes. */
const LONGEST_NAME = 80;

/**
 * @param {HTMLElement} screen
 * @param {string} title
 * @param {string} text  An empty line ends a paragraph.
 * @param {...HTMLElement} controls
 */
export function showPage(screen, title, text, ...controls) {
  const heading = make("h1", { tabIndex: -1 }, title);
  const paragraphs = text.split(/\n\s*\n/).filter(Boolean).map((paragraph) => make("p", { dir: "auto" }, paragraph));
  screen.className = "reading";
  screen.replaceChildren(heading, ...paragraphs, make("div", { className: "controls" }, ...controls));
  heading.focus();
  scrollTo(0, 0);
}

/**
 * Shows a page, and waits for one of the answers. A lone answer has the focus, so Enter gives it.
 * @param {HTMLElement} screen
 * @param {string} title
 * @param {string} text
 * @param {...string} answers
 * @returns {Promise<number>} Its index.
 */
export function ask(screen, title, text, ...answers) {
  return new Promise((answer) => {
    const buttons = answers.map((label, index) => makeButton(label, () => answer(index), index ? "quiet" : ""));
    showPage(screen, title, text, ...buttons);
    if (buttons.length === 1) {
      buttons[0].focus({ preventScroll: true });
    }
  });
}

/**
 * Asks for a name and puts it in the address, where a reload will find it.
 * @param {HTMLElement} screen
 * @param {Plan} plan
 * @returns {Promise<string>}
 */
export function askName(screen, plan) {
  return new Promise((answer) => {
    const field = make("input", { required: true, maxLength: LONGEST_NAME, pattern: ".*\\S.*", autocomplete: "off" });
    const form = make("form", {}, make("label", {}, say(plan, "name"), field), make("button", {}, say(plan, "continue")));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const address = new URL(location.href);
      address.searchParams.set("participant", field.value.trim());
      history.replaceState(history.state, "", address);
      answer(field.value.trim());
    });
    showPage(screen, say(plan, "title"), "", form);
    field.focus();
  });
}
