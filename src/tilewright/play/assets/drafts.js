// Reading and changing a draft. A change makes a new draft, which shares the rest with the old.

/**
 * @param {Draft} draft
 * @param {Path} path
 * @returns {any}
 */
export const valueAt = (draft, path) =>
  path.reduce((/** @type {any} */ inner, key) => inner?.[key], draft);

/**
 * @param {any} whole
 * @param {Path} path
 * @param {unknown} value
 * @returns {any}
 */
export function withValue(whole, [key, ...rest], value) {
  if (key === undefined) return value;
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = withValue(whole[key], rest, value);
  return copy;
}

/** @returns {DraftTile} */
export const blankTile = () => ({ sides: ["", "", "", ""] });

/**
 * What rules call a piece. One without a name goes by its number.
 * @param {DraftPiece} piece
 * @param {number} index
 */
export const pieceName = ({ name }, index) => name.trim() || String(index + 1);

/**
 * The names in a list with commas, as the server reads them. A known name may have a comma.
 * @param {string} text
 * @param {string[]} known
 */
function namesIn(text, known) {
  const withCommas = known.filter((name) => name.includes(",")).sort((a, b) => b.length - a.length);
  const escaped = withCommas.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${[...escaped, "[^,\\s][^,]*?"].join("|")})\\s*(?:,|$)`, "g");
  return [...text.matchAll(pattern)].map((found) => found[1]);
}

/**
 * The draft with one piece renamed, in its rules too.
 * @param {Draft} draft
 * @param {number} index
 * @param {string} name
 * @returns {Draft}
 */
export function renamed(draft, index, name) {
  const known = draft.pieces.map(pieceName);
  const piece = { ...draft.pieces[index], name };
  /** @param {string} typed in any case, unless another piece is spelt so */
  const meansIt = (typed) =>
    known.includes(typed)
      ? typed === known[index]
      : typed.toLowerCase() === known[index].toLowerCase();
  const rules = draft.rules.map((rule) => {
    const names = namesIn(rule.pieces ?? "", known);
    if (!names.some(meansIt)) return rule;
    const pieces = names.map((typed) => (meansIt(typed) ? pieceName(piece, index) : typed));
    return { ...rule, pieces: pieces.join(", ") };
  });
  return { ...draft, pieces: draft.pieces.with(index, piece), rules };
}

/**
 * The draft with a shape as it has been painted. A piece's back keeps the cells of its front.
 * @param {Draft} draft
 * @param {Path} path
 * @param {Cells} shape
 * @returns {Draft}
 */
export function repainted(draft, path, shape) {
  if (path[0] !== "pieces") return withValue(draft, path, shape);
  const piece = draft.pieces[Number(path[1])];
  /** @type {(cells: Cells, colours: Cells) => Cells} */
  const coloured = (cells, colours) =>
    Object.fromEntries(Object.keys(cells).map((cell) => [cell, colours[cell] ?? ""]));
  if (path[2] === "back") return withValue(draft, path, coloured(piece.cells, shape));
  const back = piece.back && coloured(shape, piece.back);
  const reshaped = String(Object.keys(shape).sort()) !== String(Object.keys(piece.cells).sort());
  const outline = reshaped ? "" : piece.outline;
  return withValue(draft, path.slice(0, 2), { ...piece, cells: shape, back, outline });
}
