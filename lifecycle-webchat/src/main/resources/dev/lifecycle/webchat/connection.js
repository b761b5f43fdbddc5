// The page's side of the protocol. Every request has a deadline, since a connection can die without a word.

const VISIBLE_WAIT_SECONDS = 4;
const HIDDEN_WAIT_SECONDS = 25;
const ANSWER_MILLIS = 3000;
const FILE_MILLIS = 600_000;

class Refusal extends Error {
  constructor(status) {
    super(`The server answered ${status}`);
    this.status = status;
  }
}

async function post(name, body, millis, read = (response) => response.json()) {
  const response = await fetch(new URL(name, import.meta.url), {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(millis),
  });
  if (!response.ok) {
    throw new Refusal(response.status);
  }
  return read(response);
}

export class Connection {
  #chat;
  #setup;
  #stale = true;
  #online = false;
  #sending = false;
  #failures = 0;
  #wake = () => {};

  /** The chat has wantedLanguage, setUp, store, hear, setOnline, nextInput and settle. */
  constructor(chat) {
    this.#chat = chat;
  }

  async run() {
    let cursor = 0;
    let stored = [];
    for (;;) {
      try {
        if (this.#stale) {
          await this.greet();
        }
        const patient = document.hidden ? HIDDEN_WAIT_SECONDS : VISIBLE_WAIT_SECONDS;
        const wait = this.#online ? patient : 0;
        const news = await this.#call('poll', { cursor, stored, wait }, wait * 1000 + this.#patience());
        stored = [];
        for (const change of news.changes) {
          await this.#chat.store(change, (index) => this.#call('file', { change: change.id, index }, FILE_MILLIS, (file) => file.blob()));
          stored.push(change.id);
        }
        cursor = news.cursor;
        this.#failures = 0;
        this.#stale ||= news.menuVersion !== this.#setup.menuVersion;
        this.#chat.hear(news);
        this.#setOnline(true);
        this.flush();
        if (news.pause && stored.length === 0) {
          await this.#pause(news.pause);
        }
      } catch (failure) {
        this.#stale ||= failure.status === 401;
        this.#failures++;
        this.#setOnline(false);
        // At random, so that the pages of a restarted server do not all come at once.
        await this.#pause(Math.min(this.#failures, 5) * 500 * (1 + Math.random()));
      }
    }
  }

  /** Asks for the cookie, the texts and the menu. If that fails, it is asked again before the next poll. */
  async greet() {
    this.#stale = true;
    this.#setup = await post('hello', { language: this.#chat.wantedLanguage() }, this.#patience());
    this.#stale = false;
    this.#chat.setUp(this.#setup);
  }

  /** Sends the waiting inputs in their order, each until the server has it. It drops a repeat by the id. */
  async flush() {
    if (this.#sending) {
      return;
    }
    this.#sending = true;
    let failures = 0;
    for (let line; this.#online && (line = this.#chat.nextInput());) {
      try {
        await this.#call('send', { ...line.sends, id: line.id }, ANSWER_MILLIS * Math.min(failures + 1, 10));
        this.#chat.settle(line, 'sent');
        this.#wake();
      } catch (failure) {
        if (failure.status === 400 || failure.status === 413) {
          this.#chat.settle(line, 'refused');
        } else {
          failures++;
          await new Promise((resolve) => setTimeout(resolve, 1000));
        }
      }
    }
    this.#sending = false;
  }

  /** Longer after each failure, so that a slow line gets through too. */
  #patience() {
    return ANSWER_MILLIS * Math.min(this.#failures + 1, 5);
  }

  #call(name, body, millis, read) {
    return post(name, { ...body, visitor: this.#setup.visitor, language: this.#setup.language }, millis, read);
  }

  #setOnline(online) {
    this.#online = online;
    this.#chat.setOnline(online);
  }

  #pause(millis) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, millis);
    });
  }
}
