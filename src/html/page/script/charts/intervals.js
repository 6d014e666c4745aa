// Changes with their 95% intervals, one to a row, over the margin within which nothing counts as changed.
import { AXES, guide, quantity, rowEncoding, tooltip } from "charts/parts.js";
import { briefName } from "data.js";
import { caseName, change, figure, percent } from "format.js";
import { distinct, extent } from "lists.js";
import { VERDICTS } from "ui/marks.js";

const SHAPES = { SLOW: "triangle-up", FAST: "triangle-down", UNSURE: "diamond", SAME: "circle" };

function rowOf({ judged, verdict }, row) {
  const { low = judged.change, high = judged.change, unit, margin } = judged;
  const tip = [
    caseName(judged),
    `${verdict}: ${change(judged.change)}, between ${change(low)} and ${change(high)}`,
    `${figure(judged.old, unit)} → ${figure(judged.new, unit)}; margin ${percent(margin)}`,
    judged.explanation,
  ];
  const text = change(judged.change);
  return {
    row,
    pick: row,
    verdict,
    x: judged.change,
    low,
    high,
    margin,
    least: -margin,
    text,
    tip: tip.filter(Boolean).join("\n"),
  };
}

export function intervalsSpec(entries, frame) {
  const values = entries.map(rowOf);
  const { y, isAbove, ...rows } = rowEncoding(entries.map(briefName), frame);
  const verdicts = distinct(values.map((value) => value.verdict));
  const byVerdict = (range) => ({
    field: "verdict",
    type: "nominal",
    scale: { domain: verdicts, range },
    ...(frame.legend ? { title: null } : { legend: null }),
  });
  const color = byVerdict(verdicts.map((verdict) => frame.colours[VERDICTS.get(verdict).tone]));
  const shape = byVerdict(verdicts.map((verdict) => SHAPES[verdict] ?? "circle"));

  // One wide interval must not squeeze the others, so the scale follows the estimates.
  const [least, most] = extent(values.flatMap((value) => [value.x, value.least, value.margin]));
  const [lowest, highest] = extent(values.flatMap((value) => [value.low, value.high, least, most]));
  const room = (most - least) / 3;
  const domain = [Math.max(lowest, least - room), Math.min(highest, most + room)];
  const axis = {
    ...AXES.change,
    title: "← faster   ·   change in time   ·   slower →",
    tickCount: frame.narrow ? 4 : 6,
  };
  const x = (field) => quantity(field, { scale: { domain, padding: 10, nice: false }, axis });
  const label = {
    type: "text",
    align: "left",
    x: "width",
    dx: 6,
    color: frame.colours.text,
    fontSize: 12,
    fontWeight: 500,
  };
  return {
    data: { values },
    ...rows,
    layer: [
      {
        mark: { type: "bar", color: frame.colours.neutral, height: isAbove ? 10 : { band: 1 } },
        encoding: { y, x: x("least"), x2: { field: "margin" } },
      },
      guide("x", 0, frame.colours),
      {
        mark: { type: "rule", strokeWidth: 2, strokeCap: "round", clip: true },
        encoding: { y, x: x("low"), x2: { field: "high" }, color },
      },
      {
        mark: { type: "point", filled: true, size: 90, opacity: 1, cursor: "pointer" },
        encoding: { y, x: x("x"), color, shape, tooltip },
      },
      { mark: { ...label, cursor: "pointer" }, encoding: { y, text: { field: "text" }, tooltip } },
    ],
  };
}
