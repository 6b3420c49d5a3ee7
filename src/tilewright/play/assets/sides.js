// A tile's side: half of its label's motif, which the matching side completes.

import { html, svg } from "./dom.js";

const COLOURS = "#ea5a47 #4a9fdc #62b356 #f5b62f #a47bd6 #f283b0 #35bdb0 #b07d52".split(" ");
const MOTIFS = 8;

/** A function that draws a label on the side that is some quarter turns from the top. */
export function sideDrawer(labels) {
  return (label, turns) => {
    const { pair, half, colour } = labels[label];
    const group = svg("g", { class: `side ${half}`, transform: `rotate(${90 * turns})` });
    group.style.color = colour ?? COLOURS[(pair + Math.floor(pair / MOTIFS)) % COLOURS.length];
    group.append(svg("path", { class: "wedge", d: "M-50-50H50L0 0Z" }));
    // A short label has room beside the motif, and a long one below it.
    const [x, y, size, room] = label.length > 2 ? [0, -19, 7, 56] : [30, -43, 9, 18];
    const text = svg("text", { x, y, "font-size": Math.min(size, room / label.length) }, label);
    // Upside down, a d would be a p.
    if (label.length <= 2) text.style.rotate = `calc(${-90 * turns}deg - var(--angle, 0deg))`;
    if (half === "border") {
      group.append(text);
      return group;
    }
    const href = `motifs.svg#${half === "either" ? "emblem" : "picture"}-${pair % MOTIFS}`;
    const motif = svg("use", { href, transform: `rotate(${half === "head" ? 180 : 0})` });
    const crop = { x: -21, y: -50, width: 42, height: 33, viewBox: "-21 0 42 33" };
    group.append(svg("svg", crop, motif));
    group.append(text);
    return group;
  };
}

/** Each pair of labels that match, with the picture that they make. */
export function legend(labels) {
  const draw = sideDrawer(labels);
  const pairs = Map.groupBy(Object.keys(labels), (label) => labels[label].pair);
  const items = [...pairs.values()].map(([one, other]) => {
    const { half } = labels[one];
    other ??= half === "either" ? one : null;
    const halves = [svg("g", { transform: "translate(0 50)" }, draw(one, 0))];
    if (other) halves.push(svg("g", { transform: "translate(0 -50)" }, draw(other, 2)));
    const alone = half === "border" ? "the border" : "no partner";
    const sample = svg("svg", { class: "sample", viewBox: "-25 -33 50 66" }, ...halves);
    return html("li", {}, sample, other ? `${one} meets ${other}` : `${one}: ${alone}`);
  });
  return html("ul", { class: "legend", "aria-label": "Labels" }, ...items);
}
