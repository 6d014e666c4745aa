// A legend whose entries are buttons, so that a series can be hidden by keyboard too.
import { toggle } from "ui/controls.js";
import { h, svg } from "ui/dom.js";

const MOST_ENTRIES = 24;

function swatch({ colour, shape, isLimit }) {
  const style = `color: var(${colour})`;
  return svg(
    "svg",
    { viewBox: "-1.5 -1.5 3 3", "aria-hidden": "true", style },
    svg("path", { d: isLimit ? "M-1.5,-.2h1.2v.4h-1.2zM.3,-.2h1.2v.4h-1.2z" : shape }),
  );
}

/** Keeps the set `hidden` up to date with the labels that are switched off. */
export function legend(series, hidden, onChange) {
  const entry = (each) =>
    toggle(
      [swatch(each), h("span", {}, each.label)],
      !hidden.has(each.label),
      (isOn) => {
        hidden[isOn ? "delete" : "add"](each.label);
        onChange();
      },
      "entry",
    );
  return h(
    "div",
    { class: "legend", role: "group", "aria-label": "Series" },
    series.slice(0, MOST_ENTRIES).map(entry),
    series.length > MOST_ENTRIES && h("span", { class: "caption" }, `and ${series.length - MOST_ENTRIES} more`),
  );
}
