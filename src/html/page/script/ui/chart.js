// A Vega-Lite chart in the page. It is drawn again when its width or the theme changes.
import { complete } from "charts/parts.js";
import { h } from "ui/dom.js";
import { exportButtons } from "ui/export.js";
import { currentColours, themeChanges } from "ui/theme.js";
import { hideTooltip, showTooltip } from "ui/tooltip.js";
import { enableZoom } from "ui/zoom.js";

const EXPORT_WIDTH = 820;
const NARROW = 480;
const MOST_SVG_MARKS = 1500;

// One chart at a time, with a pause between them, so that the page answers while it fills.
let queue = Promise.resolve();
const enqueue = (job) => {
  queue = queue
    .then(job)
    .catch(reportError)
    .then(() => new Promise((resume) => setTimeout(resume)));
};

/**
 * `spec` takes {colours, width, narrow, legend}, where `legend` is set for an export, and returns a Vega-Lite spec.
 * `onPick` gets the datum of a mark that is clicked, if it has a `pick` field.
 */
export function chart({ title, heading, spec, zoom = false, onPick }) {
  const plot = h("div", { class: "plot", role: "img", "aria-label": title });
  const figure = h("figure", { class: "chart", "aria-busy": "true" });
  let drawn = null;
  let width = 0;
  let isDue = false;

  function specFor(size, legend) {
    const frame = { colours: currentColours(), width: size, narrow: size < NARROW, legend };
    return complete(spec(frame), frame, title);
  }

  async function draw() {
    isDue = false;
    if (!figure.isConnected) return;
    const whole = specFor(width, false);
    const renderer = whole.data.values.length > MOST_SVG_MARKS ? "canvas" : "svg";
    plot.style.minHeight = `${plot.offsetHeight}px`;
    drawn?.finalize();
    drawn = await vegaEmbed(plot, whole, { actions: false, defaultStyle: false, renderer, tooltip: showTooltip });
    plot.style.minHeight = "";
    drawn.view.addEventListener("click", (_event, item) => {
      if (item?.datum?.pick === undefined) return;
      hideTooltip();
      onPick?.(item.datum.pick);
    });
    figure.view = drawn.view;
    figure.setAttribute("aria-busy", isDue);
  }

  function schedule() {
    if (isDue || width === 0) return;
    isDue = true;
    figure.setAttribute("aria-busy", "true");
    enqueue(draw);
  }

  const observer = new ResizeObserver(() => {
    if (!figure.isConnected) {
      drawn?.finalize();
      observer.disconnect();
      themeChanges.removeEventListener("change", schedule);
    } else if (figure.clientWidth !== width) {
      width = figure.clientWidth;
      schedule();
    }
  });
  observer.observe(figure);
  themeChanges.addEventListener("change", schedule);

  const tools = h(
    "div",
    { class: "tools" },
    zoom && enableZoom(plot, () => drawn?.view),
    exportButtons(title, () => specFor(EXPORT_WIDTH, true)),
  );
  figure.append(h("figcaption", {}, h("span", {}, heading), tools), plot);
  return figure;
}
