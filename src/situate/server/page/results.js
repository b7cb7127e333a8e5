// A question, its answer and the quotes beside it.

import { CLOSED, go, here, link, linkTo, markCurrent, placeOf } from "./address.js";
import { post, watched } from "./api.js";
import { changes, choices, computed, facts } from "./computed.js";
import { earlier, following, forget, remember, showEarlier } from "./conversation.js";
import { $, failure, fill, h, icon, pageName, plural, toast, waiting } from "./dom.js";
import { conditions, matching } from "./filter.js";
import { library, load, wholes } from "./library.js";
import { docOf, entries, keyOf, nameOf, titleOf, told } from "./names.js";
import { prose } from "./prose.js";
import { strip } from "./strip.js";

const VERDICTS = { answered: "Answer", not_found: "Not found", unclear: "Unclear", unreadable: "Unreadable" };
export const results = Object.assign(new EventTarget(), { hits: [] });

const PASSAGES = 8;
const SCOPES = 500;
let [shown, asking, outdated] = [null, null, false];

/** Ask what the address says, unless its result is on view already. Asking `again` leaves a draft in the form alone. */
export function showResults(again = false, assume = undefined) {
  const { q, mode, where, in: doc, program, before, by } = here();
  const key = JSON.stringify([q, mode, where, doc, program, before, by]);
  if (key === shown && !again) return;
  if (key !== shown) {
    // What was typed while the page loaded stays.
    $("question").value = q ?? (shown ? "" : $("question").value);
    $("where").value = where ?? (shown || q ? "" : $("where").value);
    listScopes(doc);
  }
  fill($("read-by"), new Option(library.model, ""), new Option("Built-in reader", "built-in", false, Boolean(by))).hidden = !library.model;
  [shown, outdated] = [key, false];
  asking?.abort();
  asking = new AbortController();
  publish([]);
  showEarlier();
  if (q) run({ question: q, doc, where: conditions(where) }, { mode, program, where, assume, llm: !by }, asking.signal);
  else welcome();
}

/** A result must not outlast its documents, nor hide what a new one says. New ones are waited for, if more are coming. */
export function libraryChanged({ added = [], altered = [] } = {}) {
  listScopes(docOf($("scope").value));
  const { q, view, in: doc } = here();
  outdated ||= added.length > 0 && (!doc || entries.get(doc)?.type === "beancount");
  const count = q && library.waiting.length;
  Object.assign($("unread"), { hidden: !count, textContent: "Some files are still being read, so this result may change." });
  if (!altered.length && !(outdated && !count)) return;
  forget();
  if (!view) return showResults(true);
  shown = null;
  asking?.abort();
  fill($("results"));
}

