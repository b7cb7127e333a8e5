// What documents are called. The server knows a file by its path, which the page never shows, nor puts in a link.

import { fileName, sentence } from "./dom.js";
import { sum } from "./sums.js";

export const entries = new Map();
const [docs, titles] = [new Map(), new Map()];
let uploads = "";

export function learnNames(documents, folder) {
  uploads = folder;
  entries.clear();
  titles.clear();
  for (const entry of documents) {
    entries.set(entry.doc, entry);
    titles.set(entry.title, (titles.get(entry.title) ?? 0) + 1);
    keyOf(entry.doc);
  }
}

/** What stands for a document in the address. */
export function keyOf(doc) {
  if (!/[/\\]/.test(doc)) return doc;
  const key = `${fileName(doc)}~${sum(doc)}`;
  docs.set(key, doc);
  return key;
}

export const docOf = (key) => docs.get(key) ?? key;
export const nameOf = (doc) => entries.get(doc)?.name ?? uploadName(doc) ?? fileName(doc).replace(/~\w+$/, "");
export const uploadName = (path) => (path?.startsWith(uploads) && /[/\\]/.test(path[uploads.length]) ? path.slice(uploads.length + 1).replaceAll("\\", "/") : null);

/** The title, and the name too where another document has that title. */
export function titleOf(doc) {
  const { title, name } = entries.get(doc) ?? {};
  if (!title || title === fileName(name)) return nameOf(doc);
  return titles.get(title) > 1 ? `${name}: ${title}` : title;
}

const FOR_A_TERMINAL = /\s--[a-z]|`situate |\b(?:a|the|whole|file's) path\b/;
const FOLDERS = /(?<=^|\s)(?:[A-Za-z]:\\|\/)(?:[^\s/\\]+[/\\])+/g;

/** A message of the server's, with names for paths, and without the cures that only a terminal offers. */
export function told(message) {
  const [cause, ...rest] = sentence(message ?? "").split(/(?=[:;] |, (?:or|and|so) )/);
  let [text, opened] = [cause, false];
  for (const clause of rest) {
    const dropped = FOR_A_TERMINAL.test(clause);
    if (!dropped) text += opened ? clause.replace(/^(?:;|, \w+)/, ":") : clause;
    opened = dropped && (opened || clause.startsWith(":"));
  }
  if (!/[/\\]/.test(text)) return text;
  for (const { doc, path, name } of entries.values()) {
    if (path && text.includes(path)) text = text.replaceAll(path, () => (doc === path ? name : fileName(path)));
  }
  const home = uploads.slice(0, -fileName(uploads).length); // of the index and the reviews
  for (const folder of [uploads + home.at(-1), home]) if (folder.length > 3) text = text.replaceAll(folder, "");
  return text.replace(FOLDERS, "");
}
