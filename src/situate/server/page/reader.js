// A document, open at the evidence; and its bookmark.

import { CLOSED, go, here, markCurrent, ranges } from "./address.js";
import { call, get } from "./api.js";
import { $, failure, fill, h, icon, pageName, percent, sentence, toast, waiting } from "./dom.js";
import { changed, titleOf } from "./library.js";
import { pictures } from "./pictures.js";
import { prose } from "./prose.js";
import { results } from "./results.js";
import { strip } from "./strip.js";

const REACH = 30_000; // characters on each side, so that a book opens as quickly as a page
const pane = $("reader-body");
const cursor = h("span.cursor");
let [key, shown, loading, asText] = [null, null, null, false];

export function showReader(again = false) {
  const { doc, at, marks } = here();
  const wanted = JSON.stringify([doc, at, marks]);
  if (wanted === key && !again) return;
  key = wanted;
  const focused = $("reader").contains(document.activeElement);
  $("reader").hidden = !doc;
  document.body.classList.toggle("reading", Boolean(doc));
  if (doc) return open();
  loading?.abort();
  shown = null;
  fill(pane);
  if (focused) document.querySelector("main [aria-current=true]")?.focus();
}

/** At the quote in the address, or else at `offset`. */
async function open(offset) {
  const { doc } = here();
  const [[quote], marks] = [ranges(here().at), ranges(here().marks)];
  const target = offset ?? marks[0]?.start ?? quote?.start ?? 0;
  loading?.abort();
  const { signal } = (loading = new AbortController());
  shown = null;
  $("reader-title").textContent = titleOf(doc);
  $("reader-place").textContent = "";
  $("set-bookmark").disabled = true;
  fill(pane, waiting("Opening…"));
  if (getComputedStyle($("reader")).position === "fixed") pane.focus();
  try {
    const text = await get("document", { doc, start: Math.max(target - REACH, 0), end: target + REACH }, signal);
    const page = text.pages.findLast((page) => page.start <= target && (target || page.page === 1))?.page ?? 1;
    const notes = text.gaps.slice(0, 3).map((gap) => sentence(gap.reason));
    let content;
    if (!asText && page <= text.pictures) {
      try {
        const { sheets, located } = await pictures(text, quote, marks, page, pane, signal);
        const cut = text.pages.slice(text.pictures).find((page) => page.end > page.start);
        const rest = cut && (await get("document", { doc, start: cut.start, end: cut.end }, signal));
        content = [sheets, rest && h("div.paper.prose", {}, prose(rest, quote, marks))];
        if (quote && !located) toast("The quote cannot be marked on this picture: Text shows it.");
      } catch (error) {
        if (signal.aborted) return;
        notes.push(`The pages cannot be drawn, so this is the stored text. ${sentence(error.message)}`);
      }
    }
    if (signal.aborted) return;
    if (quote?.start >= text.readable) toast(text.bookmark ? "That quote is past your bookmark." : "The document has changed.");
    const ended = (content || text.end === text.readable) && text.readable < text.characters;
    fill(pane,
      notes.map((note) => h("p.notice", {}, note)),
      content ?? (text.text && paper(text, quote, marks)),
      ended && h("p.stop", {}, icon("bookmark"), "Your bookmark. Nothing past it is shown."));
    shown = text;
    $("as-text").hidden = !text.pictures;
    $("as-text").textContent = asText ? "Pages" : "Text";
    $("set-bookmark").disabled = !text.characters;
    const evidence = offset === undefined && (pane.querySelector("mark") ?? pane.querySelector(".quoted"));
    const block = evidence || blocks().findLast((block) => block.dataset.start <= target);
    pane.scrollTop = 0;
    if (block && (evidence || target)) {
      const above = top(block) - (evidence ? pane.clientHeight * 0.4 : 20);
      pane.scrollTop = Math.max(above, top(block.closest(".sheet") ?? pane) - 19); // never to the page before
    }
    drawStrip();
  } catch (error) {
    if (!signal.aborted) fill(pane, failure(error, () => open(offset)));
  }
}

function paper(text, quote, marks) {
  return h("div.paper.prose", {},
    text.start > 0 && h("button.more", { onclick: () => open(text.start) }, "Read what comes before"),
    prose(text, quote, marks),
    text.end < text.readable && h("button.more", { onclick: () => open(text.end) }, "Read on"));
}

const blocks = () => [...pane.querySelectorAll("[data-start]")];
const top = (element) => element.getBoundingClientRect().top - pane.getBoundingClientRect().top;

/** The page or paragraph that the eye is on. */
function current() {
  const all = blocks();
  const eye = pane.scrollTop ? pane.clientHeight * 0.45 : 0;
  return all.findLast((block) => top(block) <= eye) ?? all[0];
}

function drawStrip() {
  if (!shown) return fill($("reader-strip"));
  const line = strip(shown, results.hits.filter((hit) => hit.doc === shown.doc));
  line.append(cursor);
  line.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = line.getBoundingClientRect();
    if (target === line && shown) open(Math.min(Math.floor(((clientX - left) / width) * shown.characters), shown.readable));
  });
  fill($("reader-strip"), line);
  markCurrent();
  tellPlace();
}

function tellPlace() {
  const block = shown && current();
  if (!block) return;
  const at = +block.dataset.start;
  const page = block.dataset.page ?? shown.pages.findLast((page) => page.start <= at)?.page;
  const heading = !block.dataset.page && shown.headings.findLast((heading) => heading.start <= at)?.path.at(-1);
  const share = at / shown.characters;
  $("reader-place").textContent = [page ? `Page ${pageName(page, shown.pages[page - 1]?.label)}` : `${Math.round(100 * share)}%`, heading].filter(Boolean).join(" · ");
  cursor.style.left = percent(share);
}

pane.addEventListener("scroll", tellPlace, { passive: true });
results.addEventListener("change", drawStrip);
$("close").addEventListener("click", () => go(CLOSED));
$("as-text").addEventListener("click", () => {
  asText = !asText;
  open(here().at ? undefined : +(current()?.dataset.start ?? 0));
});

$("set-bookmark").addEventListener("click", () => {
  const { page, end } = current()?.dataset ?? {};
  const spot = page ? `page:${page}` : end ? `char:${end - 1}` : "";
  const sections = shown.headings.slice(0, 500).map((heading) => `section:"${heading.path.at(-1)}"`);
  fill($("places"), [spot, ...sections].map((value) => h("option", { value })));
  $("place").value = shown.bookmark ?? spot;
  $("clear-bookmark").hidden = !shown.bookmark;
  $("bookmark-error").hidden = true;
  $("bookmark").showModal();
  $("place").select();
});

$("bookmark").addEventListener("submit", async (event) => {
  event.preventDefault();
  const [{ doc }, action] = [here(), event.submitter.value];
  try {
    if (action !== "cancel") {
      await call("PUT", "bookmark", { body: { doc, place: action === "set" ? $("place").value : null } });
      await changed(doc);
    }
    $("bookmark").close();
  } catch (error) {
    Object.assign($("bookmark-error"), { textContent: sentence(error.message), hidden: false });
  }
});
