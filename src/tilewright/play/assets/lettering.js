// Writing a user's words whole into a box, on as many lines as makes them largest.

import { svg } from "./dom.js";

/** Text is set at this size and then scaled, since browsers refuse very small fonts. */
export const FONT_SIZE = 16;
const LINE_HEIGHT = 1.1 * FONT_SIZE;
const MOST_LINES = 4;
/** A word is broken only if it is longer than this. */
const LONGEST_WORD = 12;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `600 ${FONT_SIZE}px system-ui, sans-serif`;

/**
 * The text in about that many lines of like length.
 * @param {string} text
 * @param {number} count
 */
function broken(text, count) {
  const words = text.match(new RegExp(`\\s*\\S{1,${LONGEST_WORD}}\\s*`, "gu")) ?? [];
  const lines = [""];
  for (const word of words) {
    const last = lines[lines.length - 1];
    if (last && last.length + word.length / 2 > text.length / count) lines.push(word);
    else lines[lines.length - 1] += word;
  }
  return lines;
}

/**
 * The text about the origin, and the room that it takes.
 * @param {string} text
 * @param {{width: number, height: number, largest: number}} box `largest` is a font size
 */
export function lettering(text, { width, height, largest }) {
  let best = { lines: [text], scale: 0, widest: 0 };
  for (let count = 1; count <= MOST_LINES; count++) {
    const lines = broken(text, count);
    const widest = Math.max(...lines.map((line) => ruler.measureText(line.trim()).width));
    const tallest = lines.length * LINE_HEIGHT;
    const scale = Math.min(largest / FONT_SIZE, width / widest, height / tallest);
    if (scale > best.scale) best = { lines, scale, widest };
  }
  const { lines, scale, widest } = best;
  const spans = lines.map((line, k) =>
    svg("tspan", { x: 0, y: (k - (lines.length - 1) / 2) * LINE_HEIGHT }, line),
  );
  const node = svg("text", { class: "lettering", transform: `scale(${scale})` }, ...spans);
  return { node, width: scale * widest, height: scale * lines.length * LINE_HEIGHT };
}
