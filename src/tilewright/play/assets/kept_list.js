// The list of the games, or the drawings, that this browser keeps.

import { button, byId, element, html } from "./dom.js";
import { forget, summaries } from "./store.js";

/**
 * Let the button #kept open the list.
 * @param {import("./store.js").Kind} kind
 * @param {(id: string) => unknown} open
 */
export function offerKept(kind, open) {
  const dialog = element("kept-dialog", HTMLDialogElement);

  /**
   * @param {Summary} summary
   * @param {boolean} inUse whether some tab has it open
   */
  function line({ id, title, detail, used }, inUse) {
    const when = new Date(used).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const opener = button("", () => {
      dialog.close();
      open(id);
    });
    opener.append(html("strong", {}, title), html("small", {}, ` ${detail} · ${when}`));
    const remove = async () => {
      if (!confirm(`Delete “${title}” for good?`)) return;
      await forget(kind, id);
      await fill();
      byId("kept-close").focus();
    };
    const remover = button("✕", remove, { "aria-label": `Delete ${title}`, class: "narrow" });
    return html("li", {}, opener, inUse ? html("small", {}, "open") : remover);
  }

  async function fill() {
    const [all, { held = [] }] = await Promise.all([summaries(kind), navigator.locks.query()]);
    const locked = new Set(held.map(({ name }) => name));
    const lines = all.filter(({ listed }) => listed).map((each) => line(each, locked.has(each.id)));
    const none = html("li", {}, `None yet. A ${kind} is listed here once you have worked on it.`);
    byId("kept-list").replaceChildren(...(lines.length ? lines : [none]));
  }

  byId("kept").onclick = async () => {
    await fill();
    dialog.showModal();
  };
  byId("kept-close").onclick = () => dialog.close();
}
