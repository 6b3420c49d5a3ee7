// Questions to the server, which alone knows the rules.

/** The server has understood the question, and says why it has no answer. */
export class Refusal extends Error {
  /** @param {{error: string, closed?: boolean}} reply */
  constructor({ error, closed = false }) {
    super(error);
    /** Whether the puzzle has only to be opened again. */
    this.closed = closed;
  }
}

/** The server does not answer, or has stopped in the middle of an answer. */
export class Silence extends Error {}

/**
 * @param {string} path
 * @param {object} question JSON, or a file
 * @param {AbortSignal} [signal]
 */
export async function post(path, question, signal) {
  const body = question instanceof File ? question : JSON.stringify(question);
  const query = question instanceof File ? `?${new URLSearchParams({ name: question.name })}` : "";
  const sent = fetch(`api/${path}${query}`, { method: "POST", body, signal });
  const response = await sent.catch(() => null);
  signal?.throwIfAborted();
  if (!response || response.status === 503) {
    throw new Silence("the server does not answer; is it still running?");
  }
  if (response.status === 400) throw new Refusal(await response.json());
  if (response.status === 413) throw new Error("that is too large; raise --max-file-bytes");
  if (!response.ok) throw new Error("the server failed; the terminal has the details");
  return response;
}

/**
 * @param {Response} response
 * @returns {string[]}
 */
export const warningsOf = (response) =>
  JSON.parse(response.headers.get("Tilewright-Warnings") ?? "[]");

/**
 * @template {keyof Replies} Task
 * @typedef {Replies[Task] & {warnings: string[]}} Reply
 */

/** @param {Response} response */
export const replyOf = async (response) => ({
  warnings: warningsOf(response),
  ...(await response.json()),
});

/**
 * @template {keyof Replies} Task
 * @param {Task} task
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @returns {Promise<Reply<Task>>}
 */
export const ask = async (task, question = {}, signal = undefined) =>
  replyOf(await post(task, question, signal));

/**
 * The messages of slow work as they come. It ends without an error only if the work is finished.
 * Aborting the signal stops the work too.
 * @template {keyof Streams} Task
 * @param {Task} task
 * @param {object} question
 * @param {AbortSignal} signal
 * @param {typeof post} send
 * @returns {AsyncGenerator<Message<Task>>}
 */
export async function* listen(task, question, signal, send = post) {
  const { body } = await send(task, question, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const part = await reader?.read().catch(() => null);
    signal.throwIfAborted();
    if (!part || part.done) throw new Silence("the server stopped before it had finished");
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const message = JSON.parse(line);
      signal.throwIfAborted();
      if (message.error) throw new Refusal(message);
      if (message.done) return;
      yield message;
    }
  }
}

/** How long to wait, in milliseconds, before a silent server is asked again. */
export const RETRY_AFTER = 2000;
