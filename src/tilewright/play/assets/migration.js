// Bringing along what was stored in format 1.
//
// That had two records, "play" and "draft", each with one list of states for all puzzles and tabs.
// They become one history for each puzzle and for each drawing.

import { DRAWINGS, GAMES } from "./history.js";
import { entryAddress, keysOf } from "./origins.js";
import { put, records, write } from "./store.js";

/**
 * @template State
 * @typedef {{states: State[], at: number, run: string | null}} OldRecord
 */
/** @typedef {GameState & {origin: PuzzleOrigin, hints: number}} OldState */
/** @typedef {Draft & {opened?: number}} OldDraft */

/**
 * The states in groups. Each is at its last state that was not undone, and the group of the
 * present state is the one that was used last.
 * @template State
 * @param {OldRecord<State>} record
 * @param {unknown[]} groupOfState
 */
function split({ states, at }, groupOfState) {
  const groups = Map.groupBy(states.keys(), (number) => groupOfState[number]);
  const now = Date.now();
  return [...groups.values()].map((numbers) => {
    const last = numbers.findLastIndex((number) => number <= at);
    const own = Math.max(0, last);
    const used = now - 1 - Math.abs(at - numbers[own]);
    return { states: numbers.map((number) => states[number]), at: own, used };
  });
}

/** @param {PuzzleOrigin} origin */
function nameOf(origin) {
  if ("entry" in origin) return entryAddress(origin);
  if ("draft" in origin) return origin.draft.name || "drawing";
  return "file" in origin ? origin.file : origin.script;
}

/** @param {OldRecord<OldState>} record */
async function games(record) {
  /** @type {Map<PuzzleOrigin, string[]>} */
  const keys = new Map();
  for (const { origin } of record.states) {
    if (!keys.has(origin)) keys.set(origin, await keysOf(origin));
  }
  const puzzles = record.states.map(({ origin }) => String(keys.get(origin)));
  return split(record, puzzles).map(({ states, at, used }) => {
    const { origin } = states[at];
    const facts = {
      origin,
      name: nameOf(origin),
      hints: Math.max(...states.map(({ hints }) => hints)),
      sawSolution: states.some(({ how }) => how === "solved" || how === "nearly"),
    };
    const listed = states.length > 1 || !("entry" in origin);
    const description = GAMES.describe(states[at], facts);
    const id = crypto.randomUUID();
    return {
      summary: { id, ...description, used, listed, keys: keys.get(origin) ?? [] },
      states: states.map(({ position, tray, how, moves }) => ({ position, tray, how, moves })),
      at,
      facts,
    };
  });
}

/** @param {OldRecord<OldDraft>} record */
function drawings(record) {
  const beginnings = record.states.map(({ opened }) => opened);
  return split(record, beginnings).map(({ states, at, used }) => {
    const listed = states.length > 1 || Boolean(states[0].name || states[0].pieces.length);
    const description = DRAWINGS.describe(states[at], null);
    const summary = { id: crypto.randomUUID(), ...description, used, listed, keys: [] };
    return { summary, states, at, facts: null };
  });
}

const oldRecords = () => Promise.all([records("play"), records("draft")]);

async function convert() {
  const [[play], [draft]] = await oldRecords();
  const oldGames = play ? await games(play) : [];
  await write((store) => {
    for (const game of oldGames) put(store, "game", game);
    for (const drawing of draft ? drawings(draft) : []) put(store, "drawing", drawing);
    store.delete("play");
    store.delete("draft");
  });
}

export async function migrate() {
  // Tabs that start together take turns, so that nothing is brought along twice.
  if ((await oldRecords()).flat().length) await navigator.locks.request("migration", convert);
}
