// Adding files. They go to the server at once and wait there to be read, so a reload loses none.

import { call, get } from "./api.js";
import { isBibliography, startFrom } from "./cited.js";
import { $, answered, fileName, fill, h, icon, plural, toast } from "./dom.js";
import { changed, library, load, showShelf } from "./library.js";
import { entries, nameOf, told, uploadName } from "./names.js";

const BATCH = { files: 50, bytes: 32 * 2 ** 20 }; // in one request
const LISTED = 4;
const LEDGER = /\.bean(count)?$/i;

const faults = new Map(); // a name, and why that file was not added
const offers = new Map(); // bibliographies, by name
const dismissed = new Set();
let [sending, queue, step, drawn] = [[], Promise.resolve(), null, ""];

/** `files` are pairs of a name, with its folders, and a File. */
function add(files) {
  if (!files.length) return;
  showShelf(true);
  sending.push(...files);
  draw();
  queue = queue.then(() => send(files)).catch((error) => toast(told(error.message))).finally(() => sent(files));
}

function sent(files) {
  const done = new Set(files);
  sending = sending.filter((pair) => !done.has(pair));
  draw();
}

async function send(given) {
  const files = [];
  for (const pair of given) (await isBibliography(pair[1])) ? offers.set(...pair) : files.push(pair);
  await load(); // the names that are taken
  const plan = await placed(files.map(([name]) => name));
  const chosen = files.filter(([name]) => plan.rename(name));
  for (const batch of batches(chosen)) {
    const body = new FormData();
    for (const [name, file] of batch) {
      faults.delete(name);
      faults.delete(plan.rename(name));
      body.append("files", file, plan.rename(name));
    }
    try {
      const query = { folders: true, replace: plan.replace, wait: false };
      const { skipped } = await (await call("POST", "documents", { query, body })).json();
      for (const { doc, reason } of skipped) faults.set(doc, reason);
    } catch (error) {
      for (const [name] of batch) faults.set(name, error.message);
    }
    await changed().catch(() => {});
    sent(batch);
  }
  if (!plan.dropped?.length || chosen.some(([name]) => LEDGER.test(name) && (faults.has(name) || faults.has(plan.rename(name))))) return;
  for (const doc of plan.dropped) await call("DELETE", "documents", { query: { doc } }).catch((error) => error.status === 404 || Promise.reject(error));
  await changed();
}

function batches(files) {
  const found = [];
  let bytes = 0;
  for (const pair of files) {
    if (!found.length || found.at(-1).length === BATCH.files || bytes + pair[1].size > BATCH.bytes) {
      found.push([]);
      bytes = 0;
    }
    found.at(-1).push(pair);
    bytes += pair[1].size;
  }
  return found;
}

/**
 * Where files go whose names were uploaded before, in any folder: the user chooses. One that is renamed to null is not sent.
 * A ledger's folder is replaced whole: a file that was renamed would count twice, so the old one is `dropped`.
 */
