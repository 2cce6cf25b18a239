// Leads from a number in a report to the changes behind it, and unfolds the page for printing.
"use strict";

addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll("details.group")) folded.open = true;
});

const behindData = document.getElementById("behind");
const behind = behindData && JSON.parse(behindData.textContent);
const changes = document.getElementById("changes");

function showRows(places) {
  const wanted = new Set(places);
  changes.querySelectorAll("tbody tr").forEach((row, place) => (row.hidden = !wanted.has(place)));
  const link = document.querySelector(`a[href="${location.hash}"][data-label]`);
  const label = link ? `${link.dataset.label}, ` : "";
  document.getElementById("behind-label").textContent = `(${label}${places.length} shown)`;
  changes.focus();
  changes.scrollIntoView();
}

function showLinks(places) {
  const links = places.map((place) => {
    const [, project, key] = behind.keys[place].match(/(.*)\/(.*)/);
    if (!/^\d+$/.test(key)) return "(a note with no PR)";
    const link = document.createElement("a");
    const address = `https://github.com/${project}/pull/${key}`;
    link.href = "live" in behindData.dataset ? `/node?thing=${encodeURIComponent(address)}` : address;
    link.textContent = `#${key}`;
    return link;
  });
  const content = links.length ? links.flatMap((link) => [link, " "]) : ["No changes."];
  changes.querySelector("p").replaceChildren(...content);
  if (!changes.open) changes.showModal();
}

function follow() {
  const found = location.hash.match(/^#behind-(\d+)$/);
  const places = found && behind.lists[found[1]];
  if (places) (behind.keys ? showLinks : showRows)(places);
}

if (behind) {
  addEventListener("hashchange", follow);
  // A second click on the same number changes no hash.
  addEventListener("click", (event) => {
    if (event.target.closest("a")?.hash === location.hash) follow();
  });
  follow();
}
