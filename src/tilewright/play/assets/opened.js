// A puzzle that the server has open. Its origin is all that it takes to open it again:
// {entry, parameters}, {file, text}, {draft}, or the {script} that the server was started with.

import { ask, listen, post } from "./api.js";

const spelt = (origin) =>
  JSON.stringify(origin, (_, value) =>
    value instanceof ArrayBuffer ? new TextDecoder().decode(value) : value,
  );
export const same = (one, other) => one === other || spelt(one) === spelt(other);

async function described(origin, signal) {
  const { entry, parameters, file, text, draft, script } = origin;
  if (entry) return ask("entry", { name: entry, parameters }, signal);
  if (file) return ask("file", new File([text], file), signal);
  if (draft) return ask("drawn", draft, signal);
  const contents = await ask("contents", {}, signal);
  if (same(contents.origin, origin)) return contents.first;
  throw new Error(`${script} comes from a script; give that to \`tilewright play\` to go on`);
}

export class Opened {
  static async from(origin, signal) {
    return Object.assign(new Opened(), { origin, puzzle: await described(origin, signal) });
  }

  async post(task, question, signal) {
    try {
      return await post(`${this.puzzle.key}/${task}`, question, signal);
    } catch (error) {
      if (!error.closed) throw error;
      this.puzzle = await described(this.origin, signal);
      return post(`${this.puzzle.key}/${task}`, question, signal);
    }
  }

  async ask(task, question = {}, signal) {
    return (await this.post(task, question, signal)).json();
  }

  listen(task, question, signal) {
    return listen(this.post(task, question, signal), signal);
  }

  /** The one answer of slow work. `meanwhile` hears of progress and of partial tilings. */
  async answer(task, question, signal, meanwhile) {
    for await (const message of this.listen(task, question, signal)) {
      if (!("progress" in message || message.partial)) return message;
      meanwhile(message);
    }
    throw new Error("the server stopped before it answered");
  }
}
