// Which cell comes next.

import { here } from "./address.js";
import { grid } from "./grid.js";
import { cellAt, keyOf, needsCheck, review } from "./review.js";

const passed = new Set(); // in the queue: cells that were seen, and left unchecked

/** The next cell that needs a check, in the order that the address names. Null at the end. */
export function nextAfter(place) {
  const { order = "rows" } = here();
  const [rows, columns] = [grid.rows.map((row) => row.id), review.columns.map((column) => column._id)];
  const [outer, inner] = order === "columns" ? [columns, rows] : [rows, columns];
  const urgency = (cell) => (cell.disputed ? 3 : cell.flagged ? 2 : cell.status === "unreadable" ? -1 : cell.doubt); // with no text, last
  if (!place) passed.clear();
  else if (order === "doubt") passed.add(keyOf(place));
  let [best, reached] = [null, !rows.includes(place?.row)];
  for (const one of outer) {
    for (const other of inner) {
      const cell = order === "columns" ? cellAt(other, one) : cellAt(one, other);
      if (order !== "doubt") {
        if (reached && needsCheck(cell)) return cell;
        reached ||= cell.row === place.row && cell.column === place.column;
      } else if (needsCheck(cell) && (!best || urgency(cell) > urgency(best)) && !passed.has(keyOf(cell))) best = cell;
    }
  }
  return best;
}

/** The cell so many rows down and columns across, if there is one. */
export function beside(place, down, across) {
  const row = grid.rows[grid.rows.findIndex((row) => row.id === place.row) + down];
  const column = review.columns[review.columns.findIndex((column) => column._id === place.column) + across];
  return row && column && { row: row.id, column: column._id };
}
