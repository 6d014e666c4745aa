// The data that src/html/ put into the page.
//
// An entry is a line of the table of cases: {benchmark, variant, axes, verdict, judged, old, now}. `judged` is a row of
// the comparison, and `old` and `now` are cases; any of the three may be absent.
import { axesText } from "format.js";
import { groupBy } from "lists.js";
import { VERDICTS } from "ui/marks.js";

function embedded(id) {
  const element = document.getElementById(id);
  return element && JSON.parse(element.textContent);
}

const overview = embedded("overview-data");
export const { title, version, sources } = overview;
export const comparison = embedded("comparison-data");
export const history = embedded("history-data");

sources.forEach((source, number) => {
  source.number = number;
  source.cases.forEach((measured, index) => {
    measured.source = source;
    measured.index = index;
    measured.unit ??= "s";
  });
});

/** The sources that say how things stand now. */
export const currentSources = comparison ? sources.slice(-1) : sources;
export const currentCases = currentSources.flatMap((source) => source.cases);

const keyOf = ({ benchmark, variant, axes }) => JSON.stringify([benchmark, variant, Object.entries(axes).sort()]);

/** Finds a case by its name. The order of axes may differ between two sides. */
function finder(source) {
  const byId = new Map(source?.cases.map((measured) => [measured.id, measured]));
  let byKey;
  return (name) => byId.get(name.id) ?? (source && (byKey ??= groupBy(source.cases, keyOf)).get(keyOf(name))?.[0]);
}

function judgedEntries() {
  const findOld = finder(sources.length > 1 ? sources[0] : undefined);
  const findNew = finder(sources.at(-1));
  const rank = new Map([...VERDICTS.keys()].map((verdict, place) => [verdict, place]));
  const size = (row) => Math.abs(Math.log1p(row.change ?? 0));
  return comparison.rows
    .toSorted((a, b) => rank.get(a.verdict) - rank.get(b.verdict) || size(b) - size(a))
    .map((judged) => {
      const { benchmark, variant, axes, verdict } = judged;
      return { benchmark, variant, axes, verdict, judged, old: findOld(judged), now: findNew(judged) };
    });
}

function plainEntry(now) {
  const { benchmark, variant, axes, status = "ok" } = now;
  return { benchmark, variant, axes, verdict: status.toUpperCase(), now };
}

const placeOf = ({ verdict, now }) =>
  verdict === "FAILED" || verdict === "INVALID" ? -1 : now.role === "limit" ? 2 : now.role ? 1 : 0;

/** The worst come first, and references last. */
export const entries = comparison
  ? judgedEntries()
  : currentCases.map(plainEntry).sort((a, b) => placeOf(a) - placeOf(b));

for (const entry of entries) {
  if (entry.old) entry.old.entry = entry;
  if (entry.now) entry.now.entry = entry;
}
export const entryOf = (measured) => measured.entry ?? plainEntry(measured);

const byVerdict = groupBy(entries, (entry) => entry.verdict);
export const withVerdict = (verdict) => byVerdict.get(verdict) ?? [];
export const verdictsPresent = [...VERDICTS.keys()].filter((verdict) => byVerdict.has(verdict));

export function detailsOf({ source, index }) {
  const size = overview.cases_per_block;
  return embedded(`details-${source.number}-${Math.floor(index / size)}`)[index % size];
}

export const deviceOf = (measured) => measured.source.devices[measured.device ?? 0];

/** The most telling count of work that a case declares. */
export const WORK = [
  { key: "flops", unit: "FLOP/s" },
  { key: "bytes", unit: "B/s" },
  { key: "items", unit: "items/s" },
];
export const workOf = (measured) => (measured.unit === "s" ? WORK.find(({ key }) => measured[key]) : undefined);

const byBenchmark = groupBy(entries, (entry) => entry.benchmark);
const variations = new Map();

function variationIn(benchmark) {
  if (!variations.has(benchmark)) {
    const peers = byBenchmark.get(benchmark) ?? [];
    const varies = (partOf) => peers.some((peer) => partOf(peer) !== partOf(peers[0]));
    const shared = Object.keys(peers[0]?.axes ?? {}).filter((name) => !varies((peer) => peer.axes[name]));
    variations.set(benchmark, { shared, hasVariants: varies((peer) => peer.variant) });
  }
  return variations.get(benchmark);
}

/** Those in which a case differs from others of its benchmark. */
export function tellingAxes({ benchmark, axes }) {
  const { shared } = variationIn(benchmark);
  return Object.fromEntries(Object.entries(axes).filter(([name]) => !shared.includes(name)));
}

/** A name without what all the cases share, for where room is short. */
export function briefName(named) {
  const { benchmark, variant } = named;
  const kernel = [byBenchmark.size > 1 && benchmark, variationIn(benchmark).hasVariants && variant]
    .filter(Boolean)
    .join("/");
  return `${kernel} ${axesText(tellingAxes(named))}`.trim() || benchmark;
}
