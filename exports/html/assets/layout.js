// Places a scene's boxes and their nodes, in pixels, to suit the room that the page has for them.
"use strict";

const PAD = 10;
const TITLE = 28;
const LANE_NAME = 230;

function cellOf(node) {
  if (node.role) return { width: 250, height: 76 };
  if (isChange(node)) return { width: 62, height: 42 };
  const width = Math.max(Math.min(node.label.length * 7 + 14, 170), 2 * node.size + 30);
  return { width, height: 2 * node.size + 30 };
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
    let left = (width - row.width) / 2;
    for (const cell of row.cells) {
      places.push({ id: cell.node.id, x: left + cell.width / 2, y: top + height / 2 - (cell.node.role ? 0 : 7) });
      left += cell.width;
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

// The origin stands a step to the left, so that its arrows fan out.
function lanes(boxes, room) {
  if (room.narrow) {
    const placed = stacked(boxes, room.width);
    for (const box of placed) for (const place of box.places) place.x += place.id === "origin" ? -20 : 40;
    return placed;
  }
  const indent = (box) => Number(boxes[0].members[0] === "origin" && box !== boxes[0]);
  const columns = Math.max(...boxes.map((box) => box.nodes.length + indent(box)));
  return boxes.map((box, row) => ({
    ...box, x: 0, y: row * 90, width: LANE_NAME + columns * 280, height: 82, isLane: true,
    places: box.nodes.map((node, column) => ({ id: node.id, x: LANE_NAME + (column + indent(box)) * 280 + 130, y: row * 90 + 41 })),
  }));
}

function area(box) {
  return box.nodes.map(cellOf).reduce((sum, cell) => sum + cell.width * cell.height, 0) + 6000;
}

// Rows of boxes, each as wide as its share of its row.
function clusters(boxes, room) {
  const total = boxes.reduce((sum, box) => sum + area(box), 0);
  const width = Math.max(Math.sqrt(total * 1.5 * room.aspect), room.width);
  const share = total / Math.max(Math.round(Math.sqrt(boxes.length / room.aspect)), 1);
  const rows = [];
  for (const box of [...boxes].sort((a, b) => area(b) - area(a))) {
    const last = rows.at(-1);
    const isFull = !last || last.length * 230 > width - 230 || last.reduce((sum, one) => sum + area(one), area(box) / 2) > share;
    if (isFull) rows.push([box]);
    else last.push(box);
  }
  let y = 0;
  return rows.flatMap((row) => {
    const spare = width - row.length * 200;
    const whole = row.reduce((sum, box) => sum + area(box), 0);
    let x = 0;
    const placed = row.map((box) => {
      const own = 200 + (spare * area(box)) / whole;
      x += own;
      return filled(box, x - own, y, own - PAD);
    });
    const height = Math.max(...placed.map((box) => box.height));
    y += height + PAD;
    return placed.map((box) => ({ ...box, height }));
  });
}

// Columns in the middle. In the bands, each node stands as near as it can to its changes.
function timeline(boxes, room, edges) {
  const columns = boxes.filter((box) => !box.band);
  const total = boxes.reduce((sum, box) => sum + area(box), 0);
  const wanted = Math.max(Math.sqrt(total * 1.4 * room.aspect), room.width);
  const across = (depth) => columns.map((box) => Math.ceil(box.nodes.length / depth) * 62 + PAD * 2);
  let depth = 1;
  const sum = (widths) => widths.reduce((all, one) => all + one + 4, 0);
  while (sum(across(depth)) > Math.max(wanted, sum(across(1e6)) * 1.2)) depth += 1;
  const widths = across(depth).map((width) => width * Math.max(wanted / sum(across(depth)), 1));
  const width = Math.max(sum(widths) - 4, columns.length ? 0 : wanted);
  const lefts = widths.map((_, index) => sum(widths.slice(0, index)));
  const middles = new Map(columns.flatMap((box, index) => box.members.map((id) => [id, lefts[index] + widths[index] / 2])));
  const pulls = new Map();
  for (const edge of edges.filter((one) => middles.has(one.from))) {
    pulls.set(edge.to, [...(pulls.get(edge.to) || []), middles.get(edge.from)]);
  }
  const pull = (node) => (pulls.get(node.id) || [width / 2]).reduce((all, x, _, own) => all + x / own.length, 0);
  const band = (name, y) => boxes.filter((box) => box.band === name).map((box) => {
    const ordered = [...box.nodes].sort((a, b) => pull(a) - pull(b));
    const count = Math.ceil((1.1 * ordered.reduce((all, node) => all + cellOf(node).width, 0)) / width);
    let top = y + TITLE;
    const places = Array.from({ length: count }, (_, row) => ordered.filter((_, index) => index % count === row)).flatMap((row) => {
      const cells = row.map(cellOf);
      const height = Math.max(0, ...cells.map((cell) => cell.height));
      let [left, rest] = [0, cells.reduce((all, cell) => all + cell.width, 0)];
      top += height;
      return row.map((node, index) => {
        const own = cells[index].width;
        left = Math.max(left, Math.min(pull(node) - own / 2, width - rest)) + own;
        rest -= own;
        return { id: node.id, x: left - own / 2, y: top - height / 2 - 7 };
      });
    });
    return { ...box, x: 0, y, width, height: top - y + PAD, places, isBare: true };
  });
  const above = band("above", 0);
  const top = above.length ? above[0].height + PAD : 0;
  const placed = columns.map((box, index) => filled(box, lefts[index], top, widths[index]));
  const height = Math.max(...placed.map((box) => box.height), 0);
  return [...above, ...placed.map((box) => ({ ...box, height })), ...band("below", top + height + PAD)];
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
  return scene.layout === "clusters" ? clusters(boxes, room) : timeline(boxes, room, scene.edges);
}
