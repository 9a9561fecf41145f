// The annotator's prefetched posts, and the round trips that save answers and fetch more.
import { Outbox } from "./outbox.js";

const PREFETCH = 20;
const MOST_A_REQUEST = 200;
const TIMEOUT = 15000;
const IN_USE_FOR = 45000; // after the last touch; then the leases are left to lapse
const PAUSES = { open: 10000, drawing: 500, others: 1500, finished: 30000, usual: 2500 };

export class WorkQueue {
  status = "loading"; // open, finished, revoked, or the reason to wait
  offline = false;
  rejected = false;
  #posts = []; // the first is on the screen
  #history = [];
  #counts = null; // the server's answered and left, plus what has happened here since
  #countedAt = 0;
  #touchedAt = Date.now();
  #changes = 0;
  #busy = false;
  #timer;

  constructor({ url, token, annotator }, onChange) {
    Object.assign(this, { url, token, onChange, outbox: new Outbox(annotator) });
  }

  get current() {
    return this.status === "revoked" ? undefined : this.#posts[0];
  }

  get counts() {
    return this.#counts;
  }

  get canUndo() {
    return this.#history.length > 0 && this.status !== "revoked";
  }

  // Null skips the post.
  answer(labels) {
    const post = this.#posts.shift();
    if (this.#counts) {
      this.#counts.answered += Boolean(labels) - Boolean(post.labels);
      if (!post.revisited) this.#counts.left = Math.max(0, this.#counts.left - 1);
    }
    this.#history.push({ ...post, labels, revisited: true });
    this.outbox.put(post.item, labels);
    this.#changes += 1;
    this.onChange();
    this.sync();
  }

  // The earlier answer stands until another is given.
  undo() {
    this.#posts.unshift(this.#history.pop());
    this.onChange();
  }

  touch() {
    const wasIdle = !this.#inUse;
    this.#touchedAt = Date.now();
    if (wasIdle) this.sync();
  }

  leave() {
    this.#post({ answers: this.outbox.answers.slice(0, MOST_A_REQUEST), release: true }, { keepalive: true }).catch(() => {});
  }

  async sync() {
    if (this.#busy || this.status === "revoked") return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const changes = this.#changes;
    const answers = this.outbox.answers.slice(0, MOST_A_REQUEST);
    const progress = this.#posts.length < 2 || Date.now() - this.#countedAt > 5000;
    try {
      const response = await this.#post({ answers, want: PREFETCH, progress }, { signal: AbortSignal.timeout?.(TIMEOUT) });
      if (response.status === 401) this.status = "revoked";
      else if (response.ok) this.#receive(await response.json(), answers, changes === this.#changes);
      this.offline = !response.ok;
    } catch {
      this.offline = true;
    }
    this.#busy = false;
    this.onChange();
    if (this.outbox.answers.length && !this.offline) this.sync();
    else this.#schedule();
  }

  #receive(reply, sent, upToDate) {
    this.outbox.acknowledge(sent);
    this.rejected ||= reply.rejected.length > 0;
    this.status = reply.reason ?? reply.state;
    if (upToDate && "left" in reply) {
      this.#counts = { answered: reply.answered, block: reply.block, left: reply.left };
      this.#countedAt = Date.now();
    }
    // The post on the screen must not turn into another under a finger, even if its lease has gone.
    const shown = this.#posts.filter((post, index) => post.revisited || (index === 0 && reply.items.length));
    const isNew = ({ item }) => !this.outbox.has(item) && !shown.some((post) => post.item === item);
    this.#posts = [...shown, ...reply.items.filter(isNew)];
  }

  get #inUse() {
    return Date.now() - this.#touchedAt < IN_USE_FOR;
  }

  #schedule() {
    const pause = (!this.offline && PAUSES[this.status]) || PAUSES.usual;
    this.#timer = setTimeout(() => {
      const wanted = !document.hidden && (this.#inUse || !this.current);
      if (wanted || this.outbox.answers.length) this.sync();
      else this.#schedule();
    }, pause);
  }

  #post(body, options) {
    const headers = { Authorization: `Token ${this.token}`, "Content-Type": "application/json" };
    return fetch(this.url, { method: "POST", headers, body: JSON.stringify(body), credentials: "omit", ...options });
  }
}
