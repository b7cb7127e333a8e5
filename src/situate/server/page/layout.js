// The dialogs that change a review's rows and columns.

import { get } from "./api.js";
import { decoded, withoutRows } from "./cited.js";
import { $, fill, h, plural, sentence, toast } from "./dom.js";
import { matching } from "./filter.js";
import { wholes } from "./library.js";
import { titleOf, told } from "./names.js";
import { lay, review } from "./review.js";

const LISTED = 1000;

/** The dialog stays open, with what was typed, until `act` succeeds. It may give a text that must be read first. */
function run(dialog, act) {
  const notice = dialog.querySelector(".notice");
  notice.hidden = true;
  dialog.onsubmit = async (event) => {
    event.preventDefault();
    const { submitter } = event;
    submitter.disabled = true;
    const remark = submitter.value !== "cancel" && (await act(submitter.value).catch((error) => told(error.message)));
    submitter.disabled = false;
    if (remark) Object.assign(notice, { textContent: remark, hidden: false });
    else dialog.close();
  };
  dialog.showModal();
}

/** With no `column`, it adds one. */
export function editColumn(column) {
  $("column-title").textContent = column ? "Change the question" : "Add a question";
  $("column-text").value = column?.text ?? "";
  $("column-type").value = column?.type ?? "text";
  $("column-choices").value = column?.choices.join("\n") ?? "";
  $("remove-column").hidden = !column;
  offerChoices();
  fill($("column-templates"));
  if (!column) offerTemplates().catch(() => {});
  run($("column"), async (action) => {
    if (action.startsWith("template ")) return void (await lay("POST", "columns", { body: { template: action.split(" ")[1] } }));
    if (action === "remove") {
      if (!confirm(`Take “${column.text}” out of the review?`)) return;
      return void (await lay("DELETE", "columns", { query: { column: column._id } }));
    }
    const [text, type] = [$("column-text").value.trim(), $("column-type").value];
    const choices = type === "choice" ? $("column-choices").value.split("\n").map((line) => line.trim()).filter(Boolean) : [];
    const twin = review.columns.find((other) => other._id !== column?._id && other.text === text);
    if (twin) return "The review has this question already.";
    let _id = column?._id ?? text;
    while (!column && review.columns.some((other) => other._id === _id)) _id += "+"; // a question that was reworded keeps its id
    await lay("POST", "columns", { body: { columns: [{ _id, text, type, choices }] } });
  });
}

async function offerTemplates() {
  const { templates } = await get("reviews");
  const add = ({ name, columns }) => h("button", { value: `template ${name}`, formnovalidate: true, title: plural(columns.length, "question") }, sentence(name));
  if ($("remove-column").hidden) fill($("column-templates"), h("span.faint", {}, "Or add a template:"), templates.map(add));
}

function offerChoices() {
  $("column-choices").required = $("column-type").value === "choice";
  $("column-choices").parentElement.hidden = !$("column-choices").required;
}

export function removeRow({ id, name }) {
  if (!confirm(`Take “${name}” out of the review? Its checks come back if you add it again.`)) return;
  lay("DELETE", "rows", { query: { row: id } }).catch((error) => toast(told(error.message)));
}

/** The library's documents that have no row. */
export function outsiders() {
  const inside = new Set(review.rows.map((row) => row.doc));
  return wholes().filter((entry) => !inside.has(entry.doc));
}

function listOutsiders(passes = () => true) {
  const found = outsiders().filter((entry) => passes(entry.doc));
  const option = ({ doc }) => h("label.choice", {}, Object.assign(h("input", { type: "checkbox", checked: true }), { doc }), titleOf(doc));
  fill($("outsiders"), found.slice(0, LISTED).map(option),
    found.length > LISTED && h("p.faint", {}, `These are the first ${LISTED.toLocaleString()} of ${found.length.toLocaleString()}.`),
    !found.length && h("p.faint", {}, "No other document is in the library. Drop files on the page to add them."));
}

export function addRows() {
  $("rows").querySelector("form").reset();
  listOutsiders();
  run($("rows"), async () => {
    const [file] = $("bibliography").files;
    const body = file ? { bibliography: await decoded(file) } : { docs: [...$("outsiders").querySelectorAll(":checked")].map((box) => box.doc) };
    const { skipped } = await lay("POST", "rows", { body });
    listOutsiders();
    return withoutRows(skipped);
  });
}

$("column-type").addEventListener("change", offerChoices);
$("rows-where").addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
$("rows-where").addEventListener("input", async ({ target }) => {
  const typed = target.value;
  try {
    const passed = typed.trim() && (await matching(typed));
    if (typed === target.value) listOutsiders((doc) => !passed || passed.has(doc));
  } catch (error) {
    if (typed === target.value) fill($("outsiders"), h("p.faint", {}, told(error.message)));
  }
});
