// A document, open at the evidence.

import { CLOSED, go, here, markCurrent } from "./address.js";
import { get } from "./api.js";
import { $, failure, fill, h, icon, pageName, percent, toast, waiting } from "./dom.js";
import { locate } from "./locate.js";
import { entries, nameOf, titleOf, told } from "./names.js";
import { pictures } from "./pictures.js";
import { prose, selected } from "./prose.js";
import { results } from "./results.js";
import { strip } from "./strip.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];

/** `shown` is the open text. While `quoting`, words that the user selects are sent as a "quote" event. */
export const reader = Object.assign(new EventTarget(), { shown: null, quoting: false });

const pane = $("reader-body");
const cursor = h("span.cursor");
let [place, key, loading, asText, zoomed] = [{}, null, null, false, 1];

/** `next` is a place as an address gives it; with no `doc`, the reader closes. With `waiting`, the place is to follow. */
export function showReader(next, again = false) {
  const { doc, at, marks, line, waiting } = next;
  const wanted = JSON.stringify([doc, at, marks, line, waiting]);
  if (wanted === key && !again) return;
  [place, key] = [next, wanted];
  const focused = $("reader").contains(document.activeElement);
  const opener = document.querySelector("main [aria-current=true]");
  $("reader").hidden = !doc;
  document.body.classList.toggle("reading", Boolean(doc));
  if (doc) return open();
  loading?.abort();
  reader.shown = null;
  fill(pane);
  if (focused) opener?.focus({ preventScroll: true });
}

/** If the open document is one of those that have changed, it is opened again, with the same line at the same height. */
export function refreshReader(docs) {
  if (!docs.includes(place.doc)) return;
  const block = current();
  if (block) open(+block.dataset.start, top(block));
  else open();
}

/** At the quote in the address, or else with the block at `offset` this many pixels from the top. */
async function open(offset, height = 20) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  reader.shown = null;
  $("reader-title").textContent = $("reader-title").title = titleOf(place.doc);
  $("reader-place").textContent = "";
  $("set-bookmark").disabled = true;
  fill($("reader-strip"));
  fill(pane, waiting("Opening…"));
  if (getComputedStyle($("reader")).position === "fixed") pane.focus();
  if (place.waiting) return;
  try {
    const { text, target, quote, marks, note } = await locate(place, offset, signal);
    const page = text.pages.findLast((page) => page.start <= target && (target || page.page === 1))?.page ?? 1;
    const notes = text.gaps.slice(0, 3).map((gap) => told(gap.reason));
    const drawn = !asText && page <= text.pictures && (await sheets(text, quote, marks, page, signal).catch((error) => {
      notes.push(`The pages cannot be drawn, so this is the stored text. ${told(error.message)}`);
    }));
    if (signal.aborted) return;
    const ended = (drawn || text.end === text.readable) && text.readable < text.characters;
    fill(pane,
      note && h("p.notice.lost", { role: "status" }, note),
      notes.map((note) => h("p.notice", {}, note)),
      drawn || (text.text && paper(text, quote, marks)),
      ended && h("p.stop", {}, icon("bookmark"), "Your bookmark. Nothing past it is shown."));
    reader.shown = text;
    $("zoom").hidden = !drawn;
    $("as-text").hidden = !text.pictures;
    $("as-text").textContent = asText ? "Pages" : "Text";
    $("set-bookmark").disabled = !text.characters;
    scroll(offset === undefined && (pane.querySelector("mark") ?? pane.querySelector(".quoted")), target, height);
    drawStrip();
  } catch (error) {
    if (signal.aborted) return;
    const gone = error.status === 404 && !entries.has(place.doc);
    fill(pane, gone ? h("p.notice", {}, `${nameOf(place.doc)} is no longer in the library: add it again to read it.`) : failure(told(error.message), () => open(offset)));
  }
}

async function sheets(text, quote, marks, page, signal) {
  const { sheets, located } = await pictures(text, { quote, marks, page, pane, signal, reader });
  const cut = text.pages.slice(text.pictures).find((page) => page.end > page.start);
  const rest = cut && (await get("document", { doc: text.doc, start: cut.start, end: cut.end }, signal));
  if (quote?.start < text.readable && !located) toast("The quote cannot be marked on this picture: Text shows it.");
  return [sheets, rest && h("div.paper.prose", {}, prose(rest, quote, marks))];
}

