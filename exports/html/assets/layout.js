// Places a scene's boxes and their nodes, in pixels, to suit the room that the page has for them.
"use strict";

const PAD = 10;
const TITLE = 28;
const LANE_NAME = 230;

// A long name is broken in two, at the space or dash nearest to its middle.
function labelLines(node) {
  const gaps = [...node.label.matchAll(/(?<=\S{3})[ -](?=\S{3})/g)].map((gap) => gap.index + 1);
  if (node.label.length <= 15 || !gaps.length || isChange(node)) return [node.label];
  const fromMiddle = (place) => Math.abs(place - node.label.length / 2);
  const place = gaps.sort((a, b) => fromMiddle(a) - fromMiddle(b))[0];
  return [node.label.slice(0, place).trimEnd(), node.label.slice(place)];
}

const ruler = document.createElement("canvas").getContext("2d");
const cells = new WeakMap();

// The room for a node with its label under it.
function cellOf(node) {
  if (node.role) return { width: 250, height: 76, rise: 0 };
  if (!cells.has(node)) {
    const lines = labelLines(node);
    ruler.font = labelFont(node, 1);
    const width = Math.max(...lines.map((line) => ruler.measureText(line).width + 10), 2 * node.size + 16);
    cells.set(node, { width, height: 2 * node.size + LABEL_HEIGHT * lines.length + 12, rise: (LABEL_HEIGHT * lines.length) / 2 });
  }
  return cells.get(node);
}

const sumOf = (numbers) => numbers.reduce((all, one) => all + one, 0);

// Tries a layout at several widths, and keeps the one that can be shown largest.
function largest(room, layOut) {
  const tries = [1, 1.1, 1.2, 1.35, 1.5, 1.7, 2, 2.4, 3, 3.8].map((factor) => layOut(room.width * factor));
  const scale = (boxes) => Math.min(...boxes.flatMap((box) => [room.width / (box.x + box.width), room.height / (box.y + box.height)]));
  return tries.reduce((best, boxes) => (scale(boxes) > scale(best) ? boxes : best));
}

// Fills rows from left to right, each centred. Gives the places from the corner, and the size.
function flow(members, width) {
  const rows = [];
  for (const node of members) {
    const cell = { node, ...cellOf(node) };
    if (!rows.length || rows.at(-1).width + cell.width > width) rows.push({ cells: [], width: 0 });
    rows.at(-1).cells.push(cell);
    rows.at(-1).width += cell.width;
  }
  const places = [];
  let top = 0;
  for (const row of rows) {
    const height = Math.max(...row.cells.map((cell) => cell.height));
    const gap = Math.min((width - row.width) / row.cells.length, 40);
    let left = (width - row.width - gap * (row.cells.length - 1)) / 2;
    for (const cell of row.cells) {
      places.push({ id: cell.node.id, x: left + cell.width / 2, y: top + height / 2 - cell.rise });
      left += cell.width + gap;
    }
    top += height;
  }
  return { places, height: top };
}

function filled(box, x, y, width) {
  const { places, height } = flow(box.nodes, width - 2 * PAD);
  const moved = places.map((place) => ({ id: place.id, x: x + PAD + place.x, y: y + TITLE + place.y }));
  return { ...box, x, y, width, height: TITLE + height + PAD, places: moved };
}

function stacked(boxes, width) {
  let y = 0;
  return boxes.map((box) => {
    const placed = filled(box, 0, y, width);
    y += placed.height + PAD;
    return placed;
  });
}

// The origin stands a step aside, to leave room for its arrows.
function lanes(boxes, room) {
  if (room.narrow) {
    const placed = stacked(boxes, room.width);
    for (const place of placed.flatMap((box) => box.places)) place.x += place.id === "origin" ? 45 : -45;
    return placed;
  }
  const indent = (box) => Number(boxes[0].members[0] === "origin" && box !== boxes[0]);
  const columns = Math.max(...boxes.map((box) => box.nodes.length + indent(box)));
  return boxes.map((box, row) => ({
    ...box, x: 0, y: row * 90, width: LANE_NAME + columns * 280, height: 82, isLane: true,
    places: box.nodes.map((node, column) => ({ id: node.id, x: LANE_NAME + (column + indent(box)) * 280 + 130, y: row * 90 + 41 })),
  }));
}

const widest = (box) => Math.max(...box.nodes.map((node) => cellOf(node).width)) + 2 * PAD;
const area = (box) => sumOf(box.nodes.map(cellOf).map((cell) => cell.width * cell.height));

