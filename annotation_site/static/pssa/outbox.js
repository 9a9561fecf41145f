// The answers that the server has not acknowledged. All tabs share them, and whichever can sends them.
import { erase, isOnlyInMemory, keysWith, load, store } from "./device.js";

export class Outbox {
  #prefix;

  // Each answer has a key of its own, so two tabs never overwrite each other's.
  constructor(annotator) {
    this.#prefix = `pssa:${annotator}:`;
    for (const answer of history.state?.[this.#prefix] ?? []) {
      if (!(this.get(answer.item)?.revision > answer.revision)) this.put(answer);
    }
  }

  get answers() {
    const answers = keysWith(this.#prefix).map(load).filter(Boolean);
    return answers.sort((one, other) => one.revision - other.revision);
  }

  // These would be lost with the tab.
  get fragileAnswers() {
    return keysWith(this.#prefix).filter(isOnlyInMemory).map(load);
  }

  get(item) {
    return load(this.#prefix + item);
  }

  put(answer) {
    store(this.#prefix + answer.item, answer);
    this.#keepOverReloads();
  }

  // A correction made while its original was on the way stays.
  acknowledge(sent) {
    for (const { item, revision } of sent) {
      if (this.get(item)?.revision === revision) erase(this.#prefix + item);
    }
    this.#keepOverReloads();
  }

  // A tab's history outlasts a reload, even where storage is blocked.
  #keepOverReloads() {
    const answers = this.fragileAnswers;
    try {
      if (answers.length || history.state) history.replaceState(answers.length ? { [this.#prefix]: answers } : null, "");
    } catch {
      // Safari limits how often this is done. The next answer or reply does it again.
    }
  }
}
