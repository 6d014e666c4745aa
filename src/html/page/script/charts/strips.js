// A row of dots for each kernel, one for each of its cases, with a bar at the typical one.
import { guide, logScale, quantity, rowEncoding, tooltip } from "charts/parts.js";
import { caseName } from "format.js";
import { extent, thinned } from "lists.js";
import { seriesColour } from "ui/theme.js";

const MOST_DOTS = 1200;
const GOLDEN_RATIO = 0.618034;

/** `groups` are [label, cases] pairs. `measure` is one of sweep/measures.js. A dot's `pick` is [row, index]. */
export function stripsSpec(groups, measure, typical, frame) {
  const { colours } = frame;
  const dots = groups.flatMap(([, cases], row) => {
    const all = cases
      .map((measured, index) => ({ measured, index, x: measure.of(measured) }))
      .sort((a, b) => a.x - b.x);
    return thinned(all, Math.floor(MOST_DOTS / groups.length)).map(({ measured, index, x }) => ({
      row,
      x,
      pick: [row, index],
      isReference: measured.role === "reference",
      jitter: cases.length > 8 ? ((index * GOLDEN_RATIO) % 1) - 0.5 : 0,
      tip: `${caseName(measured)}\n${measure.describe(x, measured)}`,
    }));
  });
  const middles = groups.map(([, cases], row) => ({ row, x: typical(cases.map(measure.of)) }));
  const xs = [measure.guide, ...extent(dots.map((dot) => dot.x))];
  const scale = measure.linear ? { domain: [0, 1.02 * extent(xs)[1]] } : logScale(xs);
  const x = quantity("x", { scale, axis: { tickCount: 5, ...measure.axis } });
  const { y, isAbove, params, height } = rowEncoding(
    groups.map(([label]) => label),
    frame,
  );
  const color = {
    condition: measure.linear
      ? { test: "datum.isReference", value: colours.of(seriesColour(1)) }
      : { test: "datum.x < 1", value: colours.slow },
    value: colours.fast,
  };
  const spread = groups.length > 4 || isAbove ? 12 : 34;
  const label = { type: "text", align: "left", x: "width", dx: 8, color: colours.text, fontSize: 12, fontWeight: 600 };
  return {
    data: { values: dots },
    params,
    height: Math.max(height, 46 + (spread + 20) * Math.min(4, groups.length)),
    layer: [
      guide("x", measure.guide, colours),
      {
        mark: {
          type: "circle",
          size: dots.length > 200 ? 22 : 54,
          opacity: dots.length > 40 ? 0.6 : 0.9,
          cursor: "pointer",
          yOffset: { expr: `datum.jitter * ${spread}` },
        },
        encoding: { x, y, color, tooltip },
      },
      {
        data: { values: middles },
        mark: {
          type: "tick",
          color: colours.text,
          thickness: 2.5,
          size: isAbove ? spread : Math.min(spread + 6, 26),
          opacity: 1,
        },
        encoding: { x, y },
      },
      {
        data: { values: middles.map((middle) => ({ ...middle, text: measure.format(middle.x) })) },
        mark: label,
        encoding: { y, text: { field: "text" } },
      },
    ],
  };
}
