// The board that a participant plays on. A button lies over each place, so mouse, touch, keyboard
// and screen readers all pick places in the same way. A piece moves by two picks, or by a drag.
import { describePlace, drawScene, piecesIn, placePiece } from "../web/board.js";
import { addShape, make } from "../web/dom.js";

/**
 * @import { Point } from "../web/board.js"
 * @import { Attempt } from "./attempt.js"
 */

export class PlayTable {
  /**
   * @param {Attempt} attempt
   * @param {AbortSignal} signal  Ends its hold on the keyboard.
   */
  constructor(attempt, signal) {
    this.attempt = attempt;
    this.set = attempt.scene().set;
    this.element = make("div", { className: "table" });
    this.element.style.setProperty("--aspect", String(this.set.width / this.set.height));
    this.svg = addShape(this.element, "svg", { "aria-hidden": "true" });
    this.buttons = this.set.places.map((_, place) => this.addButton(place));
    /** @type {Element | null} */
    this.lifted = null;
    /** @type {number | null} The pointer that lifted the piece, until it is released. */
    this.dragger = null;
    addEventListener("pointermove", (event) => this.drag(event), { signal });
    addEventListener("pointerup", (event) => this.release(event), { signal });
    addEventListener("pointercancel", (event) => this.release(event), { signal });
    addEventListener("keydown", (event) => this.press(event), { signal });
  }

  /** @param {number} place */
  addButton(place) {
    const { width, height, places } = this.set;
    const [x1, y1, x2, y2] = places[place].reach;
    const button = make("button", { type: "button", className: "place" });
    const shares = [y1 / height, 1 - x2 / width, 1 - y2 / height, x1 / width];
    button.style.inset = shares.map((share) => `${100 * share}%`).join(" ");
    button.addEventListener("pointerdown", (event) => this.grab(place, event));
    // A click that no pointer made comes from Enter, the space bar or a screen reader.
    button.addEventListener("click", ({ detail, timeStamp }) => {
      if (detail === 0) {
        this.attempt.pick(place, "keyboard", timeStamp);
      }
    });
    this.element.append(button);
    return button;
  }

  draw() {
    const { held } = this.attempt;
    const scene = this.attempt.scene();
    const pieces = drawScene(this.svg, scene);
    this.buttons.forEach((button, place) => {
      button.setAttribute("aria-label", describePlace(scene, place));
      button.setAttribute("aria-pressed", String(place === held));
    });
    const top = held === null ? undefined : piecesIn(scene, held).at(-1);
    this.lifted = top === undefined ? null : pieces[top];
    if (held !== null && top !== undefined && this.lifted) {
      const [x, y] = this.set.places[held].anchor;
      this.lifted.classList.add("moved");
      this.svg.append(this.lifted);
      placePiece(this.lifted, [x, this.set.grid ? y : y - scene.set.pieces[top].height / 2]);
    }
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point} In the scene's units.
   */
  pointOf({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = this.set.width / width;
    return [(clientX - left) * scale, (clientY - top) * scale];
  }

  /**
   * @param {number} place
   * @param {PointerEvent} event
   */
  grab(place, event) {
    if (event.isPrimary && event.button === 0) {
      this.attempt.pick(place, event.pointerType, event.timeStamp);
      this.dragger = this.attempt.held === null ? null : event.pointerId;
    }
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (event.pointerId === this.dragger && this.lifted) {
      placePiece(this.lifted, this.pointOf(event));
    }
  }

  /**
   * Let go over its own place, or off the board, a piece stays lifted.
   * @param {PointerEvent} event
   */
  release(event) {
    if (event.pointerId !== this.dragger) {
      return;
    }
    this.dragger = null;
    const [x, y] = this.pointOf(event);
    const place = this.set.places.findIndex(({ reach: [x1, y1, x2, y2] }) => x >= x1 && x < x2 && y >= y1 && y < y2);
    const { held } = this.attempt;
    if (event.type === "pointerup" && place >= 0 && held !== null && place !== held) {
      this.attempt.pick(place, event.pointerType, event.timeStamp);
    } else {
      this.draw();
    }
  }

  /**
   * The place that a key stands for: by its name, by its number or, for Escape, the piece's own.
   * @param {string} key
   */
  placeFor(key) {
    const { held, problem: { places } } = this.attempt;
    const place = /^[1-9]$/.test(key) ? Number(key) - 1 : places.indexOf(key.toUpperCase());
    return key === "Escape" ? held : place in places ? place : null;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) {
      return;
    }
    const place = this.placeFor(event.key);
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction) {
      const now = this.buttons.findIndex((button) => button === document.activeElement);
      this.buttons[Math.max(0, Math.min(this.buttons.length - 1, now + direction))].focus();
    } else if (place !== null && !event.repeat) {
      this.attempt.pick(place, "keyboard", event.timeStamp);
    }
    // A key that is held down must not go on lifting and putting back.
    if (direction || place !== null || (event.repeat && event.key === "Enter")) {
      event.preventDefault();
    }
  }
}
