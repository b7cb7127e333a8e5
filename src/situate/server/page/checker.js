// Checking one cell, above its document: accept it, mend it, or say that it is not reported.

import { CLOSED, go, here, link, placeOf, ranges } from "./address.js";
import { get } from "./api.js";
import { $, fill, h, pageName, toast } from "./dom.js";
import { pointAt, standing } from "./grid.js";
import { entries, told } from "./names.js";
import { drawing } from "./pictures.js";
import { beside, nextAfter } from "./queue.js";
import { reader, showReader } from "./reader.js";
import { cellAt, check, fetchCell, keyOf, review, route, undo, verdict } from "./review.js";

const answer = $("cell-answer");
const trail = []; // the cells that were opened, for going back
let open = null; // {row, column}; once fetched its `cell`; and `picked`, a quote that the user selected
let ahead = null; // the cell that is likely to be next, fetched while this one is read
const drafts = new Map(); // what was typed or selected in cells that were left unchecked
let pause = null;
let advancing = Promise.resolve();

const columnOf = (place) => review.columns.find((column) => column._id === place.column);
const isOfType = (place, ...types) => types.includes(columnOf(place).type);
const choicesOf = (own) => (isOfType(own, "yesno") ? ["Yes", "No"] : (own.values ?? columnOf(own).choices));
const quoteOf = ({ picked, cell }) => picked ?? (cell && visible(cell.quote ?? cell.closest));
const edited = () => answer.value.trim() !== open.cell.text.trim();
const draftKey = (own) => `${own.review} ${keyOf(own)}`;

/** Moving from cell to cell is one step of the browser's history. */
export function openCell({ row, column }, back = false) {
  if (open?.cell && keyOf(open) === keyOf({ row, column })) return showQuote(true);
  if (open && !back) trail.push({ row: open.row, column: open.column });
  history[open ? "replaceState" : "pushState"](null, "", link({ ...CLOSED, row: `${row}`, column }));
  showChecker();
}

/** Shows the cell that the address names, or else the document that it names. */
export function showChecker(again = false) {
  const now = here();
  const place = now.view && now.row && { row: +now.row, column: now.column, review: review.name };
  const wanted = place && review.rows.some((row) => row.id === place.row) && columnOf(place) ? place : null;
  if (wanted && open && keyOf(wanted) === keyOf(open) && !again && !open.fault) return;
  const last = open;
  if (last?.picked || (last?.typed && answer.value !== last.cell?.text)) drafts.set(draftKey(last), { typed: true, text: answer.value, picked: last.picked });
  if (!wanted) ahead = null;
  open = wanted;
  $("checker").hidden = !(reader.quoting = Boolean(open));
  $("reader").classList.toggle("quoting", reader.quoting);
  if (open) {
    open.loading = load(open);
    return pointAt(open);
  }
  trail.length = 0;
  showReader(now);
  if (last) $("grid").focus({ preventScroll: true });
}

async function load(own) {
  const glance = cellAt(own.row, own.column);
  const { doc } = review.rows.find((row) => row.id === own.row);
  Object.assign(own, drafts.get(draftKey(own)));
  drafts.delete(draftKey(own));
  answer.value = own.text ?? glance.text;
  showReader({ doc, waiting: true });
  draw();
  try {
    const early = ahead?.glance === glance && ahead.cell;
    ahead = null;
    const cell = early || (await fetchCell(own.row, own.column));
    if (own !== open) return;
    Object.assign(own, { cell, glance: cellAt(own.row, own.column) });
    if (!own.typed) answer.value = cell.text;
    if (!own.typed && document.activeElement === answer) answer.select();
    showQuote();
    if (own.typed) understand();
    await findValues(own);
  } catch (error) {
    own.fault = error.message;
    if (own === open) showReader({ doc });
  }
  if (own === open) draw();
  setTimeout(() => own === open && lookAhead().catch(() => {}), 300);
}

