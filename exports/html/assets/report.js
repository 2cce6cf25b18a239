// Leads from a number in a report to the list behind it, and unfolds the page for printing.
"use strict";

addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details.group, details.more")) folded.open = true;
});

const drillDownData = document.getElementById("behind");
const drillDown = drillDownData && JSON.parse(drillDownData.textContent);
const changes = document.getElementById("changes");
const FIRST_ROWS = drillDownData && "all" in drillDownData.dataset ? undefined : 25;

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function links(places) {
  return places.flatMap((place) => {
    const [, project, key] = drillDown.keys[place].match(/(.*)\/(.*)/);
    if (!/^\d+$/.test(key)) return ["(no PR)", " "];
    const address = `https://github.com/${project.split("#")[0]}/pull/${key}`;
    const href = "live" in drillDownData.dataset ? `/node?thing=${encodeURIComponent(address)}` : address;
    return [made("a", { href }, `#${key}`), " "];
  });
}

// A report has a table of changes. A number that counts other things lists those instead.
function showList({ title, list, members }, most) {
  const places = drillDown.lists[list];
  const wanted = new Set(places.slice(0, most));
  document.getElementById("behind-label").textContent = title;
  const items = (members || []).map(([name, own]) => made("li", {}, made("strong", {}, name), " ", ...links(drillDown.lists[own])));
  document.getElementById("members").replaceChildren(...items);
  changes.querySelectorAll("tbody tr").forEach((row, place) => (row.hidden = Boolean(members) || !wanted.has(place)));
  changes.querySelector(".scroll").hidden = Boolean(members) || !places.length;
  document.getElementById("all").hidden = wanted.size === places.length;
}

function follow(hash) {
  const figure = drillDown.figures[decodeURIComponent(hash.slice(1))];
  if (changes.showModal) {
    if (!figure) return changes.close();
    changes.querySelector("h2").textContent = figure.title;
    changes.querySelector("p").replaceChildren(...links(drillDown.lists[figure.list]));
    return changes.open || changes.showModal();
  }
  if (!figure) return showList(drillDown.figures[drillDown.usual], FIRST_ROWS);
  showList(figure);
  changes.closest("details").open = true;
  changes.focus();
  changes.scrollIntoView();
}

if (drillDown) {
  addEventListener("hashchange", () => follow(location.hash));
  // A second click on the same number changes no hash, and in a notebook's frame there is none.
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    const hash = link?.getAttribute("href") || link?.getAttribute("xlink:href");
    if (!hash?.startsWith("#behind-") || (hash !== location.hash && location.protocol !== "about:")) return;
    event.preventDefault();
    follow(hash);
  });
  follow(location.hash);
}
