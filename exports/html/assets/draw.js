// How a view looks: node and edge styles, boxes, labels that stay readable at any zoom, and its image.
"use strict";

const TYPES = {
  Change: { name: "Changes", shape: "dot", mark: "●", colour: "--blue" },
  Entry: { name: "Entries", shape: "dot", mark: "●", colour: "--sky" },
  PullRequest: { name: "PRs", shape: "dot", mark: "●", colour: "--green" },
  Author: { name: "Authors", shape: "triangle", mark: "▲", colour: "--pink" },
  Sig: { name: "SIGs", shape: "diamond", mark: "◆", colour: "--orange" },
  Component: { name: "Components", shape: "square", mark: "■", colour: "--green" },
  Vulnerability: { name: "CVEs", shape: "star", mark: "★", colour: "--red" },
  Release: { name: "Releases", shape: "triangleDown", mark: "▼", colour: "--sky" },
  Part: { name: "Nothing known to break", shape: "dot", mark: "●", colour: "--blue" },
  ExposedPart: { name: "The share and number that may break", shape: "dot", mark: "◔", colour: "--red", fill: "--blue" },
  RiskyChange: { name: "Changes that may break", shape: "diamond", mark: "◆", colour: "--red" },
};
const ROLE_COLOURS = { unknown: "--grey", revert: "--red", reland: "--green", affected: "--red", fixed: "--green", "not-affected": "--edge" };
const LABEL_HEIGHT = 14;
const FONT = "system-ui, sans-serif";

const isChange = (node) => node.type === "Change" || node.type === "RiskyChange";

function typeOf(name) {
  return TYPES[name] || { name, shape: "hexagon", mark: "⬢", colour: "--grey" };
}

// Asking for a style makes the browser lay the page out, so each is asked once for each scheme.
const palette = new Map();
const darkness = matchMedia("screen and (prefers-color-scheme: dark)");

function colour(variable) {
  const key = `${variable} ${darkness.matches}`;
  if (!palette.has(key)) palette.set(key, getComputedStyle(document.documentElement).getPropertyValue(variable).trim());
  return palette.get(key);
}

function nodeStyle(node) {
  if (!node.role) {
    const { shape, colour: variable, fill } = typeOf(node.type);
    const paint = { background: colour(fill || variable), border: colour("--page") };
    const chosen = { ...paint, border: colour("--ink") };
    return { shape, color: { ...paint, highlight: chosen, hover: chosen } };
  }
  const origin = node.role === "origin";
  const background = origin ? "#0072b2" : colour("--page");
  const paint = { background, border: colour(ROLE_COLOURS[node.role] || "--blue") };
  return {
    label: node.label,
    shape: "box",
    margin: 10,
    borderWidth: 2,
    widthConstraint: 200,
    shapeProperties: { borderDashes: node.role === "unknown" },
    font: { size: 16, face: FONT, color: origin ? "#fff" : colour("--ink") },
    color: { ...paint, highlight: paint, hover: paint },
  };
}

// In a narrow family, a direct arrow to a pick would cross the picks above it.
const isRail = (edge, narrow) => narrow && edge.from === "origin";

function drawRails(context, network, rails) {
  const places = network.getPositions();
  context.save();
  Object.assign(context, { strokeStyle: colour("--ink"), fillStyle: colour("--ink"), lineWidth: 2 });
  rails.forEach((edge, index) => {
    const [from, to] = [places[edge.from], places[edge.to]];
    // The library also draws while its nodes are being replaced.
    if (!from || !to) return;
    const [x, tip] = [from.x + 45 + (55 * index) / rails.length, to.x + 112];
    context.setLineDash(edge.dashes ? [5, 4] : []);
    context.stroke(new Path2D(`M${x} ${from.y} V${to.y} H${tip + 8}`));
    context.fill(new Path2D(`M${tip} ${to.y} l10 -6 v12 z`));
  });
  context.restore();
}

function edgeStyle(edge, layout, dimmed, narrow) {
  const usual = { timeline: 0.7, clusters: edge.backport ? 0.5 : 0.8 }[layout] || 0.9;
  const opacity = dimmed ? 0.06 : edge.faint ? 0.15 : usual;
  const ink = colour("--ink");
  const curves = {
    lanes: { type: "cubicBezier", forceDirection: narrow ? "vertical" : "horizontal", roundness: 0.7 },
    clusters: { type: "curvedCW", roundness: 0.15 },
  };
  return {
    color: { color: edge.backport ? ink : colour("--edge"), highlight: ink, hover: ink, opacity },
    selectionWidth: 0.5,
    hidden: isRail(edge, narrow),
    smooth: { enabled: layout in curves, ...curves[layout] },
  };
}