function showQuote(again = false, spot = open.picked ?? open.cell.quote ?? open.cell.closest) {
  const { doc, kind, hits } = open.cell;
  const place = kind === "computed" && hits[0] && !open.picked ? hits[0] : spot && { ...spot, doc, end: spot.start + Array.from(spot.text).length };
  showReader(place ? placeOf(place) : { doc }, again);
}

/** The numbers or dates in the quote that is shown become the cell's choices. */
async function findValues(own, quote = quoteOf(own)) {
  if (!quote || !isOfType(own, "number", "date")) return;
  const { values = [] } = await get(route("/values"), { row: own.row, column: own.column, quote: quote.text }).catch(() => ({}));
  if (quote === (own.picked ?? quote)) own.values = values.slice(0, 9);
}

/** Asks how the answer would be read. Gives false if it would be refused; with no server, the check waits to be sent. */
async function understand() {
  const [own, text] = [open, answer.value.trim()];
  if (!text || isOfType(own, "text", "list")) return true;
  const reading = await get(route("/reading"), { row: own.row, column: own.column, answer: text }).catch(() => ({}));
  if (own !== open || text !== answer.value.trim()) return false;
  own.reading = { ...reading, text };
  draw();
  return !reading.fault;
}

async function lookAhead() {
  const glance = nextAfter(open);
  if (!glance) return;
  const cell = await fetchCell(glance.row, glance.column);
  ahead = { glance, cell };
  const { page } = cell.quote ?? cell.closest ?? {};
  if (page && entries.get(cell.doc)?.type === "pdf") await drawing(cell.doc, page, $("reader-body"));
}

/** What Accept would store: a text, null for "not reported", or undefined if there is nothing to accept. */
function acceptable() {
  const { cell } = open;
  if (answer.value.trim()) return answer.value.trim();
  if (cell.status === "not_found" && !open.picked) return null;
  return cell.status === "unclear" && isOfType(open, "text", "list") ? quoteOf(open)?.text : undefined;
}

const visible = (quote) => (quote && !(entries.get(open.cell.doc)?.read && quote.end > entries.get(open.cell.doc).readable) ? quote : null);

/** A mended answer may not be what its old quote says. The server then keeps the quote only if it holds the answer. */
const loose = () => !open.picked && edited();

