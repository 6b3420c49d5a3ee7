// Telling one puzzle from another by its origin.

/** @param {(string | ArrayBuffer)[]} parts */
async function digest(...parts) {
  const hash = await crypto.subtle.digest("SHA-256", await new Blob(parts).arrayBuffer());
  return new DataView(hash).getBigUint64(0).toString(36);
}

/**
 * As on the command line: `pentominoes:width=20:height=3`.
 * @param {string} entry
 * @param {[string, string][]} parameters
 */
const spelt = (entry, parameters) => [entry, ...parameters.map((pair) => pair.join("="))].join(":");

/** @param {EntryOrigin} origin */
export const entryAddress = ({ entry, parameters }) => spelt(entry, Object.entries(parameters));

/**
 * The parameters without those that the script chose.
 * @param {EntryOrigin} origin
 */
export const askedParameters = ({ parameters, drawn = [] }) =>
  Object.entries(parameters).filter(([name]) => !drawn.includes(name));

/**
 * The keys under which a game is found again. The last is of this very puzzle. The first is of
 * the puzzle as it was asked for, which differs if a script has left something to chance.
 * @param {PuzzleOrigin} origin
 */
export async function keysOf(origin) {
  if ("entry" in origin) {
    const both = [askedParameters(origin), Object.entries(origin.parameters)];
    return both.map((parameters) => spelt(origin.entry, parameters.toSorted()));
  }
  if ("file" in origin) return [await digest(origin.file, "\n", origin.text)];
  return [await digest(JSON.stringify("draft" in origin ? origin.draft : origin.digest))];
}
