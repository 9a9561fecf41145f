// What all tabs know of the work: the latest answers with their posts, and the server's last reply.
import { erase, keysWith, load, store } from "./device.js";

const PREFIX = "pssa-journal:";
const MOST_ENTRIES = 60;
const KEPT_FOR = 24 * 3600 * 1000; // Posts must not linger on a device.

export class Journal {
  #prefix;

  constructor(annotator) {
    this.#prefix = `${PREFIX}${annotator}:`;
    for (const key of keysWith(PREFIX)) {
      if (!(Date.now() - load(key)?.at < KEPT_FOR)) erase(key);
    }
  }

  // Each has its post, labels and revision, and its effect on the counts. A correction is an entry too.
  get entries() {
    return this.#read("entries") ?? [];
  }

  get latestRevision() {
    return this.entries.at(-1)?.revision ?? 0;
  }

  add(entry) {
    this.#write("entries", [...this.entries, entry].slice(-MOST_ENTRIES));
  }

  get snapshot() {
    return this.#read("snapshot");
  }

  set snapshot(snapshot) {
    this.#write("snapshot", snapshot);
  }

  // The items whose answers the server did not accept.
  get refused() {
    return this.#read("refused") ?? [];
  }

  set refused(items) {
    this.#write("refused", items);
  }

  forgetPosts() {
    for (const name of ["entries", "snapshot"]) erase(this.#prefix + name);
  }

  #read(name) {
    return load(this.#prefix + name)?.value;
  }

  #write(name, value) {
    store(this.#prefix + name, { at: Date.now(), value });
  }
}
