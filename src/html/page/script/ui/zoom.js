// Zoom and pan for a chart whose spec has the `zoom` parameter of charts/parts.js, by buttons and keys too.
import { button } from "ui/dom.js";

const STEP = 0.6;
const PAN = 0.15;
const CHANNELS = ["x", "y"];

/** Narrows each axis to `factor` of its length, and moves it by a share of that length. */
function move(view, factor, shift = {}) {
  for (const channel of CHANNELS) {
    const scale = view.scale(channel);
    const [start, end] = scale.range();
    const at = (share) => scale.invert(start + (share + (shift[channel] ?? 0)) * (end - start));
    view.signal(`zoom_${channel}`, [at(0.5 - factor / 2), at(0.5 + factor / 2)]);
  }
  view.runAsync();
}

function reset(view) {
  for (const channel of CHANNELS) view.signal(`zoom_${channel}`, null);
  view.runAsync();
}

const KEYS = new Map([
  ["+", (view) => move(view, STEP)],
  ["=", (view) => move(view, STEP)],
  ["-", (view) => move(view, 1 / STEP)],
  ["0", reset],
  ["ArrowLeft", (view) => move(view, 1, { x: -PAN })],
  ["ArrowRight", (view) => move(view, 1, { x: PAN })],
  ["ArrowUp", (view) => move(view, 1, { y: PAN })],
  ["ArrowDown", (view) => move(view, 1, { y: -PAN })],
]);

/** Returns the buttons. The wheel scrolls the page until the plot has the focus, or Ctrl is held. */
export function enableZoom(plot, currentView) {
  const press = (key) => currentView() && KEYS.get(key)(currentView());
  plot.tabIndex = 0;
  plot.addEventListener("pointerdown", () => plot.focus({ preventScroll: true }));
  plot.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && document.activeElement !== plot) event.stopPropagation();
    },
    { capture: true, passive: true },
  );
  plot.addEventListener("keydown", (event) => {
    if (!KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    press(event.key);
  });
  return [
    ["+", "+", "Zoom in"],
    ["−", "-", "Zoom out"],
    ["↺", "0", "Reset the zoom"],
  ].map(([text, key, name]) => button(text, () => press(key), { "aria-label": name, title: name }));
}
