// The review's table. Rows have one height, and only the cells in view exist, so its size costs little.

import { $, fill, h, icon } from "./dom.js";
import { editColumn, removeRow } from "./layout.js";
import { cellAt, keyOf, review, verdict } from "./review.js";

const DOUBTFUL = 0.5;
const TYPES = { number: "number", date: "date", yesno: "yes or no", choice: "choice", list: "list" };
const HEIGHT = 68; // px, as in the style sheet
const SPARE = 2; // rows and columns on each side of the view

/** `rows` are those that pass the filter. */
export const grid = { rows: [] };

const frame = $("grid");
const [above, below] = [0, 1].map(() => h("tr.gap", { "aria-hidden": "true" }));
const body = h("tbody");
const made = new Map(); // by its place, each row that exists
let [chosen, from, to] = [null, 0, 0]; // the cell that is marked, and the columns that exist

export function drawGrid(rows) {
  grid.rows = rows;
  made.clear();
  const head = (column) => h(["text", "list"].includes(column.type) ? "th" : "th.short", { scope: "col" },
    h("button", { onclick: () => editColumn(column), title: `${column.text}\nClick to change it` },
      h("b", { dir: "auto" }, column.text), column.type !== "text" && h("small", {}, TYPES[column.type])));
  const [left, top] = [frame.scrollLeft, frame.scrollTop];
  below.style.height = `${rows.length * HEIGHT}px`;
  fill(frame, h("table", { role: "grid", "aria-rowcount": rows.length + 1, "aria-label": review.name },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Document"), review.columns.map(head), h("td.last"))),
    fill(body, above, below)));
  above.style.height = 0;
  frame.scrollTo(left, top);
  drawRows();
}

function drawRows() {
  const first = Math.max(0, Math.floor(frame.scrollTop / HEIGHT) - SPARE);
  const last = Math.min(grid.rows.length, first + Math.ceil(frame.clientHeight / HEIGHT) + 2 * SPARE);
  const heads = [...frame.querySelectorAll("thead th")].slice(1);
  const start = heads.filter((head) => head.offsetLeft + head.offsetWidth < frame.scrollLeft).length;
  const end = heads.filter((head) => head.offsetLeft < frame.scrollLeft + frame.clientWidth).length;
  const moved = !made.size || start < from || end > to;
  if (moved) [from, to] = [Math.max(start - SPARE, 0), Math.min(end + SPARE, heads.length)];
  for (const [at, line] of made) if ((moved || at < first || at >= last) && made.delete(at)) line.remove();
  for (let [at, before] = [first, above]; at < last; before = made.get(at++)) {
    if (!made.has(at)) before.after(made.set(at, line(grid.rows[at], at)).get(at));
  }
  above.style.height = `${Math.min(first, last) * HEIGHT}px`;
  below.style.height = `${(grid.rows.length - last) * HEIGHT}px`;
}

function line(row, at) {
  const titled = row.title && !row.name.endsWith(row.title);
  const facts = [titled && row.name, row.authors?.length > 0 && row.authors[0] + (row.authors[1] ? " et al." : ""), row.year];
  return h("tr", { "aria-rowindex": at + 2 },
    h("th", { scope: "row", title: [titled && row.title, row.name].filter(Boolean).join("\n") },
      h("b", { dir: "auto" }, titled ? row.title : row.name),
      h("small", {}, row.missing && h("span.fault", {}, "File is gone · "), facts.filter(Boolean).join(" · ")),
      h("button.quiet", { "aria-label": `Take ${row.name} out of the review`, title: "Take out", onclick: () => removeRow(row) }, icon("close"))),
    from > 0 && h("td", { colspan: from }),
    review.columns.slice(from, to).map((column) => paint(h("td", { "data-row": row.id, "data-column": column._id }))),
    h("td.last", { colspan: review.columns.length - to + 1 }));
}

export const placeIn = ({ dataset }) => ({ row: +dataset.row, column: dataset.column });

/** How a cell stands, as a class and in words. */
export function standing(cell) {
  if (cell.disputed) return ["disputed", "Reviewers differ"];
  if (cell.flagged) return ["flagged", "Check again"];
  if (cell.checked) return ["checked", "Checked"];
  if (cell.status === "waiting") return ["due", "Not filled yet"];
  if (cell.changed) return ["changed", "Changed"];
  return cell.doubt >= DOUBTFUL || cell.status === "unclear" ? ["doubtful", "Unsure"] : ["proposed", "Proposed"];
}

function paint(slot) {
  const { row, column } = placeIn(slot);
  const cell = cellAt(row, column);
  const selected = keyOf(cell) === chosen;
  if (slot.cell === cell && slot.ariaSelected === `${selected}`) return slot;
  const [className, title] = standing(cell);
  Object.assign(slot, { cell, className, title, ariaSelected: selected });
  const words = cell.status === "answered" ? cell.text : verdict(cell);
  if (!slot.firstChild) slot.append(h("div", { dir: "auto" }));
  Object.assign(slot.firstChild, { textContent: words, className: cell.status === "answered" ? "" : "none" });
  return slot;
}

export const paintCells = () => body.querySelectorAll("[data-column]").forEach(paint);

/** Marks a cell, or none, and brings it into view. */
export function pointAt(place) {
  chosen = place && keyOf(place);
  const at = grid.rows.findIndex((row) => row.id === place?.row);
  const heads = frame.querySelectorAll("thead th");
  const head = heads[1 + review.columns.findIndex((column) => column._id === place?.column)];
  if (at >= 0 && head) {
    const within = (now, start, end) => Math.min(Math.max(now, end), start);
    frame.scrollTo(
      within(frame.scrollLeft, head.offsetLeft - heads[0].offsetWidth, head.offsetLeft + head.offsetWidth - frame.clientWidth),
      within(frame.scrollTop, at * HEIGHT, (at + 1) * HEIGHT + head.offsetHeight - frame.clientHeight));
    drawRows();
  }
  paintCells();
}

frame.addEventListener("scroll", drawRows, { passive: true });
new ResizeObserver(drawRows).observe(frame);
