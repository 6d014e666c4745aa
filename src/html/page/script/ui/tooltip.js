// The tooltip of every chart: lines of text, the first in bold.
import { h, replace } from "ui/dom.js";

const GAP = 14;
const box = h("div", { class: "tooltip", popover: "manual" });

export const hideTooltip = () => box.isConnected && box.hidePopover();

export function showTooltip(_handler, event, _item, text) {
  if (!text) return hideTooltip();
  const [first, ...rest] = String(text).split("\n");
  replace(
    box,
    h("strong", {}, first),
    rest.map((line) => h("div", {}, line)),
  );
  if (!box.isConnected) document.body.append(box);
  box.showPopover();
  const place = (at, size, room) => Math.max(4, at + GAP + size < room ? at + GAP : at - GAP - size);
  box.style.left = `${place(event.clientX, box.offsetWidth, innerWidth)}px`;
  box.style.top = `${place(event.clientY, box.offsetHeight, innerHeight)}px`;
}

addEventListener("scroll", hideTooltip, { passive: true, capture: true });
