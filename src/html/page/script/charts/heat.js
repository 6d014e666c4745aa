// Ratios of times over two axes: blue is faster, orange slower.
import { CHARACTER_WIDTH, titled, tooltip } from "charts/parts.js";
import { extent } from "lists.js";

const LEAST_TEXT_WIDTH = 42;
const ROOM = 380; // the height of the cells together, if they are few enough

/**
 * A cell is {column, row, slowness, isFaint, text, tip, pick}, where `slowness` is a log ratio. An axis is {name, labels}.
 * `keyLabel` is a Vega expression that words a slowness, for the key that cells too small for text need.
 */
export function heatSpec({ cells, across, down, leastFull, keyLabel }, { colours, width }) {
  const full = Math.max(leastFull, ...extent(cells.map((cell) => cell.slowness)).map(Math.abs));
  const exponent = full > 1 ? 0.6 : 1; // beside a ratio of 100, one of 1.5 must still show
  const longest = (axis) => Math.max(...axis.labels.map((label) => label.length));
  const cellWidth = (width - 40 - Math.min(0.3 * width, CHARACTER_WIDTH * longest(down))) / across.labels.length;
  const isSlanted = CHARACTER_WIDTH * longest(across) > cellWidth;
  const rowHeight = Math.max(18, Math.min(0.9 * cellWidth, 76, ROOM / down.labels.length));
  const place = (field, axis, more) => ({
    field,
    type: "ordinal",
    scale: { domain: axis.labels.map((_, index) => index) },
    axis: {
      ...titled(axis.name),
      labelExpr: `${field}s[datum.value]`,
      labelColor: colours.text,
      labelOverlap: true,
      ...more,
    },
  });
  const key = {
    title: null,
    orient: "bottom",
    gradientLength: 200,
    gradientThickness: 8,
    values: [-full, 0, full],
    labelExpr: keyLabel,
  };
  const color = {
    field: "slowness",
    type: "quantitative",
    scale: {
      domain: [-full, 0, full],
      range: [colours.fast, colours.neutral, colours.slow],
      interpolate: "lab",
      type: "pow",
      exponent,
    },
    legend: cellWidth >= LEAST_TEXT_WIDTH ? null : key,
  };
  const ink = {
    condition: {
      test: `!datum.isFaint && abs(datum.slowness) > ${full * 0.62 ** (1 / exponent)}`,
      value: colours.surface,
    },
    value: colours.text,
  };
  const layer = [
    {
      mark: { type: "rect", cornerRadius: 4, stroke: colours.surface, strokeWidth: 2, cursor: "pointer" },
      encoding: { color, fillOpacity: { condition: { test: "datum.isFaint", value: 0.3 }, value: 1 } },
    },
    cellWidth >= LEAST_TEXT_WIDTH && {
      mark: { type: "text", fontSize: cellWidth > 64 ? 13 : 11, fontWeight: 500, cursor: "pointer" },
      encoding: { text: { field: "text" }, color: ink },
    },
  ];
  return {
    data: { values: cells },
    params: [
      { name: "columns", value: across.labels },
      { name: "rows", value: down.labels },
    ],
    height: down.labels.length * rowHeight + (isSlanted ? 90 : 46) + (cellWidth >= LEAST_TEXT_WIDTH ? 0 : 44),
    encoding: {
      x: place("column", across, { labelAngle: isSlanted ? -45 : 0, labelLimit: isSlanted ? 90 : cellWidth }),
      y: place("row", down, { labelLimit: 0.3 * width }),
      tooltip,
    },
    layer: layer.filter(Boolean),
  };
}
