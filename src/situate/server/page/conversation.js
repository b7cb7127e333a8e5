// The questions before the one on view, with their answers. The address holds the questions, so Back goes back a turn.

import { CLOSED, here, link } from "./address.js";
import { $, fill, h } from "./dom.js";

const KEPT = 20;
const answers = new Map();

export const earlier = () => here().before?.split("\n") ?? [];

/** The questions before one that is asked now. Other documents, or another filter, start a new conversation. */
export function following(asked) {
  const now = here();
  const same = ["in", "where"].every((name) => (now[name] ?? "") === (asked[name] ?? ""));
  const last = now.q && !now.mode && now.q !== asked.q ? [now.q] : [];
  return same ? [...earlier(), ...last].slice(-KEPT).join("\n") : null;
}

const keyOf = (question, before) => JSON.stringify([question, before.at(-1), here().in, here().where]);

export const remember = (question, before, words) => answers.set(keyOf(question, before), words);

/** An answer must not outlast its documents. */
export const forget = () => answers.clear();

export function showEarlier() {
  const questions = earlier();
  const turn = (q, at) => {
    const before = questions.slice(0, at);
    const href = link({ ...CLOSED, q, before: before.join("\n"), mode: null, program: null });
    return h("li", {}, h("a", { href, dir: "auto" }, q), h("span.faint", { dir: "auto" }, answers.get(keyOf(q, before))));
  };
  const list = h("ol", {}, questions.map(turn));
  const anew = h("a", { href: link({ ...CLOSED, q: null, before: null, program: null }) }, "New conversation");
  fill($("earlier"), h("div", {}, h("h2.label", {}, "Earlier"), anew), list).hidden = !questions.length;
  list.scrollTop = list.scrollHeight;
}
