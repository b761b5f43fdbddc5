// The chat as the browser keeps it, since the server keeps none. Each line has a key of its own in localStorage, so that tabs
// never overwrite each other's lines. Files are in IndexedDB.

const KEPT_LINES = 300;

/** Tells this page's keys from those of another chat on the same origin. */
export const SCOPE = `lifecycle-webchat ${new URL('.', import.meta.url).pathname} `;
const LINES = `${SCOPE}line `;

let database;

async function inFiles(mode, action) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open(SCOPE);
    opening.onupgradeneeded = () => opening.result.createObjectStore('files');
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction('files', mode);
  const request = action(transaction.objectStore('files'));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Files that the browser had no room for. They last as long as the tab, so that the chat can go on. */
const unstored = new Map();

export const storeFile = (key, blob) => inFiles('readwrite', (files) => files.put(blob, key)).catch(() => unstored.set(key, blob));
export const loadFile = async (key) => unstored.get(key) ?? inFiles('readonly', (files) => files.get(key));

export function dropFiles(line) {
  line?.files?.filter((file) => file.key).forEach((file) => inFiles('readwrite', (files) => files.delete(file.key)));
}

export class History {
  #prefix;
  #lines = new Map();
  #lastOrder = 0;

  /** Opens the visitor's chat, and removes that of an earlier cookie. */
  constructor(visitor) {
    this.#prefix = `${LINES}${visitor} `;
    for (const key of Object.keys(localStorage).filter((one) => one.startsWith(LINES))) {
      if (!this.reread(key)) {
        dropFiles(JSON.parse(localStorage.getItem(key)));
        localStorage.removeItem(key);
      }
    }
  }

  /** Takes over what is stored under the key, perhaps by another tab. False if the key is not of this chat. */
  reread(key) {
    if (!key?.startsWith(this.#prefix)) {
      return false;
    }
    const line = JSON.parse(localStorage.getItem(key));
    if (line) {
      this.#lines.set(line.id, line);
      this.#lastOrder = Math.max(this.#lastOrder, line.order);
    } else {
      this.#lines.delete(key.slice(this.#prefix.length));
    }
    return true;
  }

  get(id) {
    return this.#lines.get(id);
  }

  all() {
    return [...this.#lines.values()].sort((a, b) => a.order - b.order);
  }

  nextOrder() {
    this.#lastOrder = Math.max(Date.now(), this.#lastOrder + 1);
    return this.#lastOrder;
  }

  /** Stores the line, in place of the oldest ones if need be. */
  put(line) {
    this.#lines.set(line.id, line);
    if (this.#lines.size > KEPT_LINES) {
      this.#dropOldest(line);
    }
    while (!this.#write(line) && this.#dropOldest(line));
  }

  #write(line) {
    try {
      localStorage.setItem(this.#prefix + line.id, JSON.stringify(line));
      return true;
    } catch {
      return false;
    }
  }

  #dropOldest(spared) {
    const lines = this.all();
    const keyboard = lines.findLast(changesKeys);
    const oldest = lines.find((line) => line !== spared && line !== keyboard && line.state !== 'waiting');
    if (oldest) {
      dropFiles(oldest);
      this.#lines.delete(oldest.id);
      localStorage.removeItem(this.#prefix + oldest.id);
    }
    return oldest !== undefined;
  }
}

export const changesKeys = (line) => ['keys', 'one_time_keys', 'remove_keys'].includes(line.input);
