// The view of reviews: their list, a new one, and the bar above an open one.

import { CLOSED, go, here, link } from "./address.js";
import { call, get, post } from "./api.js";
import { next, openCell, redrawChecker, showChecker } from "./checker.js";
import { cited, citing, startFrom, withoutRows } from "./cited.js";
import { $, failure, fill, h, percent, plural, sentence, toast, waiting } from "./dom.js";
import { conditions, matching } from "./filter.js";
import { drawGrid, grid, paintCells, placeIn, pointAt } from "./grid.js";
import { addRows, editColumn, outsiders } from "./layout.js";
import { library } from "./library.js";
import { told } from "./names.js";
import { cellAt, check, isSaving, openReview, refresh, review, route, saved } from "./review.js";

let [listed, sifted, unmatched, notices] = [false, null, null, ""];

export function showReviews() {
  const { view, review: name = null, only = "", order = "rows" } = here();
  const open = Boolean(view && name);
  [$("reviews-view").hidden, $("review-view").hidden] = [!view || open, !open];
  document.body.classList.toggle("reviewing", open);
  if (view && !open && !listed) list();
  listed = Boolean(view) && !open;
  if ((open ? name : null) !== review.name) {
    openReview(open ? name : null);
    [sifted, unmatched, grid.rows] = [null, null, []];
    $("review-name").textContent = name;
    fill($("grid"), waiting("Opening the review…"));
    drawBar();
  }
  $("order").value = order;
  if (document.activeElement !== $("only")) $("only").value = only;
  if (review.loaded && only !== sifted) sift();
}

async function list() {
  try {
    const { reviews, templates } = await get("reviews");
    fill($("review-list"), reviews.map(card));
    const chosen = $("templates").querySelector(":checked")?.value ?? "";
    const option = (value, title, note, hint) =>
      h("label", { title: hint }, h("input", { type: "radio", name: "template", value: value || true, checked: value === chosen }), h("b", {}, title), h("small.faint", {}, note));
    fill($("templates"), option("", "Blank", "your questions alone"),
      templates.map(({ name, columns }) => option(name, sentence(name), plural(columns.length, "question"), columns.map((column) => column.text).join("\n"))));
  } catch (error) {
    fill($("review-list"), failure(told(error.message), list));
  }
}

function card({ name, rows, columns, counts, error }) {
  return h("a", { href: link({ ...CLOSED, review: name }) }, h("b", { dir: "auto" }, name),
    error ? h("small.fault", {}, told(error)) : [
      h("small.faint", {}, `${plural(rows, "document")} · ${plural(columns, "question")} · ${counts.checked.toLocaleString()} of ${counts.cells.toLocaleString()} checked`),
      meter(counts.checked, counts.cells),
    ]);
}

const meter = (done, total) => h("span.meter", {}, h("i", { style: { width: percent(done / (total || 1)) } }));

async function create() {
  const [name, typed] = [$("new-name").value.trim(), $("new-where").value];
  const template = $("templates").querySelector(":checked")?.value || null;
  const texts = new Set($("own-questions").value.split("\n").map((line) => line.trim()).filter(Boolean));
  if (!template && !texts.size) throw new Error("type a question, or choose a template");
  const bibliography = cited.file && (await citing());
  const passed = !cited.file && conditions(typed).length > 0 && (await matching(typed));
  await post("reviews", { name, template });
  try {
    await post(route("/columns", name), { columns: [...texts].map((text) => ({ text })) });
    const { skipped } = await post(route("/rows", name), passed ? { docs: [...passed] } : { bibliography });
    Object.assign(cited, { review: name, remark: withoutRows(skipped) });
    startFrom(null);
    $("new-review").reset();
  } catch (error) {
    toast(told(error.message)); // the review is there, and can be mended
  }
  go({ ...CLOSED, review: name });
}

/** Words are looked for in names and cells, and a condition such as year>=2020 is the server's. A miss hides nothing. */
async function sift() {
  const [{ only = "" }, { rows, name }] = [here(), review];
  const sought = (sifted = only).trim().toLowerCase();
  const words = (row) => [row.name, row.title, row.year, ...(row.authors ?? []), ...review.columns.map((column) => cellAt(row.id, column._id).text)];
  let found = sought ? rows.filter((row) => words(row).join("\n").toLowerCase().includes(sought)) : rows;
  let fault = `No document matches the filter “${only}”.`;
  if (!found.length && /[=<>]/.test(only)) {
    const where = conditions(only).map((condition) => ["where", condition]);
    const passed = await get(route("/rows"), where).then(({ rows }) => new Set(rows.map((row) => row.id)), (error) => void (fault += ` ${told(error.message)}.`));
    if (only !== sifted || rows !== review.rows || name !== review.name) return;
    found = rows.filter((row) => passed?.has(row.id));
  }
  unmatched = sought && !found.length ? `${fault} All are shown.` : null;
  drawGrid(found.length ? found : rows);
  drawBar();
  showChecker();
  pointAt(here().row ? { row: +here().row, column: here().column } : null);
}

