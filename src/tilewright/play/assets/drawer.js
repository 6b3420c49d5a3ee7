// On a small screen the side panel is a drawer, which takes the board's place while it is open.

import { byId } from "./dom.js";

const toggle = byId("more");
const label = toggle.textContent;
const isOpen = () => toggle.ariaExpanded === "true";

/** @param {boolean} open */
function setDrawer(open) {
  document.body.classList.toggle("drawer", open);
  toggle.ariaExpanded = String(open);
  toggle.textContent = open ? "Close" : label;
}

/** Close the drawer, since something has happened on the board. */
export function showBoard() {
  if (!isOpen()) return;
  const focused = document.activeElement;
  setDrawer(false);
  if (!focused?.checkVisibility()) toggle.focus();
}

toggle.onclick = () => setDrawer(!isOpen());