function draw() {
  const { cell, picked, fault } = open;
  const [column, glance] = [columnOf(open), cellAt(open.row, open.column)];
  const [className, words] = standing(cell ?? glance);
  $("cell-question").textContent = column.text;
  Object.assign($("cell-state"), { className: `state ${className}`, textContent: words });
  answer.placeholder = `${glance.status === "answered" || !verdict(glance) ? "Type" : `${told(verdict(glance))}. Type`} the answer, or select it in the document`;
  fill($("cell-choices"), choicesOf(open).map((choice, at) =>
    h("button", { type: "button", "aria-pressed": `${choice === answer.value}`, onclick: () => setAnswer(choice) }, choice, at < 9 && h("kbd", {}, `${at + 1}`))));

  const quote = quoteOf(open);
  const label = picked ? "Your quote" : cell?.quote ? "Quote" : cell?.status === "unclear" ? "Possibly here" : "Closest passage";
  const source = quote && [label, quote.page && `page ${pageName(quote.page, quote.page_label)}`, cell?.quote && loose() && "kept only if it holds your answer"];
  const useIt = picked && picked.text !== answer.value && h("button.link", { type: "button", onclick: () => setAnswer(picked.text) }, "Use it as the answer");
  const more = cell?.quote && !picked && cell.kind !== "computed" ? cell.hits.filter(visible).slice(1, 6) : [];
  const others = more.map((hit, at) => h("button.link", { type: "button", onclick: () => showReader(placeOf(hit)) }, `Quote ${at + 2}`));
  if (cell?.status === "unclear") others.push(...cell.hits.filter(visible).map((hit, at) => h("button.link", { type: "button", onclick: () => takePassage(hit) }, `Passage ${at + 1}`)));
  fill($("cell-quote"), quote && [h("small.faint", {}, source.filter(Boolean).join(" · "), useIt, others), quote.text !== answer.value && h("q", { dir: "auto", onclick: () => showQuote(true) }, quote.text)]);
  $("checker").classList.toggle("offering", !isOfType(open, "text", "list"));
  $("checker").classList.toggle("settling", Boolean(cell?.disputed));
  if (cell?.disputed && !picked) fill($("cell-quote"), h("div.sides", {}, cell.opinions.map(side)));

  const { understood, value, fault: misfit, readings = [] } = open.reading?.text === answer.value.trim() ? open.reading : cell && !edited() ? cell : {};
  const settle = (means) => h("button.link", { type: "button", onclick: onCell(() => save(answer.value.trim(), { means })) }, means);
  fill($("cell-reading"), readings.length ? h("small.fault", {}, "This can be read in two ways. Which is it?", readings.map(settle))
    : misfit ? h("small.fault", {}, told(misfit)) : understood ? understood !== answer.value.trim() && h("small.faint", {}, `Read as ${understood}`)
    : understood === null && !value && answer.value && isOfType(open, "number", "date") && h("small.fault", {}, `This is no single ${column.type}, and is kept as text.`));

  const newer = cell && glance !== open.glance && (glance.status !== cell.status || !cell.text.startsWith(glance.text.replace(/…$/, "")));
  const notes = [
    ["unreadable", "hidden"].includes(cell?.status) && cell.reason, ...(cell?.warnings ?? []).slice(cell?.disputed ? 1 : 0),
    cell?.changed && `before it was redone, it said ${cell.previous ? `“${cell.previous}”` : "nothing"}`,
  ];
  fill($("cell-notes"), notes.filter(Boolean).map((note) => h("small.fault", {}, told(note))),
    fault && h("small.fault", {}, told(fault), h("button.link", { type: "button", onclick: () => showChecker(true) }, "Try again")),
    newer && h("small.fault", {}, `It now reads “${glance.text || verdict(glance)}”.`, h("button.link", { type: "button", onclick: () => showChecker(true) }, "Show that")));
  $("accept").disabled = Boolean(cell) && acceptable() === undefined;
  $("undo").hidden = !glance.checked;
}

function side({ author, answer: text, quote, means }) {
  return h("div", {},
    h("small.faint", {}, author, quote?.page && ` · page ${pageName(quote.page, quote.page_label)}`,
      h("button.link", { type: "button", onclick: onCell(() => save(text, { quote, means })) }, "Take this")),
    h("b", { dir: "auto" }, text ?? "not reported"),
    quote && h("q", { dir: "auto", onclick: () => showQuote(true, quote) }, quote.text));
}

function setAnswer(text) {
  answer.value = text;
  open.typed = true;
  draw();
}

function save(text, given = {}) {
  const { row, column, cell, picked } = open;
  const own = cell.kind === "computed" || loose() ? null : cell.quote;
  const { means, quote = text === null ? null : (picked ?? own ?? (text === cell.closest?.text ? cell.closest : null)) } = given;
  check({ row, column, answer: text, means, ...(quote && { quote: quote.text, start: quote.start }) });
  Object.assign(open, { typed: false, picked: null });
  $("announcer").textContent = `Checked: ${text ?? "not reported"}`;
  if (!next()) showChecker(true);
}

/** With no `place`, the first cell to check. */
export function next(place = open) {
  const found = nextAfter(place);
  if (found) openCell(found);
  else if (!place) toast(review.due ? "No cell is ready to be checked yet." : "Every cell is checked.");
  else toast(here().order === "doubt" ? "That was the last cell in the queue." : "No cell after this one is left to check.");
  return found;
}

function edit() {
  answer.focus();
  answer.select();
}

async function takeBack(place) {
  try {
    const cell = await undo(place);
    toast("The check is undone.");
    if (open && keyOf(open) === keyOf(cell)) showChecker(true);
    else openCell(cell);
  } catch (error) {
    toast(told(error.message));
  }
}

