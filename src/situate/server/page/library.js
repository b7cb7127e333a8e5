// The shelf of documents, kept in step with the server: another tab, or the command line, may change it too.

import { CLOSED, go, here, linkAt, markCurrent } from "./address.js";
import { call, get } from "./api.js";
import { $, fill, h, icon, plural, toast } from "./dom.js";
import { entries, learnNames, nameOf, titleOf, told } from "./names.js";

const LISTED = 200;
const BADGES = { markdown: "md", text: "txt", beancount: "bean", "": "?" };
const PAUSE = { busy: 400, idle: 2000 }; // ms between two looks at the server

/** Events: "change", with the documents `added` and those `altered` or removed; "look", after every look. */
export const library = Object.assign(new EventTarget(), { weak: 0, loaded: false, waiting: [], failed: [] });

/** Without the files that a ledger includes. */
export const wholes = () => [...entries.values()].filter((entry) => !entry.part_of);

const tabs = new BroadcastChannel("situate");
let [state, status, looking, timer] = [null, null, Promise.resolve(), null];

/** One look at a time, so that an old reply never follows a new one. */
export const load = () => (looking = looking.catch(() => {}).then(look));

async function look() {
  clearTimeout(timer);
  try {
    status ??= await get("status");
    const shelf = await get("shelf", state && { since: state });
    const [before, first, busy] = [shelf.documents && new Map(entries), !library.loaded, library.waiting.length > 0];
    Object.assign(library, { weak: status.weak, model: status.llm_model, loaded: true, waiting: shelf.waiting, failed: shelf.failed });
    state = shelf.state;
    if (shelf.documents) learnNames(shelf.documents, status.uploads);
    const seen = (entry) => `${entry?.version} ${entry?.readable} ${entry?.bookmark} ${entry?.part_of}`;
    const added = before ? [...entries.keys()].filter((doc) => !before.has(doc)) : [];
    const altered = before ? [...before.keys()].filter((doc) => seen(before.get(doc)) !== seen(entries.get(doc))) : [];
    if (first || added.length || altered.length) list();
    if (!first && (added.length || altered.length || busy !== shelf.waiting.length > 0)) {
      library.dispatchEvent(new CustomEvent("change", { detail: { added, altered } }));
    }
    library.dispatchEvent(new Event("look"));
  } finally {
    if (library.loaded) timer = setTimeout(glance, library.waiting.length ? PAUSE.busy : PAUSE.idle);
  }
}

function glance() {
  if (library.loaded && !document.hidden && !$("unlock").open) load().catch(() => {}); // the next action names the fault
}

/** After this tab has changed the library. */
export function changed() {
  tabs.postMessage("changed");
  return load();
}

function list() {
  const [sought, all] = [$("sift").value.toLowerCase(), wholes()];
  const parts = Map.groupBy([...entries.values()], (entry) => entry.part_of);
  const found = all.filter((entry) => `${entry.title} ${entry.name}`.toLowerCase().includes(sought));
  $("count").textContent = all.length ? all.length.toLocaleString() : "";
  $("sift").hidden = all.length < 10 && !sought;
  const rest = found.length > LISTED && h("li.faint", {}, `and ${(found.length - LISTED).toLocaleString()} more`);
  fill($("shelf"), found.slice(0, LISTED).map((entry) => item(entry, parts.get(entry.doc) ?? [])), rest, sought && !found.length && h("li.faint", {}, "None has that name."));
  markCurrent();
}

function item(entry, parts) {
  const facts = [entry.name !== entry.title && entry.name, entry.year, parts.length > 0 && `includes ${plural(parts.length, "file")}`];
  return h("li", {},
    h("a", { ...linkAt({ doc: entry.doc }), title: [titleOf(entry.doc), ...parts.map((part) => part.name)].join("\n") },
      h("span.badge", {}, BADGES[entry.type] ?? entry.type),
      h("span.named", {},
        h("b", { dir: "auto" }, entry.title),
        h("small", {}, facts.filter(Boolean).join(" · ") || plural(entry.passages, "passage")),
        entry.read && h("small.ribbon", {}, icon("bookmark"), entry.read),
        entry.gaps.length > 0 && h("small.fault", { title: told(entry.gaps[0].reason) }, entry.characters ? "Partly unreadable" : "Unreadable"))),
    h("button.quiet", { "aria-label": `Remove ${titleOf(entry.doc)}`, title: "Remove", onclick: () => remove(entry, parts) }, icon("trash")));
}

async function remove({ doc }, parts) {
  const also = parts.length ? `, and the ${plural(parts.length, "file")} that it includes,` : "";
  if (!confirm(`Remove “${nameOf(doc)}”${also} from the library? An uploaded copy is deleted; your own file stays.`)) return;
  const docs = [...parts.map((part) => part.doc), doc];
  try {
    for (const doc of docs) await call("DELETE", "documents", { query: { doc } });
    go({ ...(docs.includes(here().doc) && CLOSED), ...(docs.includes(here().in) && { in: null }) });
    await changed();
  } catch (error) {
    toast(told(error.message));
  }
}

/** Where there is no room for it, the shelf is a drawer. */
export function showShelf(shown) {
  document.body.classList.toggle("shelf-open", shown);
  $("to-library").setAttribute("aria-expanded", shown);
}

tabs.addEventListener("message", () => library.loaded && load().catch(() => {}));
document.addEventListener("visibilitychange", glance);
$("sift").addEventListener("input", list);
$("to-library").addEventListener("click", () => showShelf(!document.body.classList.contains("shelf-open")));
document.querySelector("main").addEventListener("focusin", () => showShelf(false));
document.querySelector("main").addEventListener("pointerdown", () => showShelf(false));