async function placed(names) {
  const held = new Map([...[...entries.values()].map((entry) => entry.path), ...library.waiting].map((path) => [uploadName(path), path]).filter(([name]) => name));
  const wanted = new Set(names);
  const ledgerFolder = (name) => LEDGER.test(name) && name.match(/^[^/]+\//)?.[0];
  const ledgerFolders = new Set(names.map(ledgerFolder).filter(Boolean));
  const clashes = new Map(); // a folder, and the names that it holds already
  for (const old of held.keys()) {
    for (const { index } of old.matchAll(/(?<=^|\/)/g)) {
      const [folder, name] = [old.slice(0, index), old.slice(index)];
      if (wanted.has(name) || ledgerFolders.has(ledgerFolder(name))) clashes.set(folder, [...(clashes.get(folder) ?? []), old]);
    }
  }
  if (!clashes.size) return { rename: (name) => name, replace: false };

  const folders = [...clashes].sort(([a, these], [b, those]) => those.length - these.length || a.length - b.length);
  const listed = (olds) => olds.slice(0, LISTED).join(", ") + (olds.length > LISTED ? ` and ${olds.length - LISTED} more` : "");
  const lacking = (folder) => clashes.get(folder).filter((old) => !wanted.has(old.slice(folder.length)));
  const sure = folders.length === 1 || folders[0][0] === "";
  fill($("replaced"), folders.map(([folder, olds], at) =>
    h("label.choice", {}, h("input", { type: "radio", name: "folder", value: `/${folder}`, checked: sure && !at, required: true, hidden: folders.length === 1 }), listed(olds),
      lacking(folder).length > 0 && `. Replace also removes what the new folder lacks: ${listed(lacking(folder))}.`)));
  const choice = await answered($("replace"));
  if (choice === "replace") {
    const folder = $("replace").querySelector(":checked").value.slice(1);
    return { rename: (name) => (held.has(folder + name) || LEDGER.test(name) ? folder + name : name), replace: true, dropped: lacking(folder).map((old) => held.get(old)) };
  }
  const ofLedger = (olds) => olds.some((old) => LEDGER.test(old));
  if (choice !== "both") {
    const known = (name) => folders.some(([folder, olds]) => held.has(folder + name) || (LEDGER.test(name) && ofLedger(olds)));
    return { rename: (name) => (known(name) ? null : name), replace: false };
  }
  if (!ofLedger(clashes.get("") ?? [])) return { rename: (name) => name, replace: false };
  let number = 2; // beside the first, "q1 (2).bean" would be summed with it by `include "*.bean"`
  while ([...held.keys()].some((old) => old.startsWith(`copy ${number}/`))) number++;
  return { rename: (name) => `copy ${number}/${name}`, replace: false };
}

function draw() {
  for (const { doc, reason } of library.failed) if (!dismissed.has(doc + reason)) faults.set(doc, reason);
  const share = step?.total > 1 ? step.done / step.total : null;
  const running = (doc) => (step?.docs.includes(doc) ? [nameOf(doc), share === null ? step.task : `${step.task}, ${Math.floor(100 * share)}%`, share] : [nameOf(doc), "Waiting", 0]);
  const rows = [...library.waiting.map(running), ...sending.map(([name]) => [name, "Sending", null])];
  const key = JSON.stringify([rows.slice(0, LISTED), rows.length, [...faults], [...offers.keys()]]);
  if (key === drawn) return;
  drawn = key;
  const row = ([name, note, value]) => h("li", {}, h("b", { dir: "auto" }, name), h("small", {}, note), h("progress", { value, "aria-label": `Indexing ${name}` }));
  const alike = [...Map.groupBy([...faults.keys()], (name) => faults.get(name))];
  fill($("uploads"), rows.slice(0, LISTED).map(row), rows.length > LISTED && h("li.faint", {}, `and ${plural(rows.length - LISTED, "more file")}`), alike.map(fault), [...offers.keys()].map(offer));
}

function offer(name) {
  const close = () => offers.delete(name) && draw();
  return h("li.notice", {},
    h("b", { dir: "auto" }, fileName(name)),
    h("small", {}, "is a bibliography. ", h("button", { onclick: () => (startFrom(offers.get(name)), close()) }, "Review what it cites")),
    h("button.quiet", { "aria-label": "Dismiss", onclick: close }, icon("close")));
}

function fault([reason, names]) {
  const dismiss = () => {
    for (const name of names) faults.delete(name) && dismissed.add(name + reason);
    draw();
  };
  const more = names.length > LISTED ? ` and ${names.length - LISTED} more` : "";
  return h("li.notice.error", {},
    h("b", { dir: "auto" }, names.slice(0, LISTED).map(fileName).join(", "), more), h("small", {}, told(reason)),
    h("button.quiet", { "aria-label": "Dismiss", onclick: dismiss }, icon("close")));
}

/** The files of a drop, with those in its folders. */
async function dropped(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const [reader, files] = [entry.createReader(), []];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const child of batch) if (!child.name.startsWith(".")) files.push(...(await dropped(child)));
  }
  return files;
}

library.addEventListener("look", async () => {
  const { tasks = [] } = library.waiting.length ? await get("progress").catch(() => ({})) : {};
  step = tasks.findLast((task) => task.docs.length);
  draw();
});

$("add").addEventListener("click", () => $("files").click());
$("add-folder").addEventListener("click", () => $("folder").click());
for (const input of [$("files"), $("folder")]) {
  input.addEventListener("change", () => {
    add([...input.files].map((file) => [file.webkitRelativePath || file.name, file]).filter(([name]) => !name.includes("/.")));
    input.value = "";
  });
}

addEventListener("beforeunload", (event) => sending.length && event.preventDefault());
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
  const files = items.map((item) => (item.webkitGetAsEntry() ? dropped(item.webkitGetAsEntry()) : [[item.getAsFile().name, item.getAsFile()]]));
  Promise.all(files).then((found) => add(found.flat()), (error) => toast(error.message));
});