function drawBar() {
  const { rows, columns, progress, due, fault, unsaved } = review;
  const cells = rows.flatMap((row) => columns.map((column) => cellAt(row.id, column._id)));
  const [total, checked, disputed] = [cells, cells.filter((cell) => cell.checked), cells.filter((cell) => cell.disputed)].map((own) => own.length);
  const left = progress.seconds_left && `, about ${progress.seconds_left < 90 ? `${progress.seconds_left} s` : `${Math.round(progress.seconds_left / 60)} min`}`;
  const doing = progress.task && progress.task !== "Filling" ? `${progress.task}…` : `Filling: ${plural(due, "cell")} to go${left || ""}`;
  fill($("checked"), meter(checked, total), `${checked.toLocaleString()} of ${total.toLocaleString()} checked`);
  $("queue").textContent = disputed ? `Settle ${plural(disputed, "difference")}` : "Check the least sure";
  $("filling").textContent = isSaving() ? "Saving…" : progress.filling && due ? doing : "";
  const filtered = review.loaded && grid.rows.length < rows.length;
  $("shown-rows").textContent = filtered ? `${grid.rows.length} of ${plural(rows.length, "document")}; a download has them all` : "";
  const others = review.loaded ? outsiders().length : 0;
  $("outside").textContent = others ? others.toLocaleString() : "";

  const remark = cited.review === review.name && cited.remark;
  const key = JSON.stringify([remark, fault, progress.error, unmatched, unsaved, review.loaded && !rows.length, library.waiting.length]);
  if (key === notices) return;
  notices = key;
  const lost = ({ name, body, reason }) => failure(`The check “${body.answer ?? "not reported"}” is not saved. ${told(reason)}`, () => check(body, name));
  fill($("review-notices"), [fault, progress.error].map((message) => message && failure(told(message), () => refresh())),
    remark && h("p.notice.remark", {}, remark, h("button.quiet", { onclick: () => ((cited.remark = ""), drawBar()) }, "Dismiss")),
    unmatched && h("p.notice", { role: "alert" }, unmatched),
    library.waiting.length > 0 ? h("p.notice", {}, `Still being read: ${plural(library.waiting.length, "file")}. “+ Documents” then gives each a row.`)
    : review.loaded && !rows.length && h("p.notice", {}, "The review has no rows yet: drop files on the page, then choose “+ Documents”."));
  fill($("unsaved"), unsaved.map(lost), unsaved.length > 0 && h("button", { onclick: forget }, "Discard"));
}

function forget() {
  review.unsaved = [];
  drawBar();
}

async function download(format) {
  try {
    await saved();
    const href = URL.createObjectURL(await (await call("GET", route("/export"), { query: { format, semicolons: (1.5).toLocaleString().includes(",") } })).blob());
    h("a", { href, download: `${review.name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast(told(error.message));
  }
}

review.addEventListener("layout", sift);
review.addEventListener("cells", () => {
  if (!review.loaded) fill($("grid"));
  paintCells();
  drawBar();
});
library.addEventListener("change", () => {
  redrawChecker();
  if (review.name) refresh();
});

$("new-review").addEventListener("submit", (event) => {
  event.preventDefault();
  fill($("new-fault"));
  $("create").disabled = true;
  create().catch((error) => fill($("new-fault"), failure(told(error.message)))).finally(() => ($("create").disabled = false));
});
$("only").addEventListener("input", ({ target }) => location.replace(link({ only: target.value })));
$("grid").addEventListener("click", ({ target }) => {
  const slot = target.closest("[data-column]");
  if (slot) openCell(placeIn(slot));
});
$("queue").addEventListener("click", () => {
  location.replace(link({ order: "doubt" }));
  next(null);
});
$("add-column").addEventListener("click", () => editColumn());
$("add-rows").addEventListener("click", addRows);
for (const format of ["csv", "xlsx"]) $(format).addEventListener("click", () => download(format));
