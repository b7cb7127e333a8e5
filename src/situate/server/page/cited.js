// Bibliographies. One that is added with the files is no document: it offers to start a review of what it cites.

import { CLOSED, go } from "./address.js";
import { $, fill, h, plural } from "./dom.js";
import { library, load, showShelf } from "./library.js";
import { told } from "./names.js";

const OPENINGS = [
  [/\.(ris|bib|bibtex|nbib)$/i, /^/],
  [/\.txt$/i, /^\s*(?:(?:%|[A-Z][\w ]+:).*\n\s*){0,20}(?:TY\s+-\s|PMID- ?\d|@\w+\s*\{.*,\s*\w+\s*=)/],
  [/\.json$/i, /"(?:issued|container-title|DOI|family)"\s*:/],
];
const HEAD = 16_384; // bytes that tell what a file is
const PAUSE = 500; // ms between two looks at the files that are being read

/** `file` is the one that the form for a new review starts from. `remark` names the records of `review` that got no row. */
export const cited = { file: null, review: null, remark: "" };

export async function isBibliography(file) {
  const [, opening] = OPENINGS.find(([suffix]) => suffix.test(file.name)) ?? [];
  return Boolean(opening?.test(await decoded(file.slice(0, HEAD))));
}

/** Reference managers on Windows also write UTF-16 and its own code page. */
export async function decoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder({ 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export function startFrom(file) {
  cited.file = file;
  $("new-where").parentElement.hidden = Boolean(file);
  fill($("new-cited"), file && h("p.notice", {}, `Its documents are those that ${file.name} cites. `,
    h("button.quiet", { type: "button", onclick: () => startFrom(null) }, "Choose from the library instead")));
  if (!file) return;
  $("new-name").value ||= file.name.replace(/\.\w+$/, "").slice(0, 60);
  showShelf(false);
  go({ ...CLOSED, view: "review", review: null });
}

/** The text of `cited.file`, once the papers that came with it have been read. */
export async function citing() {
  for (await load(); library.waiting.length; await load()) {
    fill($("new-fault"), h("p.notice", {}, `Waiting for ${plural(library.waiting.length, "file")} to be read…`));
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
  }
  fill($("new-fault"));
  return decoded(cited.file);
}

export const withoutRows = (skipped) =>
  skipped.length ? ["The rest is added, but these got no row:", ...skipped.map(({ doc, reason }) => told(`${doc}: ${reason}`))].join("\n") : "";
