// A site's search: by number and name from a table, and by words from Pagefind's index.
const MOST_RESULTS = 20;
const MOST_WORDS = 12;
const keyOf = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const PR = /^(?:(?:https?:\/\/)?(?:www\.)?github\.com\/([\w.-]+\/[\w.-]+)\/pull\/|([\w.-]+\/[\w.-]+)#|pr ?#?|#)?(\d{1,9})(?:[/#?]\S*)?$/i;

export async function search(form, place, { answersFor, element, findVersion, get, load, root, unknownVersion, verdict }) {
  const [typed, version] = ["q", "version"].map((name) => form.elements[name].value.trim());
  const address = (path) => {
    const url = new URL(path, root);
    if (version && /^(pr|cve)\//.test(path)) Object.assign(url, { search: new URLSearchParams({ version }), hash: "mine" });
    return url.href;
  };
  const list = (items) => element("ul", { className: "recent" }, ...items.map(({ path, label, note = "", aside = "" }) =>
    element("li", {}, element("a", { href: address(path) }, label), ` ${note}`, element("span", { className: "evidence" }, aside))));

  async function releases(name, pathOf) {
    const tables = await Promise.all(form.dataset.versions.split(" ").map(load));
    return tables.flatMap((table) => {
      const found = findVersion(table, name);
      const choice = found && table.choices[found.place];
      return found ? [{ path: pathOf(choice, choice.isLine || found.read.length), label: choice.patch, note: table.project }] : [];
    });
  }

  // Each result's own page has its answer. What the version lacks comes first.
  async function forMyVersion(results) {
    const marked = await Promise.all(results.map(async (result) => {
      const page = new DOMParser().parseFromString(await (await get(result.path)).text(), "text/html");
      const [found] = await answersFor(JSON.parse(page.getElementById("answers")?.textContent || "[]"), version);
      return { ...result, has: found?.status === 0, aside: found?.headline || result.aside };
    }));
    return marked.sort((a, b) => b.words - a.words || a.has - b.has);
  }

  function goOrOffer(items, otherwise) {
    if (items.length === 1) location.replace(address(items[0].path));
    else place.replaceChildren(items.length ? list(items) : otherwise);
  }

  if (!typed && !version) return;
  if (!typed) {
    const statusOf = (choice, isInexact) => choice.status + (isInexact ? `?${new URLSearchParams({ asked: version })}` : "");
    return goOrOffer(await releases(version, statusOf), unknownVersion(version));
  }
  place.replaceChildren("Searching…");
  if (/^v?\d+\.\d\S*$/i.test(typed)) return goOrOffer(await releases(typed, (choice) => choice.page), unknownVersion(typed));
  const { prs, names } = await load(form.dataset.names);
  const [, linked, named, number] = typed.match(PR) || [];
  if (number) {
    const homes = Object.keys(prs).filter((project) => prs[project][+number] && project === (linked || named || project).toLowerCase());
    const unlisted = verdict(2, `No note here lists #${number}. Many PRs have no release note, so this does not tell whether it was merged or backported.`);
    return goOrOffer(homes.map((project) => ({ path: prs[project][+number], label: `#${+number}`, note: project })), unlisted);
  }
  const key = keyOf(typed);
  const matching = (fits) => names.filter(([, label, , ...others]) => key && [label, ...others].map(keyOf).some(fits)).map(([path, label, kind]) => ({ path, label, note: kind }));
  const exact = matching((one) => one === key);
  const hasWords = "pagefind" in form.dataset;
  // A word such as "kubelet" is a name and a symptom at once.
  if (exact.length === 1 && (!hasWords || /^(@|(cve|ghsa|go|kep)[- ]|sig[ /-])/i.test(typed))) return goOrOffer(exact);
  const near = exact.length ? exact : matching((one) => one.includes(key)).sort((a, b) => a.label.length - b.label.length).slice(0, hasWords ? 5 : MOST_RESULTS);
  const isIdentifier = /^(cve|ghsa|kep)-\S+$/i.test(typed);
  let results = hasWords && !isIdentifier ? await byWords(typed, root) : [];
  if (version) results = await forMyVersion(results);
  place.replaceChildren(
    ...(near.length ? [element("h2", {}, exact.length ? "By that name" : "By a name like it"), list(near)] : []),
    ...(results.length ? [element("h2", {}, "In the notes"), list(results)] : []),
  );
  if (version && !(await releases(version, String)).length) place.prepend(unknownVersion(version));
  if (!exact.length && (isIdentifier || !(near.length || results.length))) place.prepend(verdict(2, `Nothing here is called “${typed}”${hasWords && !isIdentifier ? ", and no note has those words" : ""}.`));
}

// Pagefind wants every word, and a symptom is seldom told in the words of its fix's note.
async function byWords(typed, root) {
  const pagefind = await import(new URL("pagefind/pagefind.js", root));
  await pagefind.options({ baseUrl: "/", noWorker: true });
  const words = [...new Set(typed.toLowerCase().split(/\s+/))].slice(0, MOST_WORDS);
  const found = new Map();
  for (const word of words) {
    const { results } = await pagefind.search(word);
    // A rare word tells more.
    const weight = Math.max(Math.log(10000 / (1 + results.length)), 0.1);
    for (const result of results) {
      const earlier = found.get(result.id) || { result, score: 0, words: 0 };
      found.set(result.id, { result, score: earlier.score + weight * (1 + (0.3 * result.score) / (results[0].score || 1)), words: earlier.words + 1 });
    }
  }
  const best = [...found.values()].sort((a, b) => b.score - a.score).slice(0, MOST_RESULTS);
  return Promise.all(best.map(async ({ result, words: count }) => {
    const { url, meta } = await result.data();
    const aside = [meta.releases && `In ${meta.releases}`, count < words.length && `has ${count} of ${words.length} words`].filter(Boolean).join(" · ");
    return { path: url.replace(/^\//, ""), label: meta.title, note: meta.note || "", aside, words: count };
  }));
}
