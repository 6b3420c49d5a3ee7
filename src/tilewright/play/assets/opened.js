// A puzzle that the server has open. If the server forgets it, it is opened again from its origin.

import { ask, listen, post, Refusal, replyOf } from "./api.js";

/**
 * @param {PuzzleOrigin} origin
 * @param {AbortSignal | undefined} signal
 * @param {boolean} fresh
 * @returns {Promise<Puzzle & {warnings: string[]}>}
 */
async function described(origin, signal, fresh = false) {
  if ("entry" in origin) {
    return ask("entry", { name: origin.entry, parameters: origin.parameters, fresh }, signal);
  }
  if ("file" in origin) return ask("file", new File([origin.text], origin.file), signal);
  if ("draft" in origin) return ask("drawn", origin.draft, signal);
  const { first, origin: given, warnings } = await ask("contents", {}, signal);
  if (first && given && "digest" in given && given.digest === origin.digest) {
    return { ...first, warnings };
  }
  throw new Error(`${origin.script} comes from a script; give it to \`tilewright play\` to go on`);
}

export class Opened {
  /**
   * @param {PuzzleOrigin} origin
   * @param {Puzzle & {warnings: string[]}} puzzle
   */
  constructor(origin, puzzle) {
    this.origin = origin;
    this.puzzle = puzzle;
  }

  /**
   * @param {PuzzleOrigin} origin
   * @param {AbortSignal} signal
   * @param {boolean} fresh whether it is newly chosen, and not a game that was kept
   */
  static async from(origin, signal, fresh = false) {
    const puzzle = await described(origin, signal, fresh);
    if (!puzzle.origin || !("entry" in origin)) return new Opened(origin, puzzle);
    // What was drawn by chance has just been given to the server, which cannot know that it was.
    const drawn = [...(origin.drawn ?? []), ...(puzzle.origin.drawn ?? [])];
    return new Opened({ ...puzzle.origin, drawn }, puzzle);
  }

  /** @type {typeof post} */
  post = async (task, question, signal) => {
    try {
      return await post(`${this.puzzle.key}/${task}`, question, signal);
    } catch (error) {
      if (!(error instanceof Refusal && error.closed)) throw error;
      this.puzzle = await described(this.origin, signal);
      return post(`${this.puzzle.key}/${task}`, question, signal);
    }
  };

  /** @type {typeof ask} */
  ask = async (task, question = {}, signal = undefined) =>
    replyOf(await this.post(task, question, signal));

  /**
   * The one answer of slow work.
   * @template {"start" | "steps"} Task
   * @param {Task} task
   * @param {object} question
   * @param {AbortSignal} signal
   * @param {(message: Meanwhile) => void} meanwhile
   */
  async answer(task, question, signal, meanwhile) {
    for await (const message of listen(task, question, signal, this.post)) {
      if ("position" in message || "steps" in message) {
        return /** @type {Streams[Task]} */ (message);
      }
      meanwhile(message);
    }
    throw new Error("the server gave no answer");
  }
}
