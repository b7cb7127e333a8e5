// A document from its first character to its last, with a tick for each hit.

import { linkTo } from "./address.js";
import { h, percent } from "./dom.js";

export function strip({ characters, readable = characters }, hits) {
  const share = (offset) => offset / (characters || 1);
  const best = Math.max(...hits.map((hit) => hit.score), 1e-9);
  const tick = (hit) => {
    const [{ start, end } = hit] = hit.highlights;
    const label = `Quote ${hit.number}, ${Math.round(100 * share(start))}% of the way through`;
    const style = {
      left: `min(${percent(share(start))}, 100% - 7px)`,
      width: percent(share(end - start)),
      opacity: hit.cited ? 1 : 0.35 + (0.45 * hit.score) / best,
    };
    return h(hit.cited ? "a.cited" : "a", { ...linkTo(hit), "aria-label": label, title: label, tabindex: -1, style });
  };
  const unread = readable < characters && h("span.unread", { title: "Past your bookmark", style: { left: percent(share(readable)) } });
  return h("div.strip", {}, unread, hits.map(tick));
}
