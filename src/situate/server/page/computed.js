// A computed answer, with all that is needed to check it. Figures are shown as the server's decimal strings.

import { CLOSED, go, linkAt } from "./address.js";
import { charts } from "./chart.js";
import { h, percent, plural, sentence } from "./dom.js";
import { entries, nameOf } from "./names.js";

const DATE = /(\d{4}-\d\d-\d\d)/; // kept on one line
const KINDS = { number: ".amount", date: ".date" };
const LISTED = 500; // rows of a report

export function computed(result) {
  const { answer, program, value = {}, details = {} } = result;
  const { figure = answer } = details;
  const words = details.period ? answer.slice(figure.length + 2) : details.words; // a ledger's sentence says more
  const groups = Object.entries(value.groups ?? {});
  const brief = (text) => (groups.length ? text.replace(/ \((?:[^()]|\([^()]*\))*\)\.?$/, "") : text); // the list follows
  const { period, accounts = [], operands = [], bql } = details;
  const postings = operands.filter((operand) => operand.account);
  return [
    h("p.said", {}, figure),
    words && h("p.reason", {}, sentence(brief(words)).split(DATE).map((part, at) => (at % 2 ? h("span.date", {}, part) : part))),
    groups.length > 0 && groupList(groups, value.names ?? []),
    value.table && report(value.table),
    charts(result),
    facts(program, [["Period", period && `${period.start} to ${period.end}`], ["Accounts", accounts.join(", ")]]),
    postings.length > 0 && !value.table && postingList(postings, details.postings ?? postings.length),
    bql && h("details", {}, h("summary", {}, "The same in BQL"), h("pre", {}, bql)),
  ];
}

/** Named facts, and the program in an editor. */
export function facts(program, named = []) {
  const run = () => go({ ...CLOSED, program: editor.value });
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    run();
  };
  const editor = h("textarea", { rows: 2, spellcheck: "false", "aria-label": "Program", onkeydown }, program);
  return h("dl", {},
    named.map(([name, fact]) => fact && [h("dt", {}, name), h("dd", {}, fact)]),
    program && [h("dt", {}, "Program"), h("dd.program", {}, editor, h("button", { onclick: run }, "Run"))]);
}

/** What a question that was asked back may mean, as buttons: each is a program, a way to read a file, or one of several ledgers. */
export function choices({ choices = [], programs = [], assume = [] } = {}, choose) {
  if (assume.length) return options(assume.map((option, at) => [option, choices[at]]), choose);
  const meant = (choice, at) => (programs[at] ? { program: programs[at] } : entries.has(choice) && { in: choice });
  const button = (choice, at) => h("button", { onclick: () => go({ ...CLOSED, ...meant(choice, at) }) }, programs[at] ? choice : nameOf(choice));
  return choices.length > 0 && choices.every(meant) && h("div.options", {}, choices.map(button));
}

/** The other option of each choice that an answer rests on. */
export function changes({ assumed = [] } = {}, choose) {
  const others = assumed.flatMap(({ instead }) => Object.entries(instead));
  return others.length > 0 && options(others.map(([option, words]) => [option, `Change: ${words}`]), choose);
}

function options(labelled, choose) {
  return h("div.options", {}, labelled.map(([option, words]) => h("button", { onclick: () => choose(option) }, words)));
}

function groupList(groups, winners) {
  const parts = ({ number, amounts = {} }) => (number ? [["", number]] : Object.entries(amounts));
  const all = groups.flatMap(([, figure]) => parts(figure));
  const most = new Set(all.map(([unit]) => unit)).size === 1 && Math.max(...all.map(([, n]) => Math.abs(n))); // bars need one unit
  const row = ([label, figure]) => {
    const said = figure.date ?? figure.names?.join(", ") ?? parts(figure).map(([unit, n]) => `${n} ${unit}`.trim()).join(", ");
    const size = +(parts(figure)[0]?.[1] ?? 0);
    return h(winners.includes(label) ? "tr.winner" : "tr", {}, h("td", { dir: "auto" }, label),
      most && h("td.share", {}, h(size < 0 ? "i.below" : "i", { style: { width: percent(Math.abs(size) / most) } })), h("td.amount", {}, said));
  };
  return h("div.rows.groups", { tabindex: 0 }, h("table", {}, groups.map(row)));
}

function report({ columns, kinds, rows }) {
  const cells = (tag, texts) => h("tr", {}, texts.map((text, at) => h(tag + (KINDS[kinds[at]] ?? ""), { dir: "auto" }, text)));
  return [
    h("div.rows.groups", { tabindex: 0 }, h("table", {}, cells("th", columns), rows.slice(0, LISTED).map((row) => cells("td", row)))),
    rows.length > LISTED && h("p.faint", {}, `${LISTED} of ${plural(rows.length, "row")} are listed: situate ask --out writes them all.`),
  ];
}

function postingList(postings, count) {
  const row = ({ file, line, date, payee, narration, account, amount, currency }) => {
    const entry = line && entries.get(file);
    const opener = entry && h("a", { ...linkAt({ doc: file, line, version: entry.version }), title: `${entry.name}, line ${line}` }, date);
    return h(opener ? "tr.linked" : "tr", { onclick: ({ target }) => target !== opener && getSelection().isCollapsed && opener?.click() },
      h("td.date", {}, opener || date),
      h("td", {}, [payee, narration].filter(Boolean).join(": ")),
      h("td", {}, account),
      h("td.amount", {}, `${amount} ${currency}`));
  };
  const head = h("tr", {}, ["Date", "Description", "Account"].map((name) => h("th", {}, name)), h("th.amount", {}, "Amount"));
  return h("details", { open: true },
    h("summary", {}, plural(count, "posting"), count > postings.length && `, of which ${postings.length} are listed`),
    h("div.rows.postings", { tabindex: 0 }, h("table", {}, head, postings.map(row))));
}