function paper(text, quote, marks) {
  return h("div.paper.prose", {},
    text.start > 0 && h("button.more", { onclick: () => open(text.start) }, "Read what comes before"),
    prose(text, quote, marks),
    text.end < text.readable && h("button.more", { onclick: () => open(text.end) }, "Read on"));
}

function scroll(evidence, target, height) {
  const block = evidence || blocks().findLast((block) => block.dataset.start <= target);
  pane.scrollTop = 0;
  if (!evidence) return block && (target || height < 0) && (pane.scrollTop = top(block) - height);
  pane.scrollTop = Math.max(top(block) - pane.clientHeight * 0.35, top(block.closest(".sheet") ?? pane) - 19); // never to the page before
  const lefts = [...block.parentElement.querySelectorAll("mark, .quoted")].map((mark) => mark.getBoundingClientRect().left);
  if (zoomed > 1) pane.scrollLeft += Math.min(...lefts) - pane.getBoundingClientRect().left - 40;
}

const blocks = () => [...pane.querySelectorAll("[data-start]")];
const top = (element) => element.getBoundingClientRect().top - pane.getBoundingClientRect().top;

/** The page or paragraph that the eye is on. */
export function current() {
  const all = blocks();
  const eye = pane.scrollTop ? pane.clientHeight * 0.45 : 0;
  return all.findLast((block) => top(block) <= eye) ?? all[0];
}

/** A step in or out, or with 0 back to the pane's width. The middle of the view stays where it is. */
export function zoom(by) {
  if (!reader.shown || $("zoom").hidden) return;
  const middle = { x: (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth, y: (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight };
  zoomed = by ? (ZOOMS[ZOOMS.indexOf(zoomed) + by] ?? zoomed) : 1;
  pane.style.setProperty("--zoom", zoomed);
  $("zoom-reset").textContent = percent(zoomed);
  pane.scrollTo(middle.x * pane.scrollWidth - pane.clientWidth / 2, middle.y * pane.scrollHeight - pane.clientHeight / 2);
  reader.dispatchEvent(new Event("zoom"));
}

function drawStrip() {
  const { shown } = reader;
  if (!shown) return fill($("reader-strip"));
  const line = strip(shown, here().view ? [] : results.hits.filter((hit) => hit.doc === shown.doc));
  line.append(cursor);
  line.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = line.getBoundingClientRect();
    if (target === line) open(Math.min(Math.floor(((clientX - left) / width) * shown.characters), shown.readable));
  });
  fill($("reader-strip"), line);
  markCurrent(line);
  tellPlace();
}

function tellPlace() {
  const { shown } = reader;
  const block = shown && current();
  if (!block) return;
  const at = +block.dataset.start;
  const page = block.dataset.page ?? shown.pages.findLast((page) => page.start <= at)?.page;
  const heading = !block.dataset.page && shown.headings.findLast((heading) => heading.start <= at)?.path.at(-1);
  const share = at / shown.characters;
  $("reader-place").textContent = [page ? `Page ${pageName(page, shown.pages[page - 1]?.label)}` : `${Math.round(100 * share)}%`, heading].filter(Boolean).join(" · ");
  cursor.style.left = percent(share);
}

let settling;
document.addEventListener("selectionchange", () => {
  clearTimeout(settling);
  settling = setTimeout(() => {
    const span = reader.quoting && selected(pane);
    if (span) reader.dispatchEvent(new CustomEvent("quote", { detail: span }));
  });
});

pane.addEventListener("scroll", tellPlace, { passive: true });
results.addEventListener("change", drawStrip);
$("close").addEventListener("click", () => go(CLOSED));
for (const [id, by] of [["zoom-out", -1], ["zoom-reset", 0], ["zoom-in", 1]]) $(id).addEventListener("click", () => zoom(by));
$("as-text").addEventListener("click", () => {
  asText = !asText;
  open(place.at ? undefined : +(current()?.dataset.start ?? 0));
});
