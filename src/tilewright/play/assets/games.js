// Finding the game that the browser keeps of a puzzle, or beginning one.

import { Refusal } from "./api.js";
import { GAMES, History } from "./history.js";
import { Opened } from "./opened.js";
import { entryAddress, keysOf } from "./origins.js";
import { read, summaries } from "./store.js";

/** @import { Progress } from "./note.js" */
/** @typedef {History<GameState, GameFacts>} Past */
/** @typedef {{opened: Opened, past: Past}} Sitting */
/** @typedef {{origin: PuzzleOrigin} | {id: string}} Wanted a puzzle, or one game that is kept */

/** By a puzzle's key, the game that this tab had of it. It lasts through a reload. */
const ownGames = {
  /** @param {string} key */
  get(key) {
    try {
      return sessionStorage.getItem(`game ${key}`);
    } catch {
      return null; // the browser refuses storage, and the store says so
    }
  },
  /** @param {Past} past */
  set({ keys, id }) {
    try {
      for (const key of keys) sessionStorage.setItem(`game ${key}`, id);
    } catch {}
  },
};

/**
 * This tab's own game of the puzzle, or else the latest that was worked on.
 * @param {string} key
 */
async function gameWith(key) {
  const games = (await summaries("game")).filter(({ keys }) => keys.includes(key));
  const own = games.find(({ id }) => id === ownGames.get(key));
  return (own ?? games.find(({ listed }) => listed) ?? games.at(0))?.id;
}

/** @returns {Promise<Wanted | undefined>} */
export async function latestGame() {
  const [latest] = await summaries("game");
  return latest && { id: latest.id };
}

/**
 * What follows the # in the page's address.
 * @param {Past} past
 */
export function addressOf({ facts: { origin }, keys }) {
  return "entry" in origin ? encodeURI(entryAddress(origin)) : `kept:${keys[0]}`;
}

/**
 * What the page's address asks for: `ENTRY:NAME=VALUE`, `kept:KEY` or `drawing:ID`.
 * @returns {Promise<Wanted | undefined>}
 */
export async function addressed() {
  // A stray % is left for the server to refuse.
  const address = new URLSearchParams(`a=${location.hash.slice(1)}`).get("a") ?? "";
  const [name, ...rest] = address.split(":");
  if (name === "kept") return { id: (await gameWith(rest[0])) ?? "" };
  if (name === "drawing") {
    const drawing = rest[0] ?? (await summaries("drawing"))[0]?.id ?? "";
    const kept = await read("drawing", drawing);
    if (!kept) throw new Error("this browser does not keep that drawing");
    return { origin: { draft: kept.states[kept.at], drawing } };
  }
  const parameters = Object.fromEntries(rest.map((pair) => [...pair.split("="), ""]));
  return name ? { origin: { entry: name, parameters } } : undefined;
}

/**
 * @param {Opened} opened
 * @param {AbortSignal} signal
 * @param {Progress} progress
 * @returns {Promise<GameState>}
 */
async function asGiven(opened, signal, progress) {
  const start = await opened.answer("start", { how: "given" }, signal, progress);
  return { ...start, how: "given", moves: 0 };
}

/**
 * The puzzle of a kept game. `opened` is the puzzle as it was just asked for, if it was.
 * @param {Past} past
 * @param {Opened | null} opened
 * @param {AbortSignal} signal
 * @param {Progress} progress
 */
async function resumed(past, opened, signal, progress) {
  const isSame = opened && String(await keysOf(opened.origin)) === String(past.keys);
  const own = isSame ? opened : await Opened.from(past.facts.origin, signal);
  try {
    await own.ask("judge", { position: past.present.position }, signal);
  } catch (error) {
    // The catalogue's puzzle has changed since, so that the position no longer fits.
    if (!(error instanceof Refusal)) throw error;
    past.push(await asGiven(own, signal, progress));
  }
  return own;
}

/**
 * Open what is wanted, at the position that was kept of it. Null if it is the game in play.
 * @param {Wanted} wanted
 * @param {Past | undefined} inPlay
 * @param {AbortSignal} signal
 * @param {Progress} progress
 * @returns {Promise<Sitting | null>}
 */
export async function sitDown(wanted, inPlay, signal, progress) {
  const asked = "origin" in wanted ? await Opened.from(wanted.origin, signal, true) : null;
  const [key] = asked ? await keysOf(asked.origin) : [""];
  const id = "id" in wanted ? wanted.id : await gameWith(key);
  if (inPlay && (inPlay.id === id || inPlay.keys.includes(key))) return null;
  let past = id ? await History.open(GAMES, id) : null;
  try {
    const opened = past ? await resumed(past, asked, signal, progress) : asked;
    if (!opened) throw new Error("this browser does not keep that game");
    const { origin, puzzle } = opened;
    const facts = { origin, name: puzzle.name, hints: 0, sawSolution: false };
    past ??= await History.create(GAMES, await asGiven(opened, signal, progress), facts);
    const keys = await keysOf(origin);
    signal.throwIfAborted();
    // A file's game is listed at once, since the file is kept with it.
    past.keep("file" in origin && !id ? { keys, listed: true } : { keys });
    past.learn({ origin, name: puzzle.name });
    ownGames.set(past);
    return { opened, past };
  } catch (error) {
    past?.close();
    throw error;
  }
}
