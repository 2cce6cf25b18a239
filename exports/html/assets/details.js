// The parts of a view that are text: its legend, the list of its nodes, and one node's details.
"use strict";

const byId = (id) => document.getElementById(id);
const oneLine = (node) => node.label.replaceAll("\n", " · ");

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

// Puts new controls in place of old ones, and keeps the focus on the one with the same value.
function replaceControls(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.value;
  parent.replaceChildren(...children);
  if (focused) [...parent.querySelectorAll("button, input")].find((one) => one.value === focused)?.focus({ preventScroll: true });
}

function showLegend(scene, hidden) {
  const types = scene.layout === "lanes" ? [] : [...new Set(scene.nodes.map((node) => node.type))];
  const boxes = types.map((type) => {
    const box = element("input", { type: "checkbox", value: type, checked: !hidden.includes(type) });
    return element("label", {}, box, " ", mark(type), typeOf(type).name);
  });
  replaceControls(byId("legend"), [element("legend", {}, "Legend"), ...boxes]);
  byId("key").replaceChildren(...scene.key.map(([sample, meaning]) =>
    element("span", {}, ...(sample ? [element("i", { className: sample })] : []), meaning)));
}

function showList(found, chosen, choose) {
  const { scrollTop } = byId("list");
  byId("list-title").textContent = `In this view (${found.length})`;
  replaceControls(byId("list"), found.map((node) => {
    const name = `${oneLine(node)} ${node.role ? "" : node.summary}`;
    const properties = { type: "button", value: node.id, ariaCurrent: String(node.id === chosen) };
    return element("li", {}, element("button", { ...properties, onclick: () => choose(node.id) }, mark(node.type), name));
  }));
  byId("list").scrollTop = scrollTop;
}

function showOptions(select, values, chosen, first) {
  const options = [...(first ? [["", first]] : []), ...values.map((value) => [value, value])];
  // Refilling an open list would close it.
  if (select.dataset.options !== values.join()) {
    select.replaceChildren(...options.map(([value, text]) => element("option", { value }, text)));
    select.dataset.options = values.join();
  }
  select.value = chosen;
  select.closest("label").hidden = values.length < 2;
}

function showDetails(node, { hint, isLive, close }) {
  const panel = byId("panel");
  document.body.classList.toggle("has-choice", Boolean(close));
  const shown = JSON.stringify([node?.id, node?.facts, hint, Boolean(close)]);
  if (panel.dataset.shown === shown) return;
  panel.dataset.shown = shown;
  if (!node) {
    panel.replaceChildren(element("p", { className: "muted" }, hint));
    return;
  }
  const links = node.links.map(([name, href]) => element("a", { href }, name));
  if (isLive && node.iri) {
    links.unshift(element("a", { href: `/node?thing=${encodeURIComponent(node.iri)}` }, "Its page"));
  }
  panel.replaceChildren(
    element("button", { type: "button", className: "close", ariaLabel: "Close the details", hidden: !close, onclick: close }, "×"),
    element("h2", {}, oneLine(node)),
    // The note was rendered with raw HTML off, so it holds no markup of the changelog's own.
    element("div", { className: "note", innerHTML: node.html }),
    element("p", { className: "links" }, ...links.flatMap((link) => [link, " "])),
    element("dl", {}, ...node.facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])),
  );
  panel.scrollTop = 0;
  if (byId("list").contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
}
