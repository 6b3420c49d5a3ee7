// Questions to the server, which alone knows the rules.

export async function post(path, question, signal) {
  const body = question instanceof File ? question : JSON.stringify(question);
  const query = question instanceof File ? `?${new URLSearchParams({ name: question.name })}` : "";
  const response = await fetch(`api/${path}${query}`, { method: "POST", body, signal }).catch(
    (error) => {
      throw signal?.aborted ? error : new Error("the server does not answer; is it still running?");
    },
  );
  if (response.status === 400) {
    const { error, closed } = await response.json();
    throw Object.assign(new Error(error), { closed });
  }
  if (response.status === 413) throw new Error("that is too large; raise --max-file-bytes");
  if (!response.ok) throw new Error("the server failed; the terminal has the details");
  return response;
}

export const ask = async (path, question = {}, signal) =>
  (await post(path, question, signal)).json();

/** The messages of slow work as they come. Aborting the signal stops the work too. */
export async function* listen(posted, signal) {
  const response = await posted;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (message.error) throw new Error(message.error);
      yield message;
    }
  }
}