function drawBoxes(context, network, boxes) {
  const zoom = Math.min(Math.max(0.9 / network.getScale(), 1), 1.6);
  Object.assign(context, { textBaseline: "middle", textAlign: "left" });
  for (const box of boxes) {
    context.fillStyle = colour("--raised");
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 8);
    if (!box.isBare) context.fill();
    const [left, room] = [box.x + 10, (box.isLane ? LANE_NAME : box.width) - 16];
    const top = box.isLane ? box.y + box.height / 2 - (box.remark ? 11 : 0) : box.y + 15;
    context.fillStyle = colour(box.isBare ? "--muted" : "--ink");
    context.font = `600 ${box.isLane ? 20 : 13 * zoom}px ${FONT}`;
    context.fillText(box.name, left, top, room);
    const taken = box.isLane ? 0 : context.measureText(box.name).width + 8;
    context.fillStyle = colour("--muted");
    context.font = `${box.isLane ? 14 : 12 * zoom}px ${FONT}`;
    if (room - taken > 50) context.fillText(box.remark, left + taken, box.isLane ? top + 24 : top, room - taken);
  }
}

function drawBadge(context, node, { x, y }, scale) {
  const [left, top, radius] = [x + node.size * 0.7 + 9, y - node.size * 0.7 - 5, 9.5 / Math.max(scale, 0.7)];
  context.save();
  context.fillStyle = colour("--red");
  context.beginPath();
  context.moveTo(x, y);
  context.arc(x, y, node.size, -Math.PI / 2, 2 * Math.PI * (node.share - 0.25));
  context.fill();
  Object.assign(context, { fillStyle: "#b34700", textBaseline: "middle", font: `700 ${radius * 1.15}px ${FONT}` });
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.fill();
  context.fillStyle = "#fff";
  context.fillText(node.badge, left, top + 0.5);
  context.restore();
}

const isMinor = (node) => isChange(node) || node.type === "Entry";
const labelFont = (node, zoom) => `${isMinor(node) ? 400 : 600} ${(isMinor(node) ? 11 : 12) * zoom}px ${FONT}`;

// Nodes come most important first. A label that would cover an earlier one waits for a closer zoom.
// Where the layout has left room for each, labels shrink with it for as long as they can be read.
function drawLabels(context, network, nodes, hasRoom) {
  const scale = network.getScale();
  const zoom = (hasRoom ? Math.min(Math.max(scale, 0.8), 1.15) : 1) / scale;
  const positions = network.getPositions();
  const taken = [];
  Object.assign(context, { textAlign: "center", textBaseline: "top", lineJoin: "round" });
  Object.assign(context, { strokeStyle: colour("--page"), lineWidth: 3 / scale });
  for (const node of nodes.filter(({ id }) => id in positions)) {
    const { x, y } = positions[node.id];
    if (node.badge) drawBadge(context, node, positions[node.id], scale);
    context.font = labelFont(node, zoom);
    const lines = labelLines(node);
    const half = Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + 1;
    const height = LABEL_HEIGHT * zoom * lines.length;
    const isFree = (top) =>
      !taken.some((box) => Math.abs(box.x - x) < box.half + half && top < box.bottom && box.top < top + height);
    const top = [y + node.size + 3 * zoom, ...(hasRoom ? [] : [y - node.size - height])].find(isFree);
    if (top === undefined) continue;
    taken.push({ x, top, half, bottom: top + height });
    context.fillStyle = colour(isMinor(node) ? "--muted" : "--ink");
    lines.forEach((line, index) => {
      context.strokeText(line, x, top + index * LABEL_HEIGHT * zoom);
      context.fillText(line, x, top + index * LABEL_HEIGHT * zoom);
    });
  }
}

// The graph as it now stands, under its title and over its legend.
function picture(graph, title, captions, legend) {
  const ratio = graph.width / graph.clientWidth;
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d");
  const width = Math.max(graph.clientWidth, 640);
  const lines = captions.flatMap((text) => text?.split("\n") || []).filter(Boolean);
  const top = 48 + 20 * lines.length;
  canvas.width = width * ratio;
  canvas.height = (top + graph.clientHeight + 20 * legend.length + 20) * ratio;
  context.scale(ratio, ratio);
  context.fillStyle = colour("--page");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(graph, 0, top, graph.clientWidth, graph.clientHeight);
  const write = (text, x, y, font, paint) => {
    Object.assign(context, { font: `${font} ${FONT}`, fillStyle: paint });
    context.fillText(text, x, y, width - x - 12);
  };
  write(title, 12, 30, "600 20px", colour("--ink"));
  lines.forEach((line, index) => write(line, 12, 54 + 20 * index, "14px", colour("--muted")));
  legend.forEach((item, index) => {
    const y = top + graph.clientHeight + 18 + 20 * index;
    const [symbol, sample] = [item.querySelector("span"), item.querySelector("i")];
    if (symbol) write(symbol.textContent, 12, y, "14px", getComputedStyle(symbol).color);
    if (sample) write(sample.matches(".dashed") ? "╌╌" : sample.matches(".line") ? "──" : "□", 12, y, "700 14px", getComputedStyle(sample).borderTopColor);
    write(item.lastChild.textContent, 42, y, "14px", colour("--ink"));
  });
  return canvas;
}
