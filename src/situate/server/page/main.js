import { CLOSED, go, here, link, markCurrent } from "./address.js";
import { $, failure, fill, waiting } from "./dom.js";
import { library, load, showShelf } from "./library.js";
import { showReader } from "./reader.js";
import { libraryGrew, showResults } from "./results.js";
import { resetTable } from "./table.js";

function show(again = false) {
  const { view, q } = here();
  const table = view === "table";
  [$("ask-view").hidden, $("table-view").hidden] = [table, !table];
  for (const [id, view] of [["to-ask", null], ["to-table", "table"]]) {
    $(id).href = link({ ...CLOSED, view });
    $(id).setAttribute("aria-current", table === Boolean(view) && "page");
  }
  document.title = q && !table ? `${q} · situate` : "situate";
  showShelf(false);
  if (!table || again) showResults(again);
  showReader(again);
  markCurrent();
}

async function start() {
  fill($("results"), waiting("Opening the library…"));
  try {
    await load();
  } catch (error) {
    return fill($("results"), failure(error, start));
  }
  resetTable();
  show(true);
  if (!location.hash) $("question").focus();
}

function step(by) {
  const quotes = [...document.querySelectorAll("main section:not([hidden]) :is(a.quote, a.cell)")];
  const next = quotes[quotes.findIndex((quote) => quote.getAttribute("aria-current") === "true") + by];
  next?.focus();
  next?.click();
}

const KEYS = {
  "/": () => (here().view === "table" ? $("questions") : $("question")).focus(),
  j: () => step(1),
  k: () => step(-1),
  b: () => here().doc && $("set-bookmark").click(),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "Escape") {
    showShelf(false);
    if (typing) event.target.blur();
    else if (here().doc) go(CLOSED);
  } else if (!typing && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

const root = document.documentElement;
root.style.colorScheme = localStorage.theme ?? "";
$("theme").addEventListener("click", () => {
  const dark = localStorage.theme ? localStorage.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.style.colorScheme = localStorage.theme = dark ? "light" : "dark";
});

library.addEventListener("change", ({ detail: doc }) => {
  if (!doc) return libraryGrew();
  resetTable();
  show(true);
});
addEventListener("hashchange", () => library.loaded && show());
start();
