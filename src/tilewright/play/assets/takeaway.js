// The form for files to take away.

import { byId, html, options } from "./dom.js";
import { note, work } from "./note.js";

const CUT = { pdf: "PDF to print", svg: "SVG to cut", dxf: "DXF to cut", stl: "STL to print in 3D" };
const FILES = {
  "puzzle toml": "Puzzle file",
  "puzzle lp": "LP file",
  "puzzle svg": "Picture of the puzzle, SVG",
  "puzzle png": "Picture of the puzzle, PNG",
  "solution svg": "Picture of a solution, SVG",
  "solution png": "Picture of a solution, PNG",
  ...Object.fromEntries(Object.entries(CUT).map(([k, text]) => [`puzzle ${k} mm`, `Pieces, ${text}`])),
  "solution pdf mm": "A solution, PDF to print",
};

export function save(name, contents) {
  const href = URL.createObjectURL(new Blob([contents]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `source(signal)` gives the opened puzzle, and the position on show if there is one. */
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
  menu.onchange = () => (cell.disabled = gap.disabled = sizes.hidden = !menu.value.endsWith("mm"));
  const form = byId("takeaway");
  form.append(html("div", { class: "row" }, menu, html("button", {}, "Download")), sizes);
  form.onsubmit = (event) => {
    event.preventDefault();
    const [what, format, sized] = menu.value.split(" ");
    const size = sized ? { cell: cell.valueAsNumber, gap: gap.valueAsNumber } : {};
    work("Writing", async (signal) => {
      const { opened, position } = await source(signal);
      const wanted = { format, solution: what === "solution", position, ...size };
      const response = await opened.post("download", wanted, signal);
      const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
      save(name, await response.blob());
      note(`Downloaded ${name}.`);
    });
  };
}