/** Keys act in the order in which they were pressed, each on a cell that has been fetched. */
const inTurn = (act) => () => (advancing = advancing.then(act).catch(reportError));
const onCell = (act) => inTurn(() => Promise.resolve(open?.loading).then(() => open?.cell && act()));
const accept = onCell(async () => {
  const [own, known] = [open, !edited() && open.cell.value];
  if (acceptable() !== undefined && (known || (await understand()))) save(acceptable());
  else if (own === open) edit();
});
const absent = onCell(() => save(null));
const skip = inTurn(() => next());

const move = (down, across) => inTurn(() => {
  const found = open && beside(open, down, across);
  if (found) openCell(found);
});

export const CHECK_KEYS = {
  a: accept,
  e: () => open && edit(),
  n: absent,
  j: skip,
  k: inTurn(() => (trail.length ? openCell(trail.pop(), true) : toast("That was the first cell."))),
  u: inTurn(() => takeBack()),
  ArrowUp: move(-1, 0),
  ArrowDown: move(1, 0),
  ArrowLeft: move(0, -1),
  ArrowRight: move(0, 1),
  ...Object.fromEntries(Array.from({ length: 9 }, (_, at) => [at + 1, onCell(() => choicesOf(open)[at] && setAnswer(choicesOf(open)[at]))])),
};

async function takeQuote(span) {
  const [own, { shown }] = [open, reader];
  if (shown?.doc !== own.cell.doc) return;
  own.span = span;
  const near = shown.start <= span.start && span.end <= shown.end;
  const source = near ? shown : await get("document", { doc: shown.doc, ...span }).catch(() => null);
  const words = source && Array.from(source.text).slice(span.start - source.start, span.end - source.start).join("");
  if (own !== open || own.span !== span || !words?.trim()) return;
  const [text, start] = [words.trim(), span.start + words.search(/\S/)];
  const page = shown.pages.findLast((page) => page.start <= start);
  const quoted = [own.picked?.text, own.cell.kind === "quote" && columnOf(own).type === "text" && own.cell.text, ""].includes(answer.value);
  own.picked = { text, start, page: page?.page, page_label: page?.label };
  if (quoted && isOfType(own, "text", "list")) answer.value = text; // the answer was no more than its quote
  await findValues(own);
  if (own !== open) return;
  if (own.values?.length === 1 && !answer.value) setAnswer(own.values[0]);
  else draw();
}

function takePassage(hit) {
  const marks = ranges(placeOf(hit).marks);
  const span = { start: Math.min(...marks.map((mark) => mark.start)), end: Math.max(...marks.map((mark) => mark.end)) };
  open.loading = takeQuote(span).then(() => open?.span === span && showQuote(true));
}

reader.addEventListener("quote", ({ detail: span }) => open?.cell && (open.loading = takeQuote(span)));

review.addEventListener("cells", () => {
  if (open?.fault && !review.fault) return showChecker(true); // the server is back
  if (!open?.cell || open.glance === cellAt(open.row, open.column)) return;
  const untouched = ["waiting", "hidden"].includes(open.cell.status) && !edited() && !open.picked && document.activeElement !== answer;
  const { status } = cellAt(open.row, open.column);
  const withdrawn = status !== open.cell.status && ["waiting", "hidden"].includes(status); // by a bookmark or a rewording
  if (withdrawn || (untouched && status !== "waiting")) showChecker(true);
  else draw();
});

/** After a bookmark, a quote may no longer be shown. */
export const redrawChecker = () => open && draw();

answer.addEventListener("input", () => {
  open.typed = true;
  draw();
  clearTimeout(pause);
  pause = setTimeout(() => open?.cell && understand(), 250);
});
answer.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  answer.blur();
  accept();
});
addEventListener("beforeunload", (event) => (drafts.size > 0 || (open?.cell && edited())) && event.preventDefault());
$("order").addEventListener("change", ({ target }) => {
  go({ order: target.value });
  target.blur();
});
const BUTTONS = { accept, edit, absent, skip, undo: () => takeBack({ row: open.row, column: open.column }) };
for (const [id, act] of Object.entries(BUTTONS)) $(id).addEventListener("click", act);