async function run(request, { mode, program, where, assume, llm }, signal) {
  const wait = waiting(mode === "search" ? "Searching…" : "Reading…");
  const progress = (tasks) => {
    const step = tasks.findLast((task) => !task.docs.length && task.total);
    if (step) wait.firstChild.textContent = `${step.task}, ${Math.floor((100 * step.done) / step.total)}%`;
  };
  const meanwhile = h("div.meanwhile");
  fill($("results"), wait, meanwhile);
  libraryChanged();
  try {
    const passed = request.where.length && (await matching(where, signal));
    if (passed && request.doc && !passed.has(request.doc)) {
      throw Object.assign(new Error(`No document matches the filter “${where}”: ${nameOf(request.doc)}, which you chose, does not.`), { filter: true });
    }
    const history = earlier();
    if (!mode && !program) {
      const model = llm && library.model;
      const found = ({ hits }) => fill(meanwhile, quotes(model ? `Found so far, while ${model} writes` : "Found so far", hits.map((hit, at) => ({ ...hit, number: at + 1 }))));
      const question = [...history.slice(-1), request.question].join(" ");
      post("search", { ...request, question, k: 3, fast: !model }, signal).then(found, () => {}); // the answer reports any failure
    }
    const answer = mode === "search" ? null : await watched(post("ask", { ...request, program, assume, history, llm }, signal), progress).finally(() => meanwhile.remove());
    if (answer?.kind === "computed") await load(); // a posting's link names its file's version
    signal.throwIfAborted();
    const evidence = ["answered", "unclear"].includes(answer?.status) ? answer.hits : [];
    const cited = evidence.map((hit, at) => ({ ...hit, cited: true, number: at + 1 }));
    const spread = h("div");
    if (answer) {
      $("results").prepend(card(answer, cited, program), spread, quotes(answer.status !== "unclear" ? "Evidence" : isPossible(answer) ? "In their passages" : "Possibly here", cited));
      remember(request.question, history, answer.answer ?? (isPossible(answer) ? `Possibly here: ${answer.claims[0].text}` : VERDICTS[answer.status]));
      $("announcer").textContent = answer.answer ?? `${VERDICTS[answer.status]}: ${told(answer.reason)}`;
      wait.firstChild.textContent = "Looking for more passages…";
      publish(cited, spread);
    } else wait.before(spread);
    if (answer?.kind === "computed") return wait.remove();

    const { hits, warnings = [] } = await watched(post("search", { ...request, k: PASSAGES }, signal), progress);
    if (!answer) spread.before(...notices(warnings));
    const fresh = hits.filter((hit) => !cited.some((c) => c.doc === hit.doc && c.start < hit.end && hit.start < c.end));
    const strong = fresh.filter((hit) => hit.score >= library.weak);
    const weak = !strong.length && !cited.length;
    const others = (weak ? fresh.slice(0, 3) : strong).map((hit, at) => ({ ...hit, number: cited.length + at + 1 }));
    if (weak && !answer) spread.before(h("p.notice", {}, hits.length ? "Nothing matches well." : "There is nothing to search here."));
    if (!answer) $("announcer").textContent = weak ? "Nothing matches well" : plural(others.length, "passage");
    wait.replaceWith(quotes(weak ? "The closest passages" : cited.length ? "More passages" : "Passages", others));
    publish([...cited, ...others], weak ? null : spread);
  } catch (error) {
    if (signal.aborted) return;
    if (error.filter) return wait.replaceWith(h("div.notice", { role: "alert" }, h("span", {}, error.message), h("button", { onclick: () => go({ where: null }) }, "Clear the filter")));
    const mendable = program && error.status === 400;
    wait.replaceWith(failure(told(error.message), !mendable && (() => showResults(true))), mendable ? h("article.answer.unclear", {}, facts(program)) : "");
  }
}

function publish(hits, spread) {
  results.hits = hits;
  const docs = [...new Set(hits.map((hit) => hit.doc))].filter((doc) => entries.has(doc));
  const row = (doc) => [
    h("span", { dir: "auto", title: titleOf(doc) }, titleOf(doc)),
    strip(entries.get(doc), hits.filter((hit) => hit.doc === doc)),
  ];
  if (spread) fill(spread, docs.length > 0 && [h("h2.label", {}, "Where it lies"), h("div.spread", {}, docs.map(row))]);
  results.dispatchEvent(new Event("change"));
  markCurrent();
}

const isPossible = (answer) => answer.status === "unclear" && answer.claims.length > 0;

function card(answer, cited, program) {
  const citation = (hit) => h("a.number", { ...linkTo(hit), "aria-label": `Open quote ${hit.number}` }, `${hit.number}`);
  const words = answer.claims.length > 1 && answer.answer !== null
    ? claimed(answer, (claim) => [claim.text, claim.cites.map((at) => citation(cited[at]))])
    : [h("span", {}, answer.answer), cited.map(citation)];
  const assume = (option) => showResults(true, [option]); // not in the address: a link must change no setting
  const offered = choices(answer.details, assume);
  const reason = offered ? answer.reason.replace(`: ${answer.details.choices.join("; ")}`, ":") : answer.reason;
  const said = isPossible(answer) ? [h("p.said.long", { dir: "auto" }, answer.claims[0].text, citation(cited[0])), h("p.faint", {}, told(reason))]
    : answer.answer === null ? [h("p.reason", {}, told(reason)), offered, program && facts(program)]
    : answer.kind === "computed" ? computed(answer)
    : h(answer.answer.length > 90 || answer.claims.length > 1 ? "p.said.long" : "p.said", { dir: "auto" }, words);
  const quoted = answer.kind === "quote" && answer.answer?.startsWith(answer.claims[0]?.text.slice(0, 40) ?? "");
  const label = isPossible(answer) ? "Possibly here" : quoted ? "The text says" : answer.answer !== null && answer.kind === "computed" ? "Computed" : null;
  return h(`article.answer.${answer.status}${quoted ? ".quoted" : ""}`, {},
    h("h2.label", {}, label ?? VERDICTS[answer.status]),
    said,
    library.model && h("p.faint.by", {}, `Read by ${answer.reader === "built-in" ? "the built-in reader" : answer.reader}`),
    notices(answer.warnings ?? []),
    changes(answer.details, assume));
}

