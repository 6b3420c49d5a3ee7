// Cells on which a click sets a puzzle's parameters, such as a calendar's days.

import { svg } from "./dom.js";
import { lettering } from "./lettering.js";

/**
 * The cells' captions, and a ring on those that are chosen now.
 * @param {Choices} choices
 */
export function captions({ cells }) {
  const nodes = cells
    .filter(({ caption, chosen }) => caption || chosen)
    .map(({ at, caption, chosen }) => {
      const node = svg("g", { transform: `translate(${at})`, class: chosen ? "picked" : "" });
      if (chosen) node.append(svg("circle", { r: 0.42 }));
      if (caption) node.append(lettering(caption, { width: 0.7, height: 0.6, largest: 0.3 }).node);
      return node;
    });
  return svg("g", { class: "captions" }, ...nodes);
}

/**
 * The parameters that a click at a point sets, if any.
 * @param {Choices} choices
 * @param {Point} point
 */
export function choiceAt({ cells }, [x, y]) {
  const cell = cells.find(({ at }) => Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y)) <= 0.5);
  return cell && !cell.chosen ? cell.sets : null;
}
