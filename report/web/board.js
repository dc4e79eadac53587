// Draws a scene (tasks/scene.h) as SVG, for the replay viewer and the experiment. It knows no
// puzzle: pack.c gives it every shape and position.
import { addShape } from "./dom.js";

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {[kind: "bar" | "cell" | "label", x1: number, y1: number, x2: number, y2: number, text: string]} Mark
 * @typedef {{name: string, seat: Point, anchor: Point, reach: [...Point, ...Point]}} Place
 * @typedef {{name: string, label: string, fill: string, ink: string, width: number, height: number, radius: number}} Piece
 * @typedef {{width: number, height: number, grid: boolean, caption: string, marks: Mark[], places: Place[], pieces: Piece[]}} SceneSet
 *   All of a scene but where its pieces stand.
 * @typedef {[place: number, level: number]} Stand  The place is -1 where a goal leaves it open.
 * @typedef {{notation: string, set: SceneSet, stands: Stand[]}} Scene
 * @typedef {[words: string, ...parts: [object: number, from: number, to: number][]]} Move
 * @typedef {any[]} Pool  Values that many records share, which refer to them by index.
 */

/**
 * @param {Pool} pool
 * @param {number} board
 * @returns {Scene}
 */
export function unpackScene(pool, board) {
  const [notation, set, ...stands] = pool[board];
  return { notation, set: pool[set], stands };
}

/**
 * The pieces in a place, as indices, from the bottom up.
 * @param {Scene} scene
 * @param {number} place
 */
export function piecesIn({ stands }, place) {
  return [...stands.keys()]
    .filter((piece) => stands[piece][0] === place)
    .sort((first, second) => stands[first][1] - stands[second][1]);
}

/**
 * "peg A: disk 2, disk 1", for those who cannot see it.
 * @param {Scene} scene
 * @param {number} place
 */
export function describePlace(scene, place) {
  const names = piecesIn(scene, place).map((piece) => scene.set.pieces[piece].name);
  return `${scene.set.places[place].name}: ${names.join(", ") || "—"}`;
}

/**
 * @param {Element} svg
 * @param {Mark} mark
 */
function drawMark(svg, [kind, x1, y1, x2, y2, text]) {
  if (kind === "bar") {
    addShape(svg, "path", { class: "stand", d: `M${x1} ${y1}L${x2} ${y2}` });
  } else if (kind === "cell") {
    addShape(svg, "rect", { class: "cell", x: x1, y: y1, width: x2 - x1, height: y2 - y1 });
  } else {
    addShape(svg, "text", { x: x1, y: y1 }, text);
  }
}

/**
 * @param {Element} piece  One that drawScene has returned.
 * @param {Point} centre
 */
export function placePiece(piece, centre) {
  piece.setAttribute("transform", `translate(${centre})`);
}

/**
 * @param {Element} svg
 * @param {SceneSet} set
 * @param {Piece} piece
 * @param {Stand} stand
 */
function drawPiece(svg, set, { label, fill, ink, width, height, radius }, [place, level]) {
  const piece = addShape(svg, "g", { class: "piece" });
  addShape(piece, "rect", { x: -width / 2, y: -height / 2, width, height, rx: radius, fill });
  addShape(piece, "text", { fill: ink, style: `font-size: ${Math.min(20, Math.max(12, 0.6 * height))}px` }, label);
  const [x, y] = set.places[place].seat;
  placePiece(piece, [x, y - level * height]);
  return piece;
}

/**
 * Replaces what the SVG shows, and returns the element of each piece that has a place.
 * @param {Element} svg
 * @param {Scene} scene
 */
export function drawScene(svg, scene) {
  const { notation, set, stands } = scene;
  svg.replaceChildren();
  svg.classList.add("scene");
  svg.setAttribute("viewBox", `0 0 ${set.width} ${set.height}`);
  set.marks.forEach((mark) => drawMark(svg, mark));
  let description = set.places.map((_, place) => describePlace(scene, place)).join("; ");
  if (stands.every(([place]) => place < 0)) {
    description = set.caption || notation;
    addShape(svg, "text", { x: set.width / 2, y: 24 }, description);
  }
  svg.setAttribute("aria-label", description);
  return stands.map((stand, index) => (stand[0] < 0 ? null : drawPiece(svg, set, set.pieces[index], stand)));
}

/**
 * Draws a move. Arrows of a higher rank bow further, so that all show when they agree.
 * @param {Element} svg
 * @param {SceneSet} set
 * @param {Move} move
 * @param {number} rank  0 or 1.
 * @param {string} look  A class.
 */
export function drawArrows(svg, set, [, ...parts], rank, look) {
  for (const [, source, destination] of parts) {
    const [[x1, y1], [x2, y2]] = [set.places[source].anchor, set.places[destination].anchor];
    const length = Math.hypot(x2 - x1, y2 - y1) || 1;
    const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
    const [inset, side] = set.grid ? [14, 16 * rank - 8] : [12 - 16 * rank, 0];
    const from = [x1 + inset * dx - side * dy, y1 + inset * dy + side * dx];
    const to = [x2 - inset * dx - side * dy, y2 - inset * dy + side * dx];
    const bend = set.grid ? from : [(x1 + x2) / 2, y1 - 48 - 40 * rank];
    const degrees = (Math.atan2(to[1] - bend[1], to[0] - bend[0]) * 180) / Math.PI;
    addShape(svg, "path", { class: `arrow ${look}`, d: `M${from}Q${bend} ${to}` });
    addShape(svg, "path", { class: `head ${look}`, d: "M4 0l-10 -5v10z", transform: `translate(${to}) rotate(${degrees})` });
  }
}
