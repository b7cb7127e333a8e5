// Bringing the checks of a colleague's copy into the open review.

import { $, plural, toast } from "./dom.js";
import { told } from "./names.js";
import { lay, saved } from "./review.js";

async function merge(file) {
  const body = new FormData();
  body.append("file", file);
  await saved(); // a check that comes after the merge would settle a difference unseen
  const { merged, counts } = await lay("POST", "merge", { body });
  const differences = counts.disputed ? `, with ${plural(counts.disputed, "difference")} to settle` : "";
  return merged ? `${plural(merged, "check")} came from ${file.name}${differences}.` : `There is no new check in ${file.name}.`;
}

$("merge").addEventListener("click", () => $("their-review").click());
$("their-review").addEventListener("change", ({ target }) => {
  if (target.files.length) merge(target.files[0]).then(toast, (error) => toast(told(error.message)));
  target.value = "";
});
