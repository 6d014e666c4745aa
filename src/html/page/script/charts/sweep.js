// A quantity against a problem's size, with a band and a shape for each series.
import { AXES, guide, logScale, quantity, seriesEncoding, titled, tooltip, zoom } from "charts/parts.js";
import { extent } from "lists.js";

const MOST_LARGE_POINTS = 150;
const MOST_JOINED = 60;

function xEncoding(title, xs, width) {
  const tickCount = Math.round(width / 70);
  if (xs.some((x) => x <= 0))
    return quantity("x", {
      scale: { domain: extent(xs), nice: false, padding: 12 },
      axis: { ...titled(title), tickCount },
    });
  const binary = xs.every((x) => x >= 1 && Number.isInteger(Math.log2(x)));
  const scale = { ...logScale(xs, 0.03), base: binary ? 2 : 10 };
  const octaves = Math.log2(scale.domain[1] / scale.domain[0]);
  const ticks = binary
    ? { ...AXES.powersOfTwo, tickCount: Math.min(tickCount, Math.ceil(octaves)) }
    : { ...AXES.amount, tickCount };
  return quantity("x", { scale, axis: { ...titled(title), ...ticks } });
}

function yScale({ linear, isNarrow }, ys) {
  if (linear) return { domain: [0, 1.05 * extent(ys)[1]] };
  return isNarrow ? { domain: extent([...extent(ys), 0.98, 1.02]), padding: 10, nice: false } : logScale(ys);
}

/**
 * A point is {series, x, y, low, high, limit, tip, pick}. `everywhere` holds those of all the panels, which share
 * their scales. `measure` is one of sweep/measures.js.
 */
export function sweepSpec({ points, everywhere, series, xTitle, measure, height }, frame) {
  const { color, shape } = seriesEncoding(series, frame);
  const ys = everywhere.flatMap(({ low, high }) => [low, high]).concat(measure.guide ?? []);
  const x = xEncoding(
    xTitle,
    everywhere.map((point) => point.x),
    frame.width,
  );
  const scale = yScale(measure, ys);
  const y = quantity("y", { scale, axis: { tickCount: 6, ...measure.axis } });

  const measured = [{ filter: "!datum.limit" }];
  const isDense = points.length > MOST_JOINED * series.length;
  const dot = { type: "point", filled: true, clip: true, opacity: isDense ? 0.75 : 1, cursor: "pointer" };
  const layer = [
    {
      transform: measured,
      mark: { type: "area", opacity: 0.18, clip: true },
      encoding: { x, y: { ...y, field: "low" }, y2: { field: "high" }, color },
    },
    measure.guide && guide("y", measure.guide, frame.colours),
    {
      transform: [{ filter: "datum.limit" }],
      mark: { type: "line", strokeDash: [5, 4], strokeWidth: 1.5, clip: true },
      encoding: { x, y, color },
    },
    !isDense && {
      transform: measured,
      mark: { type: "line", strokeWidth: 1.75, clip: true },
      encoding: { x, y, color },
    },
    {
      params: [zoom],
      transform: measured,
      mark: { ...dot, size: isDense ? 16 : points.length > MOST_LARGE_POINTS ? 32 : 56 },
      encoding: { x, y, color, shape, tooltip },
    },
  ];
  return { data: { values: points }, height, layer: layer.filter(Boolean) };
}
