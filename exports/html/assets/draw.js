// How a view looks: node and edge styles, release lanes, and labels that stay readable at any zoom.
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
};
const ROLE_COLOURS = { unknown: "--grey", revert: "--red", reland: "--green" };
const LANE_HEIGHT = 96;

function typeOf(name) {
  return TYPES[name] || { name, shape: "hexagon", mark: "⬢", colour: "--grey" };
}

function colour(variable) {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

function nodeStyle(node) {
  if (!node.role) {
    const { shape, colour: variable } = typeOf(node.type);
    const paint = { background: colour(variable), border: colour("--page") };
    const chosen = { ...paint, border: colour("--ink") };
    return { shape, font: { size: 0 }, color: { ...paint, highlight: chosen, hover: chosen } };
  }
  const origin = node.role === "origin";
  const background = origin ? "#0072b2" : colour("--page");
  const paint = { background, border: colour(ROLE_COLOURS[node.role] || "--blue") };
  return {
    shape: "box",
    margin: 10,
    borderWidth: 2,
    widthConstraint: 190,
    shapeProperties: { borderDashes: node.role === "unknown" },
    font: { size: 16, face: "system-ui, sans-serif", color: origin ? "#fff" : colour("--ink") },
    color: { ...paint, highlight: paint, hover: paint },
  };
}

function edgeStyle(edge, dimmed) {
  const opacity = dimmed ? 0.08 : edge.faint ? 0.25 : 0.9;
  const ink = colour("--ink");
  return { color: { color: edge.backport ? ink : colour("--edge"), highlight: ink, hover: ink, opacity } };
}

function drawLanes(context, lanes, left, right) {
  context.textBaseline = "middle";
  context.textAlign = "left";
  lanes.forEach((lane, index) => {
    const middle = index * LANE_HEIGHT;
    context.fillStyle = colour("--raised");
    context.fillRect(left, middle - LANE_HEIGHT / 2 + 4, right - left, LANE_HEIGHT - 8);
    context.fillStyle = colour("--ink");
    context.font = "600 20px system-ui, sans-serif";
    context.fillText(lane.name, left + 16, middle - 11);
    context.fillStyle = colour("--muted");
    context.font = "14px system-ui, sans-serif";
    context.fillText(lane.remark, left + 16, middle + 14);
  });
}

// Nodes come most important first. A label that would cover an earlier one waits for a closer zoom.
function drawLabels(context, network, nodes) {
  const scale = network.getScale();
  const positions = network.getPositions();
  const height = 15 / scale;
  const taken = [];
  const [ink, muted] = [colour("--ink"), colour("--muted")];
  Object.assign(context, { textAlign: "center", textBaseline: "top", lineJoin: "round" });
  Object.assign(context, { strokeStyle: colour("--page"), lineWidth: 3 / scale });
  for (const node of nodes.filter(({ id }) => id in positions)) {
    const minor = node.type === "Change" || node.type === "Entry";
    context.font = `${minor ? 400 : 600} ${(minor ? 11 : 12.5) / scale}px system-ui, sans-serif`;
    const { x, y } = positions[node.id];
    const half = context.measureText(node.label).width / 2 + 2 / scale;
    const isFree = (top) =>
      !taken.some((box) => Math.abs(box.x - x) < box.half + half && Math.abs(box.top - top) < height);
    const top = [y + node.size + 3 / scale, y - node.size - height].find(isFree);
    if (top === undefined) continue;
    taken.push({ x, top, half });
    context.fillStyle = minor ? muted : ink;
    context.strokeText(node.label, x, top);
    context.fillText(node.label, x, top);
  }
}
