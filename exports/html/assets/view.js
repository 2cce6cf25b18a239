// How a view behaves: filters, search, selection and expansion. All of its state is in the URL.
"use strict";

const byId = (id) => document.getElementById(id);
const scene = JSON.parse(byId("scene").textContent);
const state = new URLSearchParams(location.hash.slice(1));
const isFamily = scene.lanes.length > 0;
const nodes = new vis.DataSet(scene.nodes.map((node) => ({ ...node, ...nodeStyle(node) })));
const edges = new vis.DataSet(scene.edges);
const network = new vis.Network(byId("graph"), { nodes, edges }, {
  physics: false,
  layout: { improvedLayout: false },
  edges: { smooth: isFamily && { type: "cubicBezier", forceDirection: "horizontal", roundness: 0.7 } },
  interaction: { dragNodes: !isFamily, keyboard: { enabled: true, bindToWindow: false, autoFocus: false } },
});
let labelled = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function mark(type) {
  const symbol = element("span", { ariaHidden: "true" }, `${typeOf(type).mark} `);
  symbol.style.color = `var(${typeOf(type).colour})`;
  return symbol;
}

function remember(name, value) {
  if (value) state.set(name, value);
  else state.delete(name);
  history.replaceState(null, "", `#${state}`);
}

function inRange(item) {
  if (!item.lines?.length || !byId("from")) return true;
  const [first, last] = [byId("from").selectedIndex, byId("to").selectedIndex].sort((a, b) => a - b);
  return item.lines.some((name) => {
    const place = scene.lines.indexOf(name);
    return place < 0 || (first <= place && place <= last);
  });
}

function refresh() {
  const hiddenTypes = (state.get("hide") || "").split(",");
  const words = (state.get("find") || "").toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = isFamily ? null : state.get("node");
  const near = chosen && nodes.get(chosen) && new Set([chosen, ...network.getConnectedNodes(chosen)]);
  const all = nodes.get().sort((a, b) => b.size - a.size);
  const shown = all.filter((node) => !hiddenTypes.includes(node.type) && inRange(node));
  const found = shown.filter((node) =>
    words.every((word) => `${node.label} ${node.summary}`.toLowerCase().includes(word)));
  const lit = near ? shown.filter((node) => near.has(node.id)) : found;
  const [shownIds, litIds] = [shown, lit].map((list) => new Set(list.map((node) => node.id)));
  nodes.update(all.map((node) => ({
    id: node.id, hidden: !shownIds.has(node.id), opacity: litIds.has(node.id) ? 1 : 0.15, ...nodeStyle(node),
  })));
  edges.update(edges.get().map((edge) => ({
    id: edge.id, hidden: !inRange(edge), ...edgeStyle(edge, !(litIds.has(edge.from) && litIds.has(edge.to))),
  })));
  labelled = isFamily ? [] : lit;
  return found;
}

function refreshList() {
  const found = refresh();
  byId("list-title").textContent = `In this view (${found.length})`;
  byId("list").replaceChildren(...found.map((node) => {
    const name = `${node.label.replaceAll("\n", " · ")} ${isFamily ? "" : node.summary}`;
    return element("li", {}, element("button", { type: "button", onclick: () => choose(node.id) }, mark(node.type), name));
  }));
}

function showDetails(node) {
  // The note was rendered with raw HTML off, so it holds no markup of the changelog's own.
  const note = element("div", { className: "note", innerHTML: node.html });
  const facts = node.facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
  const links = node.links.map(([name, href]) => element("a", { href }, name));
  if (scene.live && node.iri) {
    links.push(element("a", { href: `/node?thing=${encodeURIComponent(node.iri)}` }, "Its page"));
  }
  byId("panel").replaceChildren(
    element("h2", {}, node.label.replaceAll("\n", " · ")),
    note,
    element("dl", {}, ...facts),
    element("p", { className: "links" }, ...links.flatMap((link) => [link, " "])),
  );
}

async function choose(id) {
  remember("node", id);
  network.selectNodes(id ? [id] : []);
  if (id) showDetails(nodes.get(id));
  refresh();
  if (id && scene.live && !isFamily && !state.getAll("open").includes(id)) {
    state.append("open", id);
    remember("node", id);
    await expand(id);
  }
}

async function expand(id) {
  const reply = nodes.get(id) && (await fetch(`/neighbours?thing=${encodeURIComponent(id)}`).catch(() => null));
  if (!reply?.ok) {
    byId("panel").append(element("p", { className: "error" }, "Its neighbours could not be loaded."));
    return;
  }
  const more = await reply.json();
  const centre = network.getPosition(id);
  const fresh = more.nodes.filter((node) => !nodes.get(node.id));
  nodes.add(fresh.map((node, index) => {
    const angle = (2 * Math.PI * index) / fresh.length;
    const radius = 70 + 5 * fresh.length;
    return { ...node, x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
  }));
  edges.update(more.edges);
  buildLegend();
  refreshList();
}

function buildLegend() {
  const legend = byId("legend");
  const present = [...legend.querySelectorAll("input")].map((box) => box.value);
  for (const type of nodes.distinct("type").filter((name) => !present.includes(name))) {
    const checked = !(state.get("hide") || "").split(",").includes(type);
    const box = element("input", { type: "checkbox", value: type, checked });
    legend.append(element("label", {}, box, " ", mark(type), typeOf(type).name));
  }
}

function wireTools() {
  buildLegend();
  byId("legend").onchange = () => {
    remember("hide", [...byId("legend").querySelectorAll("input:not(:checked)")].map((box) => box.value).join());
    refreshList();
  };
  for (const [name, id] of [["find", "search"], ["from", "from"], ["to", "to"]]) {
    const field = byId(id);
    if (!field) continue;
    if (state.has(name)) field.value = state.get(name);
    field.oninput = () => {
      remember("node", null);
      remember(name, field.value);
      refreshList();
    };
  }
  byId("search").onkeydown = (event) => event.key === "Enter" && byId("list").querySelector("button")?.click();
  byId("fit").onclick = fit;
}

function bounds() {
  const [xs, ys] = ["x", "y"].map((axis) => Object.values(network.getPositions()).map((place) => place[axis]));
  if (!isFamily) return [Math.min(...xs) - 90, Math.max(...xs) + 90, Math.min(...ys) - 45, Math.max(...ys) + 55];
  return [-290, Math.max(...xs) + 130, -LANE_HEIGHT / 2, (scene.lanes.length - 0.5) * LANE_HEIGHT];
}

function fit() {
  if (!nodes.length) return;
  const [left, right, top, bottom] = bounds();
  const { clientWidth, clientHeight } = byId("graph");
  const scale = Math.min((clientWidth - 16) / (right - left), (clientHeight - 16) / (bottom - top), 1.35);
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
}

network.on("click", (event) => choose(event.nodes[0]));
network.on("beforeDrawing", (context) => isFamily && drawLanes(context, scene.lanes, ...bounds()));
network.on("afterDrawing", (context) => drawLabels(context, network, labelled));
network.on("resize", () => requestAnimationFrame(fit));
addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", () => {
  refresh();
  network.redraw();
});

(async () => {
  if (!isFamily) wireTools();
  refreshList();
  for (const id of scene.live ? state.getAll("open") : []) await expand(id);
  const first = nodes.get(state.get("node") || "") || (isFamily && nodes.get().find((node) => node.html));
  if (first) showDetails(first);
  fit();
  network.redraw();
  document.body.dataset.ready = "true";
})();