// Rows of boxes, the largest first. Each box of a row is as wide as the row's height needs.
function clusters(boxes, width, count) {
  const sorted = [...boxes].sort((a, b) => area(b) - area(a));
  const least = (box) => Math.max(widest(box), box.name.length * 8 + 30) + PAD;
  const share = sumOf(boxes.map(area)) / count;
  const rows = [];
  for (const box of sorted) {
    const last = rows.at(-1);
    const isFull = !last || sumOf([...last, box].map(least)) > width || (rows.length < count && sumOf(last.map(area)) + area(box) / 2 > share);
    if (isFull) rows.push([box]);
    else last.push(box);
  }
  let y = 0;
  return rows.flatMap((row) => {
    const widths = row.map(least);
    const heightOf = (index) => flow(row[index].nodes, widths[index] - 3 * PAD).height;
    const heights = row.map((_, index) => heightOf(index));
    for (let spare = width - sumOf(widths); spare > 0; spare -= 20) {
      const tallest = heights.indexOf(Math.max(...heights));
      const isOneRow = sumOf(row[tallest].nodes.map((node) => cellOf(node).width)) + 3 * PAD < widths[tallest];
      if (isOneRow) widths.forEach((_, index) => (widths[index] += Math.min(spare, 20) / row.length));
      else widths[tallest] += Math.min(spare, 20);
      heights[tallest] = heightOf(tallest);
    }
    const placed = row.map((box, index) => filled(box, sumOf(widths.slice(0, index)), y, widths[index] - PAD));
    const height = Math.max(...placed.map((box) => box.height));
    y += height + PAD;
    return placed.map((box) => ({ ...box, height, places: box.places.map((place) => ({ ...place, y: place.y + (height - box.height) / 2 })) }));
  });
}

// Columns in the middle. In the bands, each node stands as near as it can to its changes.
function timeline(boxes, wanted, edges) {
  const columns = boxes.filter((box) => !box.band);
  const cellWidths = columns.map((box) => widest(box) - 2 * PAD);
  const across = (depth) => columns.map((box, index) =>
    Math.max(Math.ceil(box.nodes.length / depth) * cellWidths[index] + 2 * PAD + 5, box.name.length * 8 + 20));
  const allowed = Math.max(wanted, sumOf(across(1e6)));
  let depth = 1;
  while (sumOf(across(depth)) > allowed) depth += 1;
  const widths = across(depth).map((width) => width * Math.max(wanted / sumOf(across(depth)), 1));
  const width = Math.max(sumOf(widths), wanted);
  const lefts = widths.map((_, index) => sumOf(widths.slice(0, index)));
  const middles = new Map(columns.flatMap((box, index) => box.members.map((id) => [id, lefts[index] + widths[index] / 2])));
  const pulls = new Map();
  for (const edge of edges.filter((one) => middles.has(one.from))) {
    if (!pulls.has(edge.to)) pulls.set(edge.to, []);
    pulls.get(edge.to).push(middles.get(edge.from));
  }
  const pull = (node) => (pulls.has(node.id) ? sumOf(pulls.get(node.id)) / pulls.get(node.id).length : width / 2);
  const band = (name, y) => boxes.filter((box) => box.band === name).map((box) => {
    const ordered = [...box.nodes].sort((a, b) => pull(a) - pull(b));
    const count = Math.ceil((1.08 * sumOf(ordered.map((node) => cellOf(node).width))) / width);
    let top = y + TITLE;
    const places = Array.from({ length: count }, (_, row) => ordered.filter((_, index) => index % count === row)).flatMap((row) => {
      const height = Math.max(0, ...row.map((node) => cellOf(node).height));
      let [left, rest] = [0, sumOf(row.map((node) => cellOf(node).width))];
      top += height;
      return row.map((node) => {
        const cell = cellOf(node);
        left = Math.max(left, Math.min(pull(node) - cell.width / 2, width - rest)) + cell.width;
        rest -= cell.width;
        return { id: node.id, x: left - cell.width / 2, y: top - height / 2 - cell.rise };
      });
    });
    return { ...box, x: 0, y, width, height: top - y, places, isBare: true };
  });
  const above = band("above", 0);
  const top = above.length ? above[0].height + PAD : 0;
  const placed = columns.map((box, index) => filled(box, lefts[index], top, widths[index] - 4));
  const height = Math.max(...placed.map((box) => box.height), 0);
  return [...above, ...placed.map((box) => ({ ...box, height })), ...band("below", top + height)];
}

// Spreads boxes and places downwards, where there is height to spare.
function stretched(boxes, room) {
  const [width, height] = [Math.max(...boxes.map((box) => box.x + box.width)), Math.max(...boxes.map((box) => box.y + box.height))];
  const factor = Math.min(Math.max((room.height / room.width) * (width / height), 1), 1.4);
  return boxes.map((box) => ({
    ...box, y: box.y * factor, height: (box.height + PAD) * factor - PAD,
    places: box.places.map((place) => ({ ...place, y: place.y * factor })),
  }));
}

// Gives the boxes with their places. In a narrow page they stand one under the other.
function arrange(scene, shown, room) {
  const byKey = new Map(shown.map((node) => [node.id, node]));
  const boxes = scene.boxes
    .map((box) => ({ ...box, nodes: box.members.map((id) => byKey.get(id)).filter(Boolean) }))
    .filter((box) => box.nodes.length || scene.layout === "lanes");
  if (!boxes.length) return [];
  if (scene.layout === "lanes") return lanes(boxes, room);
  if (room.narrow) return stacked(boxes, room.width);
  const bottom = (placed) => placed.at(-1).y + placed.at(-1).height;
  const lowest = (width) => [1, 2, 3, 4].map((count) => clusters(boxes, width, count)).sort((a, b) => bottom(a) - bottom(b))[0];
  return stretched(largest(room, scene.layout === "clusters" ? lowest : (width) => timeline(boxes, width, scene.edges)), room);
}
