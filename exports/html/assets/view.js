// How a view behaves: filters, search, selection and expansion. All of its state is in the URL.
// A file filters what it holds. A served view also asks its server, which has the whole graph.
"use strict";

const isLive = "live" in byId("scene").dataset;
const SERVER_NAMES = { from: "first", to: "last", kind: "of-kind", find: "find", open: "open" };
// In a notebook's frame, a page has no URL of its own.
const hasAddress = location.protocol !== "about:";
const TALLEST = 2600;
const nodes = new vis.DataSet();
const edges = new vis.DataSet();
let outer = JSON.parse(byId("scene").textContent);
let state = new URLSearchParams(location.hash.slice(1));
// The server's part of the state: that which `outer` is for, and that which is being fetched.
let loaded = "";
let loading = null;
let [scene, boxes, labelled, rails, arrangedFor] = [outer, [], [], [], null];
const isFamily = outer.layout === "lanes";
const network = new vis.Network(byId("graph"), { nodes, edges }, {
  physics: false,
  layout: { improvedLayout: false },
  edges: { smooth: false },
  interaction: { dragNodes: !isFamily, keyboard: { enabled: true, bindToWindow: false, autoFocus: false } },
});

function set(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value) state.set(name, value);
    else state.delete(name);
  }
  if (hasAddress) history.replaceState(null, "", `#${state}`);
  return update();
}

async function update() {
  const asked = new URLSearchParams([...state].filter(([name]) => name in SERVER_NAMES).map(([name, value]) => [SERVER_NAMES[name], value]));
  const mustAsk = isLive && !isFamily && `${asked}` !== loaded;
  if (loading?.asked !== `${asked}`) loading?.abort();
  else if (!loading.signal.aborted) return show();
  loading = null;
  byId("failure").hidden = true;
  show();
  byId("graph").ariaBusy = String(mustAsk);
  if (!mustAsk) return;
  const own = (loading = Object.assign(new AbortController(), { asked: `${asked}` }));
  try {
    // Waits for the next key, so that typing does not ask once for each.
    await new Promise((resume) => setTimeout(resume, document.activeElement === byId("search") ? 200 : 0));
    const reply = await fetch(`${location.search || "?"}&format=json&${asked}`, { signal: own.signal });
    [outer, loaded] = [await reply.json(), own.asked];
    show();
  } catch {
    byId("failure").hidden = own.signal.aborted;
  }
  if (loading === own) [loading, byId("graph").ariaBusy] = [null, "false"];
}

// The place of each end of the range among the lines, in order.
function range() {
  const place = (name, otherwise) => (outer.lines.includes(state.get(name)) ? outer.lines.indexOf(state.get(name)) : otherwise);
  return [place("from", 0), place("to", outer.lines.length - 1)];
}

function fitsFilters(item) {
  const [first, last] = range().sort((a, b) => a - b);
  const inRange = (name) => first <= outer.lines.indexOf(name) && outer.lines.indexOf(name) <= last;
  const kind = state.get("kind");
  return (!item.lines?.length || !outer.lines.length || item.lines.some(inRange)) && (!kind || !item.kinds || item.kinds.includes(kind));
}

function shownNodes() {
  const fitting = scene.nodes.filter(fitsFilters);
  const changes = new Set(scene.nodes.filter(isChange).map((node) => node.id));
  const kept = new Set(fitting.map((node) => node.id));
  const [tied, held] = [new Set(), new Set()];
  for (const edge of scene.layout === "timeline" ? scene.edges.filter((one) => changes.has(one.from)) : []) {
    tied.add(edge.to);
    if (kept.has(edge.from)) held.add(edge.to);
  }
  const hidden = (state.get("hide") || "").split(",");
  return fitting.filter((node) => !hidden.includes(node.type) && (held.has(node.id) || !tied.has(node.id)));
}

function show() {
  scene = outer.inner[state.get("inside")] || outer;
  const shown = shownNodes().sort((a, b) => b.size - a.size);
  const { found, named } = find(shown);
  const chosen = shown.find((node) => node.id === state.get("node"));
  const around = (centres) => {
    const ids = new Set(centres.map((node) => node.id));
    const near = scene.edges.filter((edge) => ids.has(edge.from) || ids.has(edge.to)).flatMap((edge) => [edge.from, edge.to]);
    return new Set([...ids, ...near]);
  };
  const lit = chosen && !isFamily ? around([chosen]) : new Set([...found.map((node) => node.id), ...around(scene.layout === "clusters" || named ? found : found.filter(isChange))]);
  showLegend(scene, (state.get("hide") || "").split(","));
  showList(found, chosen?.id, choose);
  const usual = isFamily && shown.find((node) => node.html);
  showDetails(chosen || usual, { hint: hint(), isLive, close: chosen && closeDetails });
  showHeader(shown);
  if (!isFamily) {
    if (byId("search").value !== (state.get("find") || "")) byId("search").value = state.get("find") || "";
    showOptions(byId("kind"), outer.kinds, state.get("kind") || "", "Any");
    range().forEach((place, end) => showOptions(byId(["from", "to"][end]), outer.lines, outer.lines[place]));
  }
  // Last, as the rest decides how much room it has.
  draw(shown, lit, chosen);
  const sought = chosen || (state.has("find") && found[0]);
  if (sought && !isFamily) bringIntoSight(sought);
}

