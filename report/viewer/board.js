// Draws a position of any task as SVG, with arrows for moves.
//
// A task is {shape, noun, places: [[name, capacity, row, column]]}. A board is its notation and
// then [name, size, place, height, colour] for each object; a partial goal has -1 for what it leaves
// open. A move is its notation and then [object, from, to] for each part.
"use strict";

const COLOURS = new Map([
  ["red", "#f0a070"], ["green", "#7fd0b8"], ["blue", "#8cc4ec"], ["yellow", "#f5ec80"],
  ["black", "#a8a8a8"], ["white", "#ffffff"],
]);
const PLAIN_COLOUR = "#dfe5ea";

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

function objectsOf(task, board) {
  const usualColour = (index) => (task.shape === "balls" && [...COLOURS.values()][index]) || PLAIN_COLOUR;
  return board.slice(1).map(([name, size, place, height, colour], index) => (
    { name, size, place, height, index, fill: COLOURS.get(colour) || usualColour(index) }));
}

// Each layout draws its places and returns the picture's size, where each object goes, and the
// point at which arrows meet each place.
function layOutPegs(svg, task, objects) {
  const balls = task.shape === "balls";
  const step = balls ? 30 : 17;
  const spacing = balls ? 80 : 130;
  const tallest = Math.max(1, ...task.places.map(([, capacity]) => capacity || objects.length));
  const floor = 62 + tallest * step;
  const largest = Math.max(2, ...objects.map((object) => object.size));
  const centre = (place) => (place + 0.5) * spacing;
  task.places.forEach(([name, capacity], place) => {
    const x = centre(place);
    const peg = (capacity || objects.length) * step + 6;
    addShape(svg, "path", { class: "stand", d: `M${x - spacing * 0.46} ${floor + 2}h${spacing * 0.92}M${x} ${floor}v${-peg}` });
    addShape(svg, "text", { x, y: floor + 16 }, name);
  });
  return {
    width: task.places.length * spacing,
    height: floor + 26,
    anchor: (place) => [centre(place), 50],
    box: (object) => {
      const width = balls ? step : 30 + (84 * (object.size - 1)) / (largest - 1);
      return { x: centre(object.place) - width / 2, y: floor - (object.height + 1) * step, width, height: step, rx: step / 2 };
    },
  };
}

function layOutCells(svg, task) {
  const piles = task.shape === "piles";
  const [width, height, top] = piles ? [110, 56, 56] : [56, 56, 2];
  const corner = (place) => [2 + task.places[place][3] * width, top + task.places[place][2] * height];
  task.places.forEach(([name], place) => {
    const [x, y] = corner(place);
    addShape(svg, "rect", { class: "cell", x, y, width, height });
    if (piles) {
      addShape(svg, "text", { x: x + width / 2, y: y + height + 12 }, name);
    }
  });
  const corners = task.places.map((_, place) => corner(place));
  return {
    width: Math.max(...corners.map(([x]) => x)) + width + 2,
    height: Math.max(...corners.map(([, y]) => y)) + height + (piles ? 24 : 2),
    anchor: (place) => [corner(place)[0] + width / 2, corner(place)[1] + (piles ? -6 : height / 2)],
    box: ({ place }) => ({ x: corner(place)[0] + 5, y: corner(place)[1] + 5, width: width - 10, height: height - 10, rx: 5 }),
  };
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
function drawBoard(svg, task, board, moves = {}) {
  svg.replaceChildren();
  svg.setAttribute("aria-label", board[0]);
  const objects = objectsOf(task, board);
  const onPegs = task.shape === "disks" || task.shape === "balls";
  const layout = (onPegs ? layOutPegs : layOutCells)(svg, task, objects);
  svg.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
  const moved = (moves.person || []).slice(1).map(([object]) => object);
  const placed = objects.filter((object) => object.place >= 0);
  const stacked = task.places.map(() => 0);
  for (const object of [...placed].sort((a, b) => b.size - a.size)) {
    const box = layout.box(object.height < 0 ? { ...object, height: stacked[object.place]++ } : object);
    addShape(svg, "rect", { ...box, fill: object.fill, class: moved.includes(object.index) ? "piece moved" : "piece" });
    addShape(svg, "text", { x: box.x + box.width / 2, y: box.y + box.height / 2 }, task.shape === "piles" ? object.size : object.name);
  }
  if (placed.length === 0) {
    addShape(svg, "text", { x: layout.width / 2, y: 24 }, task.shape === "piles" ? "any pile empty" : board[0]);
  }
  for (const [who, move] of Object.entries(moves)) {
    for (const [, from, to] of move.slice(1)) {
      drawArrow(svg, layout.anchor(from), layout.anchor(to), who, task.shape === "tiles");
    }
  }
}

