// The browser's database of games and drawings.
//
// Each has two records: [kind, "summary", id], which is small and is read for lists, and
// [kind, "history", id], which has its `format`, its states and its facts.

import { complain, messageOf } from "./note.js";

const FORMAT = 2;
const STORE = "histories";

/** @typedef {"game" | "drawing"} Kind */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const answered = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("tilewright");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return answered(request);
}

/** A browser may refuse storage. The page then works on, and says so at each change. */
const database = await connect().catch(messageOf);

/** @param {IDBValidKey | IDBKeyRange} query */
export async function records(query) {
  if (typeof database === "string") return [];
  return answered(database.transaction(STORE).objectStore(STORE).getAll(query));
}

/**
 * Make some changes, all or none. They are handed over at once, so a reload does not lose them.
 * @param {(store: IDBObjectStore) => void} changes
 */
export async function write(changes) {
  try {
    if (typeof database === "string") throw new Error(database);
    const writing = database.transaction(STORE, "readwrite");
    changes(writing.objectStore(STORE));
    writing.commit();
    await new Promise((resolve, reject) => {
      writing.oncomplete = resolve;
      writing.onabort = () => reject(writing.error);
    });
  } catch (error) {
    // After whatever the change itself has to say.
    setTimeout(
      complain,
      0,
      `this browser does not keep your work, so save it: ${messageOf(error)}`,
    );
  }
}

/**
 * @param {IDBObjectStore} store
 * @param {Kind} kind
 * @param {Kept<unknown, unknown>} kept
 */
export function put(store, kind, { summary, ...history }) {
  store.put(summary, [kind, "summary", summary.id]);
  store.put({ format: FORMAT, ...history }, [kind, "history", summary.id]);
}

/**
 * @param {Kind} kind
 * @param {string} id
 * @returns {Promise<Kept<any, any> | null>}
 */
export async function read(kind, id) {
  const [[summary], [history]] = await Promise.all([
    records([kind, "summary", id]),
    records([kind, "history", id]),
  ]);
  if (!summary || !history) return null;
  if (history.format > FORMAT) throw new Error(`a later tilewright kept this ${kind}; upgrade`);
  return { summary, states: history.states, at: history.at, facts: history.facts };
}

/**
 * The one that was used last comes first.
 * @param {Kind} kind
 * @returns {Promise<Summary[]>}
 */
export async function summaries(kind) {
  const found = await records(IDBKeyRange.bound([kind, "summary"], [kind, "summary", []]));
  return found.sort((one, other) => other.used - one.used);
}

/**
 * @param {Kind} kind
 * @param {string} id
 */
export const forget = (kind, id) =>
  write((store) => {
    store.delete([kind, "summary", id]);
    store.delete([kind, "history", id]);
  });
