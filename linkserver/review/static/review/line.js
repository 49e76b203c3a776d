// Requests to the server, one at a time and in order. Each is repeated until the server has answered it.

const RETRY_MS = 2000;
const GIVE_UP_MS = 30000;

export class Line {
  #last = Promise.resolve();
  trouble = null;

  constructor(csrf, showTrouble) {
    Object.assign(this, { csrf, showTrouble });
  }

  // `fields` is a function, called when the request's turn comes. The answer is null if the server refused it.
  send(address, fields) {
    return (this.#last = this.#last.then(() => this.#untilAnswered(address, fields && this.body(fields()))));
  }

  body(fields) {
    return new URLSearchParams({ ...fields, csrfmiddlewaretoken: this.csrf });
  }

  async #untilAnswered(address, body) {
    for (;;) {
      const { trouble = null, answer = null } = await ask(address, body);
      this.showTrouble((this.trouble = trouble));
      if (!trouble) return answer;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

export async function ask(address, body) {
  try {
    const response = await fetch(address, {
      method: body ? "POST" : "GET",
      body,
      headers: { Accept: "application/json" },
      redirect: "manual",
      cache: "no-store", // or the browser's Back button would show this JSON for the page of the same address
      signal: AbortSignal.timeout(GIVE_UP_MS),
    });
    if (response.ok) return { answer: await response.json() };
    if (response.type === "opaqueredirect" || response.status === 403) return { trouble: "signed-out" };
    return response.status >= 500 || response.status === 429 ? { trouble: "unreachable" } : {};
  } catch {
    return { trouble: "unreachable" };
  }
}