// A whole label finds its node alone. Otherwise, those with the words in their labels come first.
function find(shown) {
  const typed = (state.get("find") || "").toLowerCase();
  const plain = (text) => text.toLowerCase().trim().split(/\s+/).join(" ").replace(/^[@#]+|[… ]+$/g, "");
  const named = shown.filter((node) => typed && plain(node.label) === plain(typed));
  if (named.length) return { found: named, named: true };
  const words = typed.split(/\s+/).filter(Boolean);
  const hasWords = (text) => words.every((word) => text.toLowerCase().includes(word));
  const found = shown.filter((node) => hasWords(`${node.label} ${node.summary} ${node.words || ""}`));
  // In a network, the server has looked for the words in each person's changes.
  if (isLive && scene.layout === "clusters" && !found.length && !loading) return { found: shown };
  return { found: found.sort((a, b) => hasWords(b.label) - hasWords(a.label)) };
}

function bringIntoSight(node) {
  // Its label is drawn first, so that no other takes its room.
  labelled = [node, ...labelled.filter((other) => other !== node)];
  const { x, y } = network.canvasToDOM(network.getPosition(node.id));
  const { clientWidth, clientHeight } = byId("graph");
  if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) network.focus(node.id, { scale: network.getScale() });
  network.redraw();
}

// On a phone, the graph is taller than the screen.
function scrollToNode(id) {
  const top = byId("graph").getBoundingClientRect().top + network.canvasToDOM(network.getPosition(id)).y;
  if (top < 0 || top > innerHeight / 2) scrollBy(0, top - innerHeight / 4);
}

function hint() {
  if (Object.keys(scene.inner).length) return "Choose a component to open its changes.";
  const adds = isLive && ["free", "timeline"].includes(outer.layout);
  return `Choose a node to see its details.${adds ? " That also adds its neighbours." : ""}`;
}

function showHeader(shown) {
  const count = shown.filter(isChange).length;
  const held = scene.nodes.filter(isChange).length;
  const changes = (number) => `${number.toLocaleString("en")} change${number === 1 ? "" : "s"}`;
  const parts = isFamily || !(held || scene.total || scene.layout === "timeline") ? [] : [`${changes(count)} drawn`];
  if (!isLive && held < scene.total) parts.push(`this file has ${held} of ${changes(scene.total)}, and its filters reach only those`);
  else if (!isLive && !isFamily && !held) parts.push("In this file, filters hide nodes and do not recount");
  else if (count < scene.total && scene === outer) parts[0] += `, of ${scene.total.toLocaleString("en")} that fit`;
  byId("count").textContent = `${parts.join("; ")}${parts.length ? "." : `${outer.notes.length} note${outer.notes.length > 1 ? "s" : ""} on this view`}`;
  byId("remarks").hidden = !parts.length && !outer.notes.length;
  byId("remarks").classList.toggle("plain", !outer.notes.length);
  byId("notes").replaceChildren(...outer.notes.map((note) => element("li", {}, note)));
  byId("lead").textContent = scene.lead;
  byId("inside").textContent = scene === outer ? "" : `: ${scene.title}`;
  byId("back").hidden = scene === outer;
}

const roomKey = () => `${byId("graph").clientWidth} ${isNarrow() || byId("graph").clientHeight}`;
const isNarrow = () => matchMedia("(max-width: 760px)").matches;

function draw(shown, lit, chosen) {
  const graph = byId("graph");
  const narrow = isNarrow();
  const room = { width: graph.clientWidth - 16, height: graph.clientHeight - 16, narrow };
  const ids = new Set(shown.map((node) => node.id));
  const now = { scene, nodes: `${[...ids]}`, room: roomKey() };
  const mustArrange = Object.keys(now).some((part) => arrangedFor?.[part] !== now[part]);
  if (mustArrange) {
    boxes = arrange(scene, shown, room);
    arrangedFor = now;
    graph.style.height = narrow && boxes.length ? `${Math.min(boxes.at(-1).y + boxes.at(-1).height + 18, TALLEST)}px` : "";
    const places = new Map(boxes.flatMap((box) => box.places).map((place) => [place.id, place]));
    edges.clear();
    nodes.clear();
    rails = [];
    nodes.add(shown.map((node) => ({ id: node.id, x: node.x, y: node.y, size: node.size, ...places.get(node.id), ...nodeStyle(node), opacity: lit.has(node.id) ? 1 : 0.15 })));
  } else {
    nodes.update(shown.map((node) => ({ id: node.id, ...nodeStyle(node), opacity: lit.has(node.id) ? 1 : 0.15 })));
  }
  const drawn = scene.edges.filter((edge) => ids.has(edge.from) && ids.has(edge.to) && fitsFilters(edge));
  edges.update(drawn.map((edge) => ({ ...edge, ...edgeStyle(edge, scene.layout, !(lit.has(edge.from) && lit.has(edge.to)), narrow) })));
  rails = drawn.filter((edge) => isRail(edge, narrow));
  network.selectNodes(chosen ? [chosen.id] : []);
  labelled = isFamily ? [] : shown.filter((node) => lit.has(node.id));
  if (mustArrange) fit();
}

async function choose(id) {
  if (scene.inner[id]) {
    // A step that Back undoes.
    if (hasAddress) history.pushState(null, "", location.href);
    await set({ inside: id, node: null });
    byId("back").focus();
    return;
  }
  const node = scene.nodes.find((one) => one.id === id);
  const opens = node && isLive && (outer.layout === "free" || (outer.layout === "timeline" && !isChange(node)));
  if (opens && !state.getAll("open").includes(id)) state.append("open", id);
  await set({ node: id });
}

function closeDetails() {
  const [id, wasInside] = [state.get("node"), byId("panel").contains(document.activeElement)];
  set({ node: null });
  if (wasInside) focusInList(id);
}

function focusInList(id) {
  [...byId("list").querySelectorAll("button")].find((button) => button.value === id)?.focus({ preventScroll: true });
}

function leaveInner() {
  const id = state.get("inside");
  set({ inside: null, node: null });
  focusInList(id);
}

function fit() {
  const places = Object.values(network.getPositions());
  const frames = boxes.length ? boxes : places.map(({ x, y }) => ({ x: x - 80, y: y - 40, width: 160, height: 90 }));
  if (!frames.length) return;
  const [left, top] = ["x", "y"].map((axis) => Math.min(...frames.map((frame) => frame[axis])));
  const right = Math.max(...frames.map((frame) => frame.x + frame.width));
  const bottom = Math.max(...frames.map((frame) => frame.y + frame.height));
  const { clientWidth, clientHeight } = byId("graph");
  const scale = Math.min((clientWidth - 16) / (right - left), (clientHeight - 16) / (bottom - top), 1.3);
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
}

function wireTools() {
  byId("legend").onchange = () =>
    set({ hide: [...byId("legend").querySelectorAll("input:not(:checked)")].map((box) => box.value).join() });
  for (const [name, id] of isFamily ? [] : [["find", "search"], ["kind", "kind"], ["from", "from"], ["to", "to"]]) {
    byId(id).addEventListener("input", (event) => set({ [name]: event.target.value, node: null }));
  }
  byId("search")?.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    while (loading) await new Promise((resume) => setTimeout(resume, 30));
    const id = byId("list").querySelector("button")?.value;
    if (!id) return;
    await choose(id);
    if (isNarrow() && nodes.get(id)) scrollToNode(id);
  });
  byId("fit").onclick = fit;
  byId("back").onclick = leaveInner;
  byId("retry").onclick = () => update().then(() => byId("failure").hidden && byId("fit").focus());
  byId("zoom-in").onclick = () => network.moveTo({ scale: network.getScale() * 1.3 });
  byId("zoom-out").onclick = () => network.moveTo({ scale: network.getScale() / 1.3 });
  byId("image").onclick = () => {
    const legend = [...document.querySelectorAll("#legend label:has(:checked), #key > span")];
    const filters = ["find", "kind", "from", "to"].filter((name) => state.has(name)).map((name) => `${name} “${state.get(name)}”`);
    const captions = [byId("lead").textContent, filters.length ? `Filters: ${filters.join(", ")}.` : "", byId("count").textContent.replace(/.* on this view$/, ""), document.querySelector(".sample")?.textContent];
    picture(byId("graph").querySelector("canvas"), document.querySelector("h1").textContent, captions, legend).toBlob((image) => {
      const link = element("a", { href: URL.createObjectURL(image), download: "relgraph.png" });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    });
  };
}

network.on("click", (event) => choose(event.nodes[0]));
network.on("beforeDrawing", (context) => {
  drawBoxes(context, network, boxes);
  drawRails(context, network, rails);
});
network.on("afterDrawing", (context) => drawLabels(context, network, labelled, boxes.length > 0));
network.on("resize", () => requestAnimationFrame(() => (arrangedFor?.room === roomKey() || show(), fit())));
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (state.has("node")) closeDetails();
  else if (state.has("inside")) leaveInner();
});
addEventListener("hashchange", () => {
  state = new URLSearchParams(location.hash.slice(1));
  update();
});
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", show);

(async () => {
  wireTools();
  byId("remarks").open = isFamily || (outer.notes.length <= 2 && innerWidth > 760);
  await update();
  // The library draws in the next frame.
  await new Promise(requestAnimationFrame);
  document.body.dataset.ready = "true";
})();
