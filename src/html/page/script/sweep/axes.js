// The axes of a benchmark, and the sizes that can be derived from them.
import { explained, groupBy, isNumeral, maxBy, orderedValues, own, thinned } from "lists.js";

const MATRIX_SIDE = /(^|[_ ])[mnk]$/i;
const SIZE = /^n$|size|elements|items|length|bytes/i;
const MOST_PANELS = 8;
const MOST_SAMPLED = 4999;

/** Those with several values, as {name, values, isNumeric}. */
export function axesOf(cases) {
  const seen = new Map();
  for (const { axes } of cases) {
    for (const name in axes) (seen.get(name) ?? seen.set(name, new Set()).get(name)).add(axes[name]);
  }
  return [...seen]
    .filter(([, values]) => values.size > 1)
    .map(([name, set]) => {
      const values = orderedValues(set);
      return { name, values, isNumeric: values.every(isNumeral) };
    });
}

const along = (names) => ({
  name: names.join("·"),
  uses: names,
  of: (measured) => names.reduce((product, name) => product * own(measured.axes, name), 1),
});

/** A metric describes the problem, not a kernel, if the variants that have it agree on it. The others then share it. */
function metricSizes(cases) {
  if (!cases.some((measured) => measured.metrics)) return [];
  const pointOf = (measured) => (measured.point ??= JSON.stringify(measured.axes));
  const points = [...groupBy(cases, pointOf)];
  const names = new Set(cases.flatMap((measured) => Object.keys(measured.metrics ?? {})));
  return [...names].flatMap((name) => {
    const sizes = new Map();
    for (const [point, variants] of points) {
      const values = variants.map((measured) => own(measured.metrics, name)).filter(Boolean);
      if (values.some((value) => value !== values[0])) return [];
      sizes.set(point, values[0]);
    }
    return [{ name, uses: [], of: (measured) => sizes.get(pointOf(measured)) }];
  });
}

const WORK_SIZES = [
  { name: "FLOP", uses: [], of: (measured) => measured.flops },
  { name: "bytes moved", uses: [], of: (measured) => measured.bytes },
  { name: "arithmetic intensity", uses: [], of: (measured) => measured.flops / measured.bytes },
];

function varies(size, cases) {
  let first;
  return cases.some((measured) => {
    const value = size.of(measured);
    return Number.isFinite(value) && (first ??= value) !== value;
  });
}

/** The axes of measured cases, each with its `effect` on their figures. */
export function weighedAxesOf(cases) {
  const sample = thinned(cases, MOST_SAMPLED);
  const effectOf = (name) =>
    explained(
      sample,
      (measured) => own(measured.axes, name),
      (measured) => Math.log(measured.value),
    );
  return axesOf(cases).map((axis) => ({ ...axis, effect: effectOf(axis.name) }));
}

/** What can go on the x axis, the likeliest first, as {name, uses, of}. `uses` names the axes that it is made of. */
export function sizesOf(cases, axes) {
  const numeric = axes.filter((axis) => axis.isNumeric);
  if (axes.length === 0) return [];
  const named = numeric.filter((axis) => SIZE.test(axis.name));
  const strongest = maxBy(named.length > 0 ? named : numeric, (axis) => axis.effect);
  const sides = numeric.filter((axis) => MATRIX_SIDE.test(axis.name));
  const productOf = (factors) => (factors.length > 1 ? [along(factors.map((axis) => axis.name))] : []);
  const sizes = [
    ...productOf(sides),
    ...numeric.toSorted((a, b) => (b === strongest) - (a === strongest)).map((axis) => along([axis.name])),
    ...(numeric.length > sides.length ? productOf(numeric) : []),
    ...WORK_SIZES,
  ].filter((size) => varies(size, cases));
  // A metric may as well be a result as a size, so it makes no sweep by itself.
  return sizes.length > 0 ? [...sizes, ...metricSizes(cases).filter((size) => varies(size, cases))] : [];
}

export const isOnX = (axis, size) => size.uses.length === 1 && size.uses[0] === axis.name;

/** The axes with few enough values for a panel each. The strongest comes first, since a mean would hide it. */
export const panelAxes = (axes, size) =>
  axes.filter((axis) => axis.values.length <= MOST_PANELS && !isOnX(axis, size)).sort((a, b) => b.effect - a.effect);
