// A computed answer, with all that is needed to check it. Figures are shown as the server's decimal strings.

import { fileName, h, percent, plural, sentence } from "./dom.js";

const LONGEST_CHART = 240; // months
const DATE = /(\d{4}-\d\d-\d\d)/; // kept on one line

export function computed({ answer, program, value = {}, details = {} }, rerun) {
  const cut = details.period ? answer.indexOf(": ") : -1; // a ledger's sentence is "figure: words"
  const [figure, words] = cut > 0 ? [answer.slice(0, cut), answer.slice(cut + 2)] : [answer, details.words];
  const groups = Object.entries(value.groups ?? {});
  const brief = (text) => (groups.length ? text.replace(/ \((?:[^()]|\([^()]*\))*\)\.?$/, "") : text); // the list follows
  const { period, accounts = [], operands = [], by_month: months = [], bql } = details;
  const facts = [["Period", period && `${period.start} to ${period.end}`], ["Accounts", accounts.join(", ")]];
  const editor = h("textarea", { rows: 2, spellcheck: "false", "aria-label": "Program" }, program);
  const currencies = [...new Set(months.flatMap((month) => Object.keys(month.amounts ?? {})))];
  const postings = operands.filter((operand) => operand.account);
  return [
    h("p.said", {}, brief(figure)),
    words && h("p.reason", {}, sentence(brief(words)).split(DATE).map((part, at) => (at % 2 ? h("span.date", {}, part) : part))),
    groups.length > 0 && groupList(groups),
    months.length > 1 && currencies.slice(0, 4).map((currency) => chart(months, currency)),
    h("dl", {},
      facts.map(([name, fact]) => fact && [h("dt", {}, name), h("dd", {}, fact)]),
      program && [h("dt", {}, "Program"), h("dd.program", {}, editor, h("button", { onclick: () => rerun(editor.value) }, "Run"))]),
    postings.length > 0 && postingList(postings, details.postings ?? postings.length),
    bql && h("details", {}, h("summary", {}, "The same in BQL"), h("pre", {}, bql)),
  ];
}

/** A month with no postings keeps its place, so that the axis is time. */
function chart(months, currency) {
  const count = (month) => 12 * month.slice(0, 4) + (month.slice(5, 7) - 1);
  const amounts = new Map(months.map(({ month, amounts }) => [count(month), amounts?.[currency]]));
  const last = count(months.at(-1).month);
  const first = Math.max(count(months[0].month), last - LONGEST_CHART + 1);
  const axis = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const values = axis.map((month) => Number(amounts.get(month) ?? 0));
  const [top, bottom] = [Math.max(0, ...values), Math.min(0, ...values)];
  const share = (value) => percent(value / (top - bottom || 1));
  const name = (month, parts) => new Date(Math.floor(month / 12), month % 12).toLocaleDateString("en", parts);
  const whole = { month: "short", year: "numeric" };
  const bar = (month, at) => {
    const label = `${name(month, whole)}: ${amounts.get(month) ?? 0} ${currency}`;
    const style = { height: share(Math.abs(values[at])), bottom: share(Math.min(values[at], 0) - bottom) };
    const tick = axis.length <= 14 ? name(month, { month: "short" }) : month % 12 === 0 && name(month, { year: "numeric" });
    return h("div", { title: label, role: "img", "aria-label": label }, h(values[at] < 0 ? "i.below" : "i", { style }), tick && h("small", {}, tick));
  };
  const peak = axis[values.indexOf(top >= -bottom ? top : bottom)];
  return h("figure.chart", {},
    h("figcaption.faint", {}, h("span", {}, `${currency} by month`), h("span", {}, `Largest: ${amounts.get(peak) ?? 0} in ${name(peak, whole)}`)),
    h("div.bars", {}, axis.map(bar)));
}

function groupList(groups) {
  const said = ({ number, amounts = {} }) => number ?? Object.entries(amounts).map(([unit, n]) => `${n} ${unit}`).join(", ");
  const row = ([label, figure]) => h("tr", {}, h("td", {}, label), h("td.amount", {}, said(figure)));
  return h("div.rows.groups", { tabindex: 0 }, h("table", {}, groups.map(row)));
}

function postingList(postings, count) {
  const row = (posting) => h("tr", { title: posting.file && `${fileName(posting.file)}, line ${posting.line}` },
    h("td.date", {}, posting.date),
    h("td", {}, [posting.payee, posting.narration].filter(Boolean).join(": ")),
    h("td", {}, posting.account),
    h("td.amount", {}, `${posting.amount} ${posting.currency}`));
  const head = h("tr", {}, ["Date", "Description", "Account"].map((name) => h("th", {}, name)), h("th.amount", {}, "Amount"));
  return h("details", { open: true },
    h("summary", {}, plural(count, "posting"), count > postings.length && `, of which ${postings.length} are listed`),
    h("div.rows.postings", { tabindex: 0 }, h("table", {}, head, postings.map(row))));
}
