// The dialog that sets how far a document has been read.

import { call, get } from "./api.js";
import { $, fill, h, pageName } from "./dom.js";
import { changed } from "./library.js";
import { entries, told } from "./names.js";
import { current, reader } from "./reader.js";

const OFFERED = 2000;
let doc;

/** The page or the paragraph that the eye is on. */
function spot({ pages }) {
  const block = current();
  const { page, end } = block?.dataset ?? {};
  if (page) return h("option", { value: `page:${page}` }, `page ${pageName(page, pages[page - 1].label)}, which is open`);
  const ending = Array.from(block?.textContent.trim() ?? "").slice(-32).join("").replace(/^\S*\s+/, "");
  return end && h("option", { value: `char:${end - 1}` }, `this paragraph: “…${ending}”`);
}

/** Sections that share their titles are told apart by their order. */
function sections(places) {
  const alike = Map.groupBy(places, ({ path }) => path.slice(-2).join(" › "));
  return places.slice(0, OFFERED).map((section) => {
    const name = section.path.slice(-2).join(" › ");
    const twins = alike.get(name);
    return h("option", { value: section.place }, name, twins.length > 1 && ` (${twins.indexOf(section) + 1} of ${twins.length})`);
  });
}

function refuse(error) {
  const message = /sections are called/.test(error.message) ? "Several sections have that name: choose one from the list." : error.message;
  Object.assign($("bookmark-error"), { textContent: told(message.replace(/`situate show --toc` lists the places/, "choose one from the list")), hidden: false });
}

$("set-bookmark").addEventListener("click", async () => {
  const { shown } = reader;
  if (!shown) return;
  doc = shown.doc;
  const read = entries.get(doc)?.read;
  const now = shown.bookmark && h("option", { value: shown.bookmark }, "what I have read, as it is now");
  const next = shown.bookmark && shown.readable < shown.characters && h("option", { value: "next" }, "the next chapter");
  fill($("places"), now, next, spot(shown));
  const first = $("places").firstChild;
  $("place").value = "";
  $("bookmark-now").textContent = read ? `It is now at ${read}.` : "";
  $("clear-bookmark").hidden = !shown.bookmark;
  $("bookmark-error").hidden = true;
  $("bookmark").showModal();
  $("place").focus();
  const { places = [] } = (await get("places", { doc }).catch(refuse)) ?? {};
  if (reader.shown === shown && $("places").firstChild === first) $("places").append(...sections(places));
});

$("places").addEventListener("change", () => ($("place").value = ""));
$("bookmark").addEventListener("submit", async (event) => {
  event.preventDefault();
  const action = event.submitter.value;
  const typed = $("place").value.trim().replace(/^(?:p(?:age|\.)? *)?(\d+)$/i, "page:$1");
  const place = typed && !/^(page|section|char) *:|%$|^next$/i.test(typed) ? `section:${typed}` : typed || $("places").value;
  try {
    if (action !== "cancel") {
      await call("PUT", "bookmark", { body: { doc, place: action === "set" ? place : null } });
      await changed();
    }
    $("bookmark").close();
  } catch (error) {
    refuse(error);
  }
});
