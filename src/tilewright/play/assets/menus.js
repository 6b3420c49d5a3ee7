// Menus whose entries do something, such as opening a puzzle.

import { note } from "./note.js";

/**
 * Act on an entry that is picked from the open menu, or confirmed by Enter. Arrows and letters
 * change a closed menu's value at every key, and that only moves through the entries.
 * @param {HTMLSelectElement} menu
 * @param {(value: string) => unknown} act
 */
export function onChoice(menu, act) {
  let byKey = false;
  /** @type {string | null} The value from before the keys changed it. */
  let before = null;
  let settled = "";

  const choose = () => {
    before = null;
    if (menu.value) act(menu.value);
  };
  const revert = () => {
    if (before === null) return;
    menu.value = before;
    before = null;
    note("Nothing was chosen.");
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key === "Escape") revert();
    else if (event.key !== "Enter") {
      settled = menu.value;
      byKey = true;
      setTimeout(() => {
        byKey = false;
      });
    } else if (before !== null) {
      event.preventDefault();
      choose();
    }
  };
  menu.addEventListener("keydown", onKey);
  menu.addEventListener("keypress", onKey);
  menu.addEventListener("pointerdown", revert);
  menu.addEventListener("blur", revert);
  menu.addEventListener("change", () => {
    if (!byKey) return choose();
    before ??= settled;
    note(`Press Enter to choose “${menu.selectedOptions[0]?.text}”.`);
  });
}

/**
 * The same for a menu that shows a title, which is its first entry.
 * @param {HTMLSelectElement} menu
 * @param {(value: string) => unknown} act
 */
export function onCommand(menu, act) {
  onChoice(menu, (value) => {
    menu.value = "";
    act(value);
  });
}
