// The form for files to take away.

import { warningsOf } from "./api.js";
import { byId, html, options } from "./dom.js";
import { report, work } from "./note.js";

/** Each key says what is written, in which format, and whether it has a size. */
const FILES = {
  "puzzle toml": "Puzzle file",
  "puzzle lp": "LP file",
  "puzzle svg": "Picture of the puzzle, SVG",
  "puzzle png": "Picture of the puzzle, PNG",
  "solution svg": "Picture of a solution, SVG",
  "solution png": "Picture of a solution, PNG",
  "puzzle pdf mm": "Pieces, PDF to print",
  "puzzle svg mm": "Pieces, SVG to cut",
  "puzzle dxf mm": "Pieces, DXF to cut",
  "puzzle stl mm": "Pieces, STL to print in 3D",
  "solution pdf mm": "A solution, PDF to print",
};

/**
 * @param {string} name
 * @param {BlobPart} contents
 */
export function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @typedef {object} Source
 * @property {import("./opened.js").Opened} opened
 * @property {Position} [position] the one on show
 * @property {() => unknown} [sawSolution] hears that a solution was downloaded
 */

/** @param {(signal: AbortSignal) => Promise<Source>} source */
export function offerFiles(source) {
  const menu = html("select", { "aria-label": "File" }, ...options(FILES));
  const [cell, gap] = [20, 0].map((value) =>
    html("input", { type: "number", value, min: 0, step: "any", required: "" }),
  );
  const sizes = html(
    "div",
    { class: "fields", hidden: "" },
    html("label", {}, "Cell side, mm", cell),
    html("label", {}, "Gap, mm", gap),
  );
  menu.onchange = () => {
    cell.disabled = gap.disabled = sizes.hidden = !menu.value.endsWith("mm");
  };
  const form = byId("takeaway");
  form.append(html("div", { class: "row" }, menu, html("button", {}, "Download")), sizes);
  form.onsubmit = (event) => {
    event.preventDefault();
    const [what, format, sized] = menu.value.split(" ");
    const solution = what === "solution";
    const size = sized ? { cell: cell.valueAsNumber, gap: gap.valueAsNumber } : {};
    work("Writing", async (signal) => {
      const { opened, position, sawSolution } = await source(signal);
      const wanted = { format, solution, position, ...size };
      const response = await opened.post("download", wanted, signal);
      const disposition = response.headers.get("Content-Disposition") ?? "";
      const name = decodeURIComponent(disposition.split("''")[1]);
      save(name, await response.blob());
      if (solution) sawSolution?.();
      report(`Downloaded ${name}.`, warningsOf(response));
    });
  };
}
