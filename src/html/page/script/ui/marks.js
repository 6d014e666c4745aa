// Small pictures within text. None relies on colour alone.
import { change } from "format.js";
import { h, svg } from "ui/dom.js";

/** In the order in which a reader should see them. The tone names a colour of the theme. */
export const VERDICTS = new Map([
  ["FAILED", { tone: "slow", sign: "✕" }],
  ["SLOW", { tone: "slow", sign: "▲" }],
  ["MISSING", { tone: "slow", sign: "–" }],
  ["INVALID", { tone: "unsure", sign: "!" }],
  ["UNSURE", { tone: "unsure", sign: "?" }],
  ["FAST", { tone: "fast", sign: "▼" }],
  ["NEW", { tone: "same", sign: "+" }],
  ["SKIPPED", { tone: "same", sign: "–" }],
  ["SAME", { tone: "same", sign: "=" }],
  ["OK", { tone: "same", sign: "✓" }],
]);

export function pill(verdict, suffix) {
  const { tone, sign } = VERDICTS.get(verdict);
  return h(
    "span",
    { class: `pill ${tone}` },
    h("i", { "aria-hidden": "true" }, sign),
    verdict,
    suffix && h("b", {}, suffix),
  );
}

export const signed = (fraction) => h("span", { class: fraction > 0 ? "slow" : "fast" }, change(fraction));

export const meter = (share) =>
  h("span", { class: "meter", "aria-hidden": "true" }, h("i", { style: `width: ${Math.min(100, 100 * share)}%` }));

export function gauge(share) {
  const arc = { d: "M6 44a38 38 0 0 1 76 0", pathLength: 1 };
  return svg(
    "svg",
    { class: "gauge", viewBox: "0 0 88 50", "aria-hidden": "true" },
    svg("path", arc),
    svg("path", { ...arc, class: "reached", "stroke-dasharray": `${Math.min(1, share)} 2` }),
  );
}

/** The scale spans 5% at least, so that a calm series looks flat. */
export function sparkline(values) {
  const [width, height, mostPoints] = [120, 24, 120];
  const stride = Math.ceil(values.length / mostPoints);
  const logs = values.filter((_, index) => (values.length - 1 - index) % stride === 0).map(Math.log);
  const [low, high] = [Math.min(...logs), Math.max(...logs)];
  const y = (value) => height / 2 - ((value - (low + high) / 2) / Math.max(0.05, high - low)) * (height - 4);
  const points = logs.map((value, index) => `${(index / Math.max(1, logs.length - 1)) * width},${y(value)}`);
  return svg(
    "svg",
    { class: "sparkline", width, height, "aria-hidden": "true" },
    svg("polyline", { points: points.join(" ") }),
  );
}
