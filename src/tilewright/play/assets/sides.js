// A tile's side: its label, and half of the label's motif, which the matching side completes.

import { html, svg } from "./dom.js";
import { lettering } from "./lettering.js";

const COLOURS = "#ea5a47 #4a9fdc #62b356 #f5b62f #a47bd6 #f283b0 #35bdb0 #b07d52".split(" ");
const MOTIFS = 8;
/** A short label has room beside its motif. Longer ones go below a smaller motif. */
const SHORT = { at: "30 -43", width: 17, height: 11, largest: 9, motif: 1 };
const LONG = { at: "0 -26", width: 41, height: 11, largest: 8, motif: 0.55 };

/**
 * @param {Labels[string]} label
 * @param {number} scale
 */
function halfMotif({ pair, half }, scale) {
  const href = `motifs.svg#${half === "either" ? "emblem" : "picture"}-${pair % MOTIFS}`;
  const motif = svg("use", { href, transform: `rotate(${half === "head" ? 180 : 0})` });
  const crop = { x: -21 * scale, y: -50, width: 42 * scale, height: 33 * scale };
  return svg("svg", { ...crop, viewBox: "-21 0 42 33" }, motif);
}

/**
 * A label on the side that is some quarter turns from the top.
 * @param {Labels} labels
 * @param {string} label
 * @param {number} side
 * @param {typeof SHORT} layout
 */
function drawSide(labels, label, side, layout) {
  const { pair, half, colour } = labels[label];
  const transform = `rotate(${90 * side})`;
  const group = svg("g", { class: `side ${half}`, transform, "data-side": side });
  group.style.color = colour ?? COLOURS[(pair + Math.floor(pair / MOTIFS)) % COLOURS.length];
  group.append(svg("path", { class: "wedge", d: "M-50-50H50L0 0Z" }));
  if (half !== "border") group.append(halfMotif(labels[label], layout.motif));
  const isShort = layout === SHORT;
  const words = svg("g", { class: isShort ? "letters" : "words" }, lettering(label, layout).node);
  // Letters stay upright, since upside down a d would be a p.
  if (isShort) words.style.rotate = `calc(${-90 * side}deg - var(--angle, 0deg))`;
  group.append(svg("g", { transform: `translate(${layout.at})` }, words));
  return group;
}

/**
 * A function that draws any of these labels on a side.
 * @param {Labels} labels
 * @returns {(label: string, side: number) => SVGGElement}
 */
export function sideDrawer(labels) {
  const layout = Object.keys(labels).every((label) => label.length <= 2) ? SHORT : LONG;
  return (label, side) => drawSide(labels, label, side, layout);
}

/**
 * Each pair of labels that match, with the picture that they make.
 * @param {Labels} labels
 */
export function legend(labels) {
  const pairs = Map.groupBy(Object.keys(labels), (label) => labels[label].pair);
  const items = [...pairs.values()].map(([one, second]) => {
    const { half } = labels[one];
    const other = half === "either" ? one : second;
    const halves = [svg("g", { transform: "translate(0 50)" }, drawSide(labels, one, 0, SHORT))];
    if (other) {
      halves.push(svg("g", { transform: "translate(0 -50)" }, drawSide(labels, other, 2, SHORT)));
    }
    const alone = half === "border" ? "the border" : "no partner";
    const sample = svg("svg", { class: "sample", viewBox: "-25 -33 50 66" }, ...halves);
    return html("li", {}, sample, other ? `${one} meets ${other}` : `${one}: ${alone}`);
  });
  return html("ul", { class: "legend", "aria-label": "Labels", tabindex: 0 }, ...items);
}
