// What a server does for the explorer, a site's pages do here. All state is in the URL.
// Nothing is decided here: the answers were worked out when the site was written.
const own = (name) => import(`./${name}${new URL(import.meta.url).search}`);
const asked = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);
const FIRST_ITEMS = 25;

function filterList(section) {
  const items = [...section.querySelectorAll("ul.changes > li, tbody tr")];
  const fields = section.querySelector("form")?.elements || {};
  const value = (name) => (name in fields && asked.get(name)) || "";
  const words = `${value("words")} ${value("module")}`.toLowerCase().replaceAll("#", "").split(/\s+/).filter(Boolean);
  const has = (item, name) => !value(name) || item.dataset[name].split(",").includes(value(name));
  const hasWords = (item) => words.every((word) => `${item.textContent} ${item.dataset.words || ""}`.toLowerCase().includes(word));
  const fitting = items.filter((item) => has(item, "kind") && has(item, "line") && hasWords(item));
  const shown = new Set(fitting.slice(0, FIRST_ITEMS));
  for (const item of items) item.hidden = !shown.has(item);
  if (fitting.length < items.length) section.querySelector("h2 .muted").prepend(`${fitting.length.toLocaleString("en")} of `);
  if (fitting.length <= FIRST_ITEMS) return;
  const more = Object.assign(document.createElement("button"), { type: "button", textContent: `Show all ${fitting.length.toLocaleString("en")}` });
  more.onclick = () => {
    for (const item of fitting) item.hidden = false;
    fitting[FIRST_ITEMS].querySelector("a")?.focus();
    more.remove();
  };
  section.append(more);
}

for (const field of document.querySelectorAll("main form [name]")) field.value = asked.get(field.name) || "";
document.querySelectorAll(".thing :is(#changes, #dependencies, #versions)").forEach(filterList);
if (byId("address")) byId("address").textContent = new URL(".", location).href;
try {
  if (byId("answers") && asked.get("version")?.trim()) {
    await (await own("site-versions.js")).answer(byId("answer"), JSON.parse(byId("answers").textContent), asked.get("version"));
  }
  if (byId("read-as") && asked.has("asked")) (await own("site-versions.js")).sayHowRead(byId("read-as"), asked.get("asked"));
  if (byId("lookup")) await (await own("site-search.js")).search(byId("lookup"), byId("found"), await own("site-versions.js"));
} catch {
  const problem = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
  problem.textContent = "A file of this site did not load, so there is no answer. The site may have been renewed: reload the page.";
  (byId("answer") || byId("found") || byId("main")).replaceChildren(problem);
}
document.body.dataset.loaded = "true";
