// Looks up a version as someone typed it, and the answer that the page has for it.
export const root = new URL("..", import.meta.url);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export async function get(path) {
  const reply = await fetch(new URL(path, root));
  if (!reply.ok) throw new Error(path);
  return reply;
}

const loaded = {};
export const load = (path) => (loaded[path] ??= get(path).then((reply) => reply.json()));

export const verdict = (status, ...words) => element("div", { className: `verdict status-${status}` }, element("p", {}, ...words));
const notes = (texts) => element("ul", { className: "notes" }, ...texts.map((text) => element("li", {}, text)));
const PARTS = /^(\d+)\.(\d+)(?:\.(\d+))?(?:-?(alpha|beta|rc|dev|pre|next)[.-]?(\d{0,3}))?([-+_]\S+)?$/;

// The place of a version among the table's choices, and a note if it is a vendor's.
export function findVersion(table, typed) {
  const name = typed.trim().toLowerCase().replace(/^v(?=\d)/, "").replace(/^(\d+\.\d+)\.[x*]$/, "$1");
  if (Object.hasOwn(table.names, name)) return { place: table.names[name], read: [] };
  const [, major, minor, patch, stage, count, suffix] = name.match(PARTS) || [];
  if (!major || (suffix && !(table.vendor.suffix && new RegExp(table.vendor.suffix).test(suffix)))) return null;
  const plain = `${+major}.${+minor}.${+(patch || 0)}${stage ? `-${stage}.${+count}` : ""}`;
  if (!Object.hasOwn(table.names, plain)) return null;
  return { place: table.names[plain], read: suffix ? [`Read v${plain}${suffix} as v${plain}. ${table.vendor.note}`] : [] };
}

export const unknownVersion = (typed) =>
  verdict(2, `Cannot tell: this site knows no release “${typed.trim()}”. It may be newer than the site, or not be written like v1.29.7. `, element("a", { href: new URL("list/releases.html", root) }, "The releases that it knows"));

// One for each project of the page that has the version.
export async function answersFor(projects, typed) {
  const all = await Promise.all(projects.map(async ({ versions, answers, runs }) => {
    const table = await load(versions);
    const found = findVersion(table, typed);
    if (!found) return [];
    const choice = table.choices[found.place];
    const [status, headline, said] = answers[runs.flatMap(([answer, length]) => Array(length).fill(answer))[found.place]];
    const project = projects.length > 1 ? `${table.project}: ` : "";
    return [{ status, headline: project + headline.join(choice.patch), notes: [...found.read, ...choice.notes, ...said] }];
  }));
  return all.flat();
}

export async function answer(place, projects, typed) {
  const shown = (await answersFor(projects, typed)).flatMap((one) => [verdict(one.status, one.headline), notes(one.notes)]);
  place.replaceChildren(...(shown.length ? shown : [unknownVersion(typed)]));
}

// On the status of a release, for someone who gave a whole line or a vendor's version.
export function sayHowRead(place, typed) {
  const isLine = /^v?\d+\.\d+(\.[x*])?$/i.test(typed);
  const advice = isLine ? "This is the newest patch of that line here; give your patch number for an exact answer." : "Vendors add patches of their own, so the vendor may have patched more.";
  place.replaceChildren(verdict(2, `You asked about ${typed}. ${advice}`));
}
