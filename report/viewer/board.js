// Draws a scene (tasks/scene.h) as SVG, with arrows for moves.
//
// A scene is {notation, set, stands}: the set holds the stage and the pieces, and each piece stands
// at [place, level]. A move is its words and then [object, from, to] for each part.
"use strict";

function addShape(parent, name, attributes, text) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    shape.setAttribute(key, value);
  }
  if (text !== undefined) {
    shape.textContent = text;
  }
  parent.append(shape);
  return shape;
}

function drawMark(svg, [kind, x1, y1, x2, y2, text]) {
  if (kind === "bar") {
    addShape(svg, "path", { class: "stand", d: `M${x1} ${y1}L${x2} ${y2}` });
  } else if (kind === "cell") {
    addShape(svg, "rect", { class: "cell", x: x1, y: y1, width: x2 - x1, height: y2 - y1 });
  } else {
    addShape(svg, "text", { x: x1, y: y1 }, text);
  }
}

// The model's arrow bows further than the subject's, so that both show when they agree.
function drawArrow(svg, [x1, y1], [x2, y2], who, straight) {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  const isModel = who === "model";
  let from, bend, to;
  if (straight) {
    const side = isModel ? 8 : -8;
    from = [x1 + 14 * dx - side * dy, y1 + 14 * dy + side * dx];
    to = [x2 - 14 * dx - side * dy, y2 - 14 * dy + side * dx];
    bend = from;
  } else {
    const inset = isModel ? -4 : 12;
    from = [x1 + inset * dx, y1];
    to = [x2 - inset * dx, y2];
    bend = [(x1 + x2) / 2, y1 - (isModel ? 88 : 48)];
  }
  const degrees = (Math.atan2(to[1] - bend[1], to[0] - bend[0]) * 180) / Math.PI;
  addShape(svg, "path", { class: `arrow ${who}`, d: `M${from}Q${bend} ${to}` });
  addShape(svg, "path", { class: `head ${who}`, d: "M4 0l-10 -5v10z", transform: `translate(${to}) rotate(${degrees})` });
}

// `moves` maps "person" and "model" to their moves, if any.
function drawScene(svg, { notation, set, stands }, moves = {}) {
  svg.replaceChildren();
  svg.setAttribute("aria-label", notation);
  svg.setAttribute("viewBox", `0 0 ${set.width} ${set.height}`);
  set.marks.forEach((mark) => drawMark(svg, mark));
  const moved = (moves.person || []).slice(1).map(([object]) => object);
  stands.forEach(([place, level], index) => {
    if (place >= 0) {
      const { label, fill, width, height, radius } = set.pieces[index];
      const [x, seat] = set.places[place].seat;
      const y = seat - level * height;
      const look = moved.includes(index) ? "piece moved" : "piece";
      addShape(svg, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: radius, fill, class: look });
      addShape(svg, "text", { x, y }, label);
    }
  });
  if (stands.every(([place]) => place < 0)) {
    addShape(svg, "text", { x: set.width / 2, y: 24 }, set.caption || notation);
  }
  for (const [who, move] of Object.entries(moves)) {
    for (const [, from, to] of move.slice(1)) {
      drawArrow(svg, set.places[from].anchor, set.places[to].anchor, who, set.grid);
    }
  }
}
