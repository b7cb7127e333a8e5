// All that is on view is in the address, so every result has a link and Back works.
// It is in the fragment, which a browser never sends.

export const here = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function link(changes) {
  const kept = Object.entries({ ...here(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(kept)}`;
}

export const go = (changes) => (location.hash = link(changes));

export const CLOSED = { doc: null, at: null, marks: null };

const range = ({ start, end }) => `${start}-${end}`;

export const placeOf = (hit) => ({ doc: hit.doc, at: range(hit), marks: (hit.highlights.length ? hit.highlights : [hit]).map(range).join("_") });

export function ranges(text) {
  return [...(text ?? "").matchAll(/(\d{1,12})-(\d{1,12})/g)].map(([, start, end]) => ({ start: +start, end: +end }));
}

/** The attributes of a link to a hit, by which `markCurrent` knows it. */
export function linkTo(hit) {
  const { doc, at, marks } = placeOf(hit);
  return { href: link({ doc, at, marks }), "data-doc": doc, "data-at": at, "data-marks": marks };
}

/** Marks the links to the open place, and makes every link keep the view and the question of this moment. */
export function markCurrent() {
  const { doc, at } = here();
  for (const anchor of document.querySelectorAll("a[data-doc]")) {
    const current = anchor.dataset.doc === doc && [undefined, at].includes(anchor.dataset.at);
    anchor.setAttribute("aria-current", current);
    anchor.href = link({ ...CLOSED, ...anchor.dataset });
  }
}
