// The figures of cases that lie along no axis.
import { quantity, rowEncoding, tooltip, valueAxis } from "charts/parts.js";
import { caseName, figure } from "format.js";

export function barsSpec(cases, labelOf, frame) {
  const values = cases.map((measured, row) => {
    const text = figure(measured.value, measured.unit);
    return { row, pick: row, x: measured.value, text, tip: `${caseName(measured)}\n${text}` };
  });
  const { y, params, height } = rowEncoding(cases.map(labelOf), frame);
  const x = quantity("x", { axis: { ...valueAxis(cases[0].unit), tickCount: 5 } });
  const label = {
    type: "text",
    align: "left",
    x: "width",
    dx: 8,
    color: frame.colours.text,
    fontSize: 12,
    fontWeight: 500,
  };
  return {
    data: { values },
    params,
    height,
    layer: [
      {
        mark: { type: "bar", color: frame.colours.fast, height: 12, cornerRadiusEnd: 3, cursor: "pointer" },
        encoding: { x, y, tooltip },
      },
      { mark: { ...label, cursor: "pointer" }, encoding: { y, text: { field: "text" }, tooltip } },
    ],
  };
}
