// Pure helpers for lists of any length.

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const distinct = (items) => [...new Set(items)];
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const geomean = (values) => Math.exp(mean(values.map(Math.log)));

export function median(values) {
  const ordered = Float64Array.from(values).sort();
  return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
}

export const maxBy = (items, keyOf) =>
  items.reduce((best, item) => (keyOf(item) > keyOf(best) ? item : best), items[0]);
export const minBy = (items, keyOf) => maxBy(items, (item) => -keyOf(item));

export const extent = (values) => [minBy(values, Number), maxBy(values, Number)];

/** At most `most` of the items, evenly spaced, with the first and the last. */
export const thinned = (items, most) =>
  items.length <= most
    ? items
    : Array.from({ length: most }, (_, i) => items[Math.round((i * (items.length - 1)) / (most - 1))]);

/** Keys come from users, and may be words such as "constructor". */
export const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

export const isNumeral = (text) => text.trim() !== "" && Number.isFinite(Number(text));

/** Numbers go by size. Other values keep the order in which the benchmark gave them. */
export function orderedValues(values) {
  const all = distinct(values);
  return all.every(isNumeral) ? all.sort((a, b) => a - b) : all;
}

/** How much of the variation of the items' values their grouping explains, with a handicap for having many groups. */
export function explained(items, keyOf, valueOf) {
  const overall = mean(items.map(valueOf));
  const groups = [...groupBy(items, keyOf).values()];
  const between = groups.reduce(
    (sum, members) => sum + members.length * (mean(members.map(valueOf)) - overall) ** 2,
    0,
  );
  return between / Math.log(groups.length + 1);
}
