// A PDF's own pages, fetched as they come into view, with the evidence drawn over them.

import { call, get } from "./api.js";
import { failure, fill, h, percent } from "./dom.js";

export async function pictures(shown, quote, marks, first, pane, signal) {
  const { doc } = shown;
  const width = Math.round(Math.min(2000, Math.max(1000, 1.5 * pane.clientWidth, devicePixelRatio * pane.clientWidth)));

  async function picture(page) {
    const blob = await (await call("GET", "page", { query: { doc, page, width }, signal })).blob();
    const image = h("img", { src: URL.createObjectURL(blob), alt: `Page ${page}` });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    return image;
  }

  const locate = async (span, kind) => (await get("marks", { doc, ...span }, signal)).marks.map((mark) => ({ ...mark, kind }));
  const spans = [...(quote ? [locate(quote, "span.quoted")] : []), ...marks.map((mark) => locate(mark, "mark"))];
  const [opening, ...found] = await Promise.all([picture(first), ...spans]);
  const rectangles = found.flat();

  function draw(sheet, page, image) {
    const box = ({ kind, left, top, width, height }) =>
      h(kind, { style: { left: percent(left), top: percent(top), width: percent(width), height: percent(height) } });
    sheet.style.aspectRatio = image.naturalWidth / image.naturalHeight;
    fill(sheet, image, rectangles.filter((mark) => mark.page === page).map(box));
  }

  const near = new Set();
  async function load(sheet) {
    const page = +sheet.dataset.page;
    if (!near.has(sheet) || sheet.querySelector("img")) return;
    try {
      draw(sheet, page, await picture(page));
    } catch (error) {
      if (!signal.aborted) fill(sheet, failure(error, () => load(sheet)));
    }
  }

  // The pause spares the pages that a fast scroll only passes. Those left behind give their memory back.
  const observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) {
        near.add(target);
        setTimeout(load, 120, target);
      } else if (near.delete(target)) fill(target);
    }
  }, { root: pane, rootMargin: "100% 0px" });
  signal.addEventListener("abort", () => observer.disconnect());

  const sheets = shown.pages.slice(0, shown.pictures).map(({ page, start, end }) => {
    const style = { aspectRatio: opening.naturalWidth / opening.naturalHeight };
    const sheet = h("div.sheet", { "data-page": page, "data-start": start, "data-end": end, style });
    if (page === first) draw(sheet, page, opening);
    observer.observe(sheet);
    return sheet;
  });
  return { sheets, located: rectangles.length > 0 };
}
