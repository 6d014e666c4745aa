// The panel that opens over the page. Being a modal dialog, it holds the focus, and gives it back on Escape.
import { button, h } from "ui/dom.js";

export function openDrawer(title, ...content) {
  const dialog = h(
    "dialog",
    {
      class: "drawer",
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "div",
      { class: "drawer-body" },
      h(
        "header",
        {},
        h("h2", {}, title),
        button("✕", () => dialog.close(), { class: "icon", "aria-label": "Close" }),
      ),
      content,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
