// The open review, kept in step with its file. A check shows at once, and is saved behind it.

import { call, get, post } from "./api.js";

const PAUSE = { filling: 1000, idle: 5000, cell: 0.15 }; // ms between two looks at the server, which reads every cell

/** Events: "layout" when rows or columns change, and "cells" when anything else does. `unsaved` are checks that failed. */
export const review = Object.assign(new EventTarget(), { name: null, rows: [], columns: [], progress: {}, due: 0, unsaved: [], fault: null });

const cells = new Map(); // by row, then by column
const touched = new Map(); // when each cell was last checked here; Infinity until that is saved
let [version, timer, saving, pending] = [0, null, Promise.resolve(), 0];

export const keyOf = ({ row, column }) => `${row} ${column}`;
export const cellAt = (row, column) => cells.get(row)?.get(column) ?? { row, column, text: "", status: "waiting", doubt: 1 };
export const needsCheck = (cell) => cell.flagged || !(cell.checked || cell.status === "waiting");
export const route = (rest = "", name = review.name) => `reviews/${encodeURIComponent(name)}${rest}`;

/** What a cell with no answer says, on the screen as in an export. */
export const verdict = ({ checked, status }) => (status === "hidden" ? "past the bookmark" : checked ? "not reported" : ({ waiting: "", unclear: "possibly here" })[status] ?? status.replace("_", " "));

const keep = (cell) => (cells.get(cell.row) ?? cells.set(cell.row, new Map()).get(cell.row)).set(cell.column, cell);
const tell = (type) => review.dispatchEvent(new Event(type));

/** With no name, it closes the one that is open. */
export function openReview(name) {
  clearTimeout(timer);
  cells.clear();
  touched.clear();
  version = 0;
  Object.assign(review, { name, rows: [], columns: [], progress: {}, due: 0, fault: null, loaded: false });
  if (name) refresh();
}

/** Fetches the whole table, which sets the server to fill what is due; or only the `changes`. */
export async function refresh(changes = false) {
  const { name } = review;
  clearTimeout(timer);
  try {
    await take(() => get(route(), changes && version ? { since: version } : null));
  } catch (error) {
    if (name !== review.name) return;
    review.fault = error.message;
    tell("cells");
    if (error.status !== 404) later();
  }
}

function later() {
  clearTimeout(timer);
  const pause = (review.progress.filling ? PAUSE.filling : PAUSE.idle) + PAUSE.cell * review.rows.length * review.columns.length;
  timer = setTimeout(() => (document.hidden ? later() : refresh(true)), pause);
}

/** Runs a request that gives the table, and takes that in. */
async function take(request) {
  const [{ name }, asked] = [review, performance.now()];
  const table = await request();
  if (name !== review.name) return table;
  if (table.version >= version || table.rows) {
    for (const cell of table.cells) if (!(touched.get(keyOf(cell)) > asked)) keep(cell);
    const { rows, columns } = table.rows ? table : review;
    const moved = !review.loaded || (table.rows && JSON.stringify([rows, columns]) !== JSON.stringify([review.rows, review.columns]));
    Object.assign(review, { rows, columns, progress: table.progress, due: table.counts.due, fault: null, loaded: true });
    version = table.version;
    if (moved) tell("layout");
    tell("cells");
  }
  later();
  return table;
}

/** Adds, changes or removes rows or columns. */
export const lay = (method, part, options) => take(async () => (await call(method, route(`/${part}`), options)).json());

/** Requests that must see every check before them. */
const inTurn = (request) => (saving = saved().then(request));

export const fetchCell = async (row, column) => {
  const [path, query] = [route("/cell"), { row, column }];
  if (touched.get(keyOf(query)) === Infinity) await saved();
  return get(path, query);
};

function put({ row, column, text, status, doubt, checked, changed, flagged, disputed }) {
  keep({ row, column, text, status, doubt, checked, changed, flagged, disputed });
  touched.set(keyOf({ row, column }), performance.now());
  if (review.progress.filling) return; // a look is coming, and quick checks must not put it off for ever
  review.progress = { ...review.progress, filling: true };
  later();
}

/** `body` is {row, column, answer, quote, start, means}. */
export async function check(body, name = review.name) {
  const [key, before] = [keyOf(body), cellAt(body.row, body.column)];
  const open = () => name === review.name;
  review.unsaved = review.unsaved.filter((lost) => lost.name !== name || keyOf(lost.body) !== key);
  if (open()) {
    put({ ...body, text: body.answer ?? "", status: body.answer === null ? "not_found" : "answered", doubt: 0, checked: true });
    touched.set(key, Infinity);
  }
  pending++;
  tell("cells");
  try {
    const cell = await inTurn(() => post(route("/checks", name), body));
    if (open()) put(cell);
  } catch (error) {
    if (open()) put(before);
    review.unsaved.push({ name, body, reason: error.message });
  }
  pending--;
  tell("cells");
}

export const isSaving = () => pending > 0;
export const saved = () => saving.catch(() => {});

/** Takes back the latest check, of one cell or of the review, and gives that cell. */
export async function undo(place = {}) {
  const [{ name }, path] = [review, route("/undo")];
  const cell = await inTurn(() => post(path, place));
  if (name === review.name) put(cell);
  tell("cells");
  return cell;
}

addEventListener("beforeunload", (event) => (pending || review.unsaved.length) && event.preventDefault());
