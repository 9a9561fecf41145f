export function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined; // Storage is blocked or full. Answers are still sent from memory.
  }
}

// Answers that the server has not acknowledged. Each has its own key, so two tabs never overwrite each other.
export class Outbox {
  #answers = new Map();
  #prefix;
  #revision = 0;

  constructor(annotator) {
    this.#prefix = `pssa:${annotator}:`;
    withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      for (const answer of keys.map((key) => JSON.parse(storage.getItem(key)))) this.#answers.set(answer.item, answer);
    });
  }

  get answers() {
    return [...this.#answers.values()];
  }

  has(item) {
    return this.#answers.has(item);
  }

  put(item, labels, details) {
    this.#revision = Math.max(Date.now(), this.#revision + 1);
    const answer = { item, revision: this.#revision, ...details, ...(labels ? { labels } : { skip: true }) };
    this.#answers.set(item, answer);
    withStorage((storage) => storage.setItem(this.#prefix + item, JSON.stringify(answer)));
  }

  // A correction made while its original was on the way stays.
  acknowledge(sent) {
    for (const { item, revision } of sent) {
      if (this.#answers.get(item)?.revision === revision) this.#answers.delete(item);
      withStorage((storage) => {
        const key = this.#prefix + item;
        if (JSON.parse(storage.getItem(key))?.revision === revision) storage.removeItem(key);
      });
    }
  }
}
