import { CLOSED, go, here, link, markCurrent } from "./address.js";
import "./bookmark.js";
import { CHECK_KEYS, showChecker } from "./checker.js";
import { $, failure, fill, toast, waiting } from "./dom.js";
import { library, load, showShelf } from "./library.js";
import "./merge.js";
import { told } from "./names.js";
import { refreshReader, showReader, zoom } from "./reader.js";
import { libraryChanged, showResults } from "./results.js";
import { showReviews } from "./reviews.js";
import "./uploads.js";

function show() {
  const { view, q, review } = here();
  $("ask-view").hidden = Boolean(view);
  $("to-ask").href = link({ ...CLOSED, view: null });
  $("to-reviews").href = link({ ...CLOSED, view: "review", ...(view && { review: null, only: null, order: null }) });
  $("to-ask").setAttribute("aria-current", !view && "page");
  $("to-reviews").setAttribute("aria-current", Boolean(view) && "page");
  document.title = [view ? review : q, "situate"].filter(Boolean).join(" · ");
  if (!view) showResults();
  showReviews();
  showChecker();
  markCurrent();
}

async function start() {
  fill($("results"), waiting("Opening the library…"));
  try {
    await load();
  } catch (error) {
    return fill($("results"), failure(told(error.message), start));
  }
  show();
  if (!location.hash) $("question").focus();
}

let visited = null; // the quote that was opened last, from which `j` goes on when its document has been closed

function step(by) {
  const quotes = [...$("results").querySelectorAll("a.quote")];
  const open = quotes.filter((quote) => quote.getAttribute("aria-current") === "true");
  const next = quotes[quotes.indexOf(open.length && !open.includes(visited) ? open[0] : visited) + by];
  if (!next) return quotes.length && toast(by > 0 ? "That was the last quote." : "That was the first quote.");
  next.focus();
  next.click();
}

$("results").addEventListener("click", ({ target }) => {
  visited = target.closest("a.quote") ?? visited;
  if (target.closest("a[aria-current=true]")) showReader(here(), true); // the address stays, so nothing else would
});

const READING = { "+": () => zoom(1), "=": () => zoom(1), "-": () => zoom(-1), b: () => $("set-bookmark").click() };
const ASKING = { ...READING, "/": () => $("question").focus(), j: () => step(1), k: () => step(-1) };
const CHECKING = { ...READING, "/": () => $("only").focus(), ...CHECK_KEYS };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const { view, review, doc, row } = here();
  const keys = !view ? ASKING : review ? CHECKING : READING;
  const typing = event.target.matches("input, textarea, select");
  const scrolling = event.key.startsWith("Arrow") && (!row || event.shiftKey || event.target === $("reader-body"));
  if (event.key === "Escape") {
    showShelf(false);
    if (typing) event.target.blur();
    else if (doc || row) go(CLOSED);
  } else if (!typing && !scrolling && Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    if (!(event.repeat && "anu".includes(event.key))) keys[event.key](); // a key that is held down checks one cell
  }
});

const root = document.documentElement;
root.style.colorScheme = localStorage.theme ?? "";
$("theme").addEventListener("click", () => {
  const dark = localStorage.theme ? localStorage.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = localStorage.theme = dark ? "light" : "dark";
});

library.addEventListener("change", ({ detail }) => {
  libraryChanged(detail);
  refreshReader([...detail.altered, ...detail.added]);
});
addEventListener("hashchange", () => {
  showShelf(false);
  if (library.loaded) show();
});
start();
