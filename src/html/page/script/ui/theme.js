// Light and dark. The colours are in style/1-theme.css; charts read them from there.

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const NAMES = ["surface", "text", "muted", "line", "grid", "slow", "fast", "unsure", "same", "neutral"];
const SERIES = 8;

export const themeChanges = new EventTarget();

function choose(dark) {
  root.dataset.theme = dark ? "dark" : "light";
  themeChanges.dispatchEvent(new Event("change"));
}

export function followTheme() {
  choose(prefersDark.matches);
  prefersDark.addEventListener("change", () => choose(prefersDark.matches));
  document.getElementById("theme").addEventListener("click", () => choose(root.dataset.theme !== "dark"));
}

export const seriesColour = (index) => `--series-${index % SERIES}`;

/** `of` takes a property's name, as seriesColour gives it. */
export function currentColours() {
  const style = getComputedStyle(root);
  const of = (property) => style.getPropertyValue(property).trim();
  return { ...Object.fromEntries(NAMES.map((name) => [name, of(`--${name}`)])), font: style.fontFamily, of };
}
