// What a chart can show of a case. A measure has:
//
//   of(case, x)   the figure, or undefined
//   limitOf       the figure at the limit, from a figure and its share of the limit; absent if that is not drawn
//   bandOf(case)  its 95% interval, where that is not the case's own
//   guide         a value to draw a line at
import { AXES, valueAxis } from "charts/parts.js";
import { WORK } from "data.js";
import { change, figure, percent, times, withPrefix } from "format.js";

const described = (measure) => ({ describe: (value) => measure.format(value), ...measure });

export const SPEEDUP = {
  name: "vs reference",
  of: (measured) => (measured.role === "reference" ? undefined : measured.speedup),
  format: times,
  describe: (value, measured) => `${times(value)} the speed of ${measured.reference}`,
  axis: { ...AXES.ratio, title: "speed relative to the reference" },
  isRatio: true,
  guide: 1,
};

export const SHARE = {
  name: "vs limit",
  of: (measured) => measured.share,
  format: (value) => percent(value, value < 0.1 ? 1 : 0),
  describe: (value, measured) => `${percent(value)} of the ${measured.bound ? `${measured.bound} ` : ""}limit`,
  axis: { ...AXES.share, title: "share of the limit" },
  linear: true,
  guide: 1,
};

export const CHANGE = described({
  name: "Change",
  of: (measured) => {
    const { now, judged } = measured.entry ?? {};
    return now === measured && typeof judged?.change === "number" ? 1 + judged.change : undefined;
  },
  bandOf: ({ entry: { judged } }) => ({
    low: 1 + (judged.low ?? judged.change),
    high: 1 + (judged.high ?? judged.change),
  }),
  format: (ratio) => change(ratio - 1),
  axis: { ...AXES.ratioAsChange, title: "change in time" },
  isRatio: true,
  isNarrow: true,
  guide: 1,
});

function asMeasured({ unit, higher_is_better: isRate }) {
  return described({
    name: unit === "s" ? "Time" : unit,
    of: (measured) => measured.value,
    limitOf: (value, share) => (isRate ? value / share : value * share),
    format: (value) => figure(value, unit),
    axis: valueAxis(unit),
  });
}

/** Where no work is declared, the size on the x axis stands in for it. */
function rate(cases, xName) {
  const work = WORK.find(({ key }) => cases.some((measured) => measured[key]));
  return described({
    name: "Rate",
    of: (measured, x) =>
      (work ? measured[work.key] : x) > 0 ? (work ? measured[work.key] : x) / measured.value : undefined,
    limitOf: (value, share) => value / share,
    format: (value) => withPrefix(value, work?.unit ?? "/s"),
    axis: { ...AXES.amount, title: work?.unit ?? `${xName} per second` },
  });
}

/** Those that these cases have. They are all in one unit. */
export function measuresOf(cases, xName) {
  const relative = [CHANGE, SPEEDUP, SHARE].filter((measure) => cases.some(measure.of));
  return [asMeasured(cases[0]), ...(cases[0].unit === "s" ? [rate(cases, xName)] : []), ...relative];
}
