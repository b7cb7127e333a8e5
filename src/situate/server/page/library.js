// The shelf of documents: adding, listing and removing.

import { CLOSED, go, here, link, markCurrent } from "./address.js";
import { call, get, post, watched } from "./api.js";
import { $, fileName, fill, h, icon, plural, sentence, toast } from "./dom.js";

const LISTED = 200;
const BADGES = { markdown: "md", text: "txt", beancount: "bean", "": "?" };

export const library = Object.assign(new EventTarget(), { entries: new Map(), weak: 0, loaded: false });

export const titleOf = (doc) => library.entries.get(doc)?.title ?? fileName(doc);

export async function load() {
  const [{ documents }, status] = await Promise.all([get("documents"), library.loaded ? library : get("status")]);
  for (const entry of documents.filter((entry) => entry.bookmark)) {
    const shown = await get("document", { doc: entry.doc, end: 0 }).catch(() => null);
    entry.readable = shown?.readable;
  }
  Object.assign(library, { entries: new Map(documents.map((e) => [e.doc, e])), weak: status.weak, loaded: true });
  list();
}

/** `doc` is given where what was shown of a document may no longer be. */
export async function changed(doc) {
  await load();
  library.dispatchEvent(new CustomEvent("change", { detail: doc }));
}

function list() {
  const sought = $("sift").value.toLowerCase();
  const entries = [...library.entries.values()].filter((e) => `${e.title} ${e.doc}`.toLowerCase().includes(sought));
  $("count").textContent = library.entries.size ? library.entries.size.toLocaleString() : "";
  $("sift").hidden = library.entries.size < 10 && !sought;
  const rest = entries.length > LISTED && h("li.faint", {}, `and ${(entries.length - LISTED).toLocaleString()} more`);
  fill($("shelf"), entries.slice(0, LISTED).map(item), rest, sought && !entries.length && h("li.faint", {}, "None has that name."));
  markCurrent();
}

function item(entry) {
  const name = entry.doc === entry.path ? fileName(entry.doc) : entry.doc;
  const facts = [name !== entry.title && name, entry.year].filter(Boolean).join(" · ") || plural(entry.passages, "passage");
  return h("li", {},
    h("a", { href: link({ ...CLOSED, doc: entry.doc }), "data-doc": entry.doc, title: entry.doc },
      h("span.badge", {}, BADGES[entry.type] ?? entry.type),
      h("span.named", {},
        h("b", { dir: "auto" }, entry.title),
        h("small", {}, facts),
        entry.bookmark && h("small.ribbon", {}, icon("bookmark"), entry.bookmark),
        entry.gaps.length > 0 && h("small.fault", {}, entry.characters ? "Partly unreadable" : "Unreadable"))),
    h("button.quiet", { "aria-label": `Remove ${entry.title}`, title: "Remove", onclick: () => remove(entry) }, icon("trash")));
}

async function remove({ doc, title }) {
  if (!confirm(`Remove “${title}” from the library? An uploaded copy is deleted; your own file stays.`)) return;
  try {
    await call("DELETE", "documents", { query: { doc } });
    go({ ...(here().doc === doc && CLOSED), ...(here().in === doc && { in: null }) });
    await changed(doc);
  } catch (error) {
    toast(error.message);
  }
}

let queue = Promise.resolve();

function add(files) {
  if (files.length) showShelf(true);
  for (const file of files) {
    const [note, bar] = [h("small", {}, "Waiting"), h("progress", { value: 0, "aria-label": `Indexing ${file.name}` })];
    const row = h("li", {}, h("b", { dir: "auto" }, file.name), note, bar);
    $("uploads").append(row);
    queue = queue.then(() => upload(file, note, bar)).then(
      () => row.remove(),
      (error) => {
        row.className = "notice error";
        note.textContent = sentence(error.message);
        bar.replaceWith(h("button.quiet", { "aria-label": "Dismiss", onclick: () => row.remove() }, icon("close")));
      });
  }
}

async function upload(file, note, bar) {
  const form = new FormData();
  form.append("files", file);
  note.textContent = "Sending";
  bar.removeAttribute("value");
  const { skipped } = await watched(post("documents", form), (tasks) => {
    const step = tasks.findLast((task) => task.docs.length);
    if (!step) return;
    const counted = step.total > 1;
    note.textContent = counted ? `${step.task}, ${Math.floor((100 * step.done) / step.total)}%` : step.task;
    if (counted) bar.value = step.done / step.total;
  });
  await changed();
  if (skipped.length) throw new Error(skipped[0].reason);
}

/** In a narrow window the shelf is a drawer. */
export function showShelf(shown) {
  document.body.classList.toggle("shelf-open", shown);
  $("to-library").setAttribute("aria-expanded", shown);
}

/** The files of a drop, with those in its folders. */
async function dropped(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) files.push(...(await dropped(child)));
  }
  return files;
}

$("add").addEventListener("click", () => $("files").click());
$("files").addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = "";
});
$("sift").addEventListener("input", list);
$("to-library").addEventListener("click", () => showShelf(!document.body.classList.contains("shelf-open")));
document.querySelector("main").addEventListener("focusin", () => showShelf(false));
document.querySelector("main").addEventListener("pointerdown", () => showShelf(false));

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const files = items.map((item) => (item.webkitGetAsEntry() ? dropped(item.webkitGetAsEntry()) : [item.getAsFile()]));
  Promise.all(files).then((found) => add(found.flat()), (error) => toast(error.message));
});