const notices = (warnings) => warnings.map((warning) => h("p.notice", {}, told(warning)));

/** The answer's words, with each claim marked. If they do not hold every claim, the claims are listed instead. */
function claimed({ answer, claims }, marked) {
  const parts = [];
  let done = 0;
  for (const claim of claims) {
    const at = answer.indexOf(claim.text, done);
    if (at < 0) {
      const lead = answer.split(claims[0].text)[0].replace(/[\s•-]+$/, "");
      return [lead, claims.map((one, place) => [place || lead ? "\n• " : "• ", marked(one)])];
    }
    parts.push(answer.slice(done, at), marked(claim));
    done = at + claim.text.length;
  }
  return [parts, answer.slice(done)];
}

function quotes(title, hits) {
  return h("div", {}, hits.length > 0 && [h("h2.label", {}, title), h("ol.quotes", {}, hits.map(quote))]);
}

function quote(hit) {
  const place = [hit.page && `page ${pageName(hit.page, hit.page_label)}`, hit.section !== hit.title && hit.section, hit.line && `line ${hit.line}`];
  return h("li", {},
    h("a.quote", linkTo(hit),
      h("div.source", {},
        h(hit.cited ? "span.number" : "span.number.plain", {}, `${hit.number}`),
        h("b", { dir: "auto" }, titleOf(hit.doc)),
        h("span.faint.place", {}, place.filter(Boolean).join(" · "))),
      h("div.prose", {}, prose(body(hit), null, hit.highlights)),
      hit.copies.length > 0 && h("small.faint", {}, `Also in ${hit.copies.map(nameOf).join(", ")}`)),
    h("button.quiet", { "aria-label": `Copy a link to quote ${hit.number}`, title: "Copy link", onclick: () => copy(hit) }, icon("link")));
}

/** A quote without its opening heading, which the line above it names, unless the evidence is there. */
function body(hit) {
  const [opening, title] = hit.text.match(/^#* *(.*)\n+(?=\S)/) ?? [""];
  const start = hit.start + Array.from(opening).length;
  const rest = title === hit.section && hit.highlights.every((mark) => mark.end > start);
  return { ...hit, type: entries.get(hit.doc)?.type, ...(rest && { start, text: hit.text.slice(opening.length) }) };
}

async function copy(hit) {
  const address = new URL(link(placeOf(hit)), location.href).href;
  try {
    await navigator.clipboard.writeText(address);
    toast("Link copied");
  } catch {
    prompt("The link to this quote", address); // plain HTTP from another machine has no clipboard
  }
}

function welcome() {
  const count = wholes().filter((entry) => entry.characters).length;
  const sample = h("div.sample", { "aria-hidden": "true" }, h("i"), h("i"), h("i.lit"), h("i"), h("i"));
  fill($("results"), h("div.empty", {}, sample, count
    ? [h("h2.title", {}, `${plural(count, "document")}, ready for questions`),
      h("p.faint", {}, "Each answer comes with the quotes that it rests on. Click one to see it in its place.")]
    : [h("h2.title", {}, "Start with something long"),
      h("p.faint", {}, "Drop papers, books, reports or a ledger anywhere on this page: PDF, EPUB, Word, OpenDocument, slides, spreadsheets, e-mail, HTML, Markdown, text, pictures or Beancount."),
      h("button.primary", { onclick: () => $("files").click() }, "Choose files")]));
}

function listScopes(chosen) {
  const docs = new Set([...wholes().slice(0, SCOPES).map((entry) => entry.doc), ...(chosen ? [chosen] : [])]);
  const option = (doc) => h("option", { value: keyOf(doc), selected: doc === chosen }, titleOf(doc));
  fill($("scope"), new Option("All documents", ""), [...docs].map(option));
}

$("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  const mode = event.submitter?.value === "search" ? "search" : null;
  const asked = { ...CLOSED, q: $("question").value.trim(), mode, in: $("scope").value, where: $("where").value, program: null };
  asked.before = following(asked);
  const same = link(asked) === link(CLOSED);
  go(asked);
  if (same) showResults(true);
});

$("read-by").addEventListener("change", ({ target }) => go({ by: target.value }));

$("question").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey) return;
  event.preventDefault();
  $("ask").requestSubmit($("ask").querySelector("[value=search]"));
});
