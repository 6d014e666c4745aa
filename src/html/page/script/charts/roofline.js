// Operations per second against operations per byte, under the roofs that the device's peaks make.
import { AXES, logScale, quantity, seriesEncoding, tooltip, zoom } from "charts/parts.js";
import { withPrefix } from "format.js";
import { extent } from "lists.js";

const FAR = 1e6; // the roofs reach this far beyond the data, for zooming out

/** A roof is {label, bandwidth, compute, isMeasured}, and may lack one of its two rates. */
function outline({ label, bandwidth, compute, isMeasured }, [left, right]) {
  const height = (x) => Math.min(bandwidth ? bandwidth * x : Infinity, compute ?? Infinity);
  const xs = [left / FAR, bandwidth && compute && compute / bandwidth, right * FAR].filter(Boolean);
  return xs.map((x) => ({ roof: label, isMeasured, x, y: height(x) }));
}

const caption = ({ label, bandwidth, compute }) =>
  `${label}: ${[withPrefix(compute, "FLOP/s"), withPrefix(bandwidth, "B/s")].filter(Boolean).join(", ")}`;

export function rooflineSpec({ points, series, roofs }, frame) {
  const { colours } = frame;
  const ridges = roofs.filter((roof) => roof.bandwidth && roof.compute).map((roof) => roof.compute / roof.bandwidth);
  const [least, most] = extent([...extent(points.map((point) => point.x)), ...ridges]);
  const span = [least / 4, most * 3];
  const heights = roofs.flatMap(({ bandwidth, compute }) => [compute ?? bandwidth * most]);
  const [lowest, highest] = extent([...extent(points.map((point) => point.y)), ...heights]);
  const x = quantity("x", {
    scale: logScale(span, 0),
    axis: { ...AXES.number, title: "arithmetic intensity (FLOP per byte)", tickCount: 6 },
  });
  const y = quantity("y", {
    scale: logScale([lowest / 2, highest * 2], 0.03),
    axis: { ...AXES.amount, title: "FLOP/s", tickCount: 6 },
  });

  const lines = roofs.map((roof) => ({
    data: { values: outline(roof, span) },
    mark: {
      type: "line",
      clip: true,
      color: roof.isMeasured ? colours.muted : colours.text,
      strokeWidth: 1.75,
      strokeDash: roof.isMeasured ? [5, 4] : [],
    },
    encoding: { x, y },
  }));
  const captions = roofs.map((roof, index) => ({
    data: { values: [{ text: `${roof.isMeasured ? "╌╌" : "──"} ${caption(roof)}` }] },
    mark: {
      type: "text",
      align: "right",
      x: "width",
      y: "height",
      dx: -6,
      dy: -14 - 18 * (roofs.length - 1 - index),
      fontSize: 12,
      color: roof.isMeasured ? colours.muted : colours.text,
    },
    encoding: { text: { field: "text" } },
  }));
  const dots = {
    params: [zoom],
    mark: {
      type: "point",
      filled: true,
      clip: true,
      size: points.length > 150 ? 24 : 70,
      opacity: 0.9,
      cursor: "pointer",
    },
    encoding: { x, y, ...seriesEncoding(series, frame), tooltip },
  };
  return { data: { values: points }, height: 340, layer: [...lines, dots, ...captions] };
}
