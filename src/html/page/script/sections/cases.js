// The table of every case, and the way from a chart to the cases behind a mark.
import {
  comparison,
  currentSources,
  entries,
  entryOf,
  tellingAxes,
  verdictsPresent,
  withVerdict,
  workOf,
} from "data.js";
import { axesText, caseName, change, count, figure, kernelName, percent, times, withPrefix } from "format.js";
import { distinct } from "lists.js";
import { openDetails } from "sections/details.js";
import { h, section } from "ui/dom.js";
import { meter, pill, VERDICTS } from "ui/marks.js";
import { table } from "ui/table.js";

const MOST_AXES = 8; // beyond that, the table leaves out those that never vary

let cases;

/** Opens one entry, or narrows the table to several. */
export function showEntries(chosen, description) {
  if (chosen.length === 1) return openDetails(chosen[0]);
  cases.narrow(chosen, description);
  cases.element.closest("section").scrollIntoView();
  cases.element.querySelector("tbody button")?.focus({ preventScroll: true });
}

export const showCases = (chosen, description) => showEntries(distinct(chosen.map(entryOf)), description);

const remarkOf = ({ judged, now }) =>
  judged ? [judged.reason, judged.explanation].filter(Boolean).join("; ") : now.reason;

const shownAxes = (entry) => (Object.keys(entry.axes).length > MOST_AXES ? tellingAxes(entry) : entry.axes);

const nameCell = (entry) => [
  h("strong", {}, kernelName(entry)),
  " ",
  h("span", {}, axesText(shownAxes(entry))),
  remarkOf(entry) && h("small", {}, remarkOf(entry)),
];

const number = (title, key, format, minor = true) => ({
  title,
  key,
  minor,
  numeric: true,
  cell: (entry) => format(key(entry), entry),
});

function rateOf({ now }) {
  const work = now?.value && workOf(now);
  return work ? now[work.key] / now.value : undefined;
}

const COMPARISON_COLUMNS = [
  number(
    "Old",
    ({ judged }) => judged.old,
    (value, { judged }) => figure(value, judged.unit),
  ),
  number(
    "New",
    ({ judged }) => judged.new,
    (value, { judged }) => figure(value, judged.unit),
  ),
  number(
    "Change",
    ({ judged }) => judged.change,
    (value, { verdict }) => h("strong", { class: VERDICTS.get(verdict).tone }, change(value)),
    false,
  ),
  number(
    "95% interval",
    ({ judged }) => (typeof judged.high === "number" ? judged.high - judged.low : null),
    (width, { judged }) =>
      width !== null && h("span", { class: "caption" }, `${change(judged.low)} to ${change(judged.high)}`),
  ),
];

const RUN_COLUMNS = [
  {
    title: "Source",
    minor: true,
    key: ({ now }) => (currentSources.length > 1 ? now.source.label : null),
    cell: ({ now }) => now.source.label,
  },
  number(
    "Result",
    ({ now }) => now.value,
    (value, { now }) => figure(value, now.unit),
    false,
  ),
  number(
    "± 95%",
    ({ now }) => now.interval,
    (value) => h("span", { class: "caption" }, percent(value)),
  ),
  number("Rate", rateOf, (value, { now }) => value && withPrefix(value, workOf(now).unit)),
];

const STANDING_COLUMNS = [
  number(
    "vs reference",
    ({ now }) => now?.speedup,
    (value) => h("span", { class: value < 1 ? "slow" : null }, times(value)),
  ),
  number(
    "Of the limit",
    ({ now }) => now?.share,
    (value) => value && [percent(value, 0), meter(value)],
  ),
];

export function casesSection() {
  if (entries.length === 0) return null;
  const verdictColumn = {
    title: comparison ? "Verdict" : "Status",
    key: ({ verdict }) => (verdict === "OK" ? null : String(verdictsPresent.indexOf(verdict))),
    cell: ({ verdict }) => pill(verdict),
  };
  cases = table({
    name: "cases",
    rows: entries,
    columns: [
      verdictColumn,
      { title: "Case", opens: true, key: (entry) => (entry.judged ?? entry.now).id, cell: nameCell },
      ...(comparison ? COMPARISON_COLUMNS : RUN_COLUMNS),
      ...STANDING_COLUMNS,
    ],
    textOf: (entry) => `${(entry.judged ?? entry.now).id} ${caseName(entry)} ${entry.verdict} ${remarkOf(entry) ?? ""}`,
    kinds: verdictsPresent.map((verdict) => [verdict, pill(verdict, count(withVerdict(verdict).length))]),
    kindOf: (entry) => entry.verdict,
    onOpen: openDetails,
  });
  return section("Cases", "Every case", null, cases.element);
}
