// The annotator's prefetched posts, and the round trips that save answers and fetch more.
import { Outbox } from "./outbox.js";

const PREFETCH = 20;
const REFILL_AT = 12; // Leasing several at a time costs the server much less than one for each answer.
const MOST_A_REQUEST = 200;
const TIMEOUT = 15000;
const IN_USE_FOR = 45000; // after the last touch; then the leases are left to lapse
const PAUSES = { open: 10000, drawing: 500, others: 1500, finished: 30000, quota: 30000, suspended: 30000, usual: 2500 };

export class WorkQueue {
  status = "loading"; // open, finished, revoked, or the reason to wait or to be finished
  offline = false;
  rejected = false;
  link = null; // a paid one's done, quota and code
  suspension;
  guidelineVersion; // the server's
  feedback = null; // on the practice answer just given, until it is dismissed
  #awaited = null; // the practice post whose feedback has not come yet
  #finishing = false;
  #posts = []; // the first is on the screen
  #history = [];
  #counts = null; // the server's answered and left, plus what has happened here since
  #countedAt = 0;
  #touchedAt = Date.now();
  #changes = 0;
  #busy = false;
  #leastPause = 0;
  #timer;

  constructor({ url, token, annotator }, onChange) {
    Object.assign(this, { url, token, onChange, outbox: new Outbox(annotator) });
  }

  get current() {
    if (this.status === "revoked") return undefined;
    return this.#awaited ?? this.feedback?.post ?? this.#posts[0];
  }

  get canAnswer() {
    return Boolean(this.current) && !this.#awaited && !this.feedback;
  }

  get counts() {
    return this.#counts;
  }

  get canUndo() {
    return this.#history.length > 0 && this.status !== "revoked" && !this.link?.code;
  }

  // Null skips the post.
  answer(labels, details) {
    const post = this.#posts.shift();
    if (post.practice) this.#awaited = post;
    else this.#history.push({ ...post, labels, revisited: true });
    if (this.#counts && !post.practice && !post.again) {
      this.#counts.answered += Boolean(labels) - Boolean(post.labels);
      if (!post.revisited) this.#counts.left = Math.max(0, this.#counts.left - 1);
    }
    this.outbox.put(post.item, labels, details);
    this.#changes += 1;
    this.onChange();
    this.sync();
  }

  // The earlier answer stands until another is given.
  undo() {
    this.#posts.unshift(this.#history.pop());
    this.onChange();
  }

  dismissFeedback() {
    this.feedback = null;
    this.onChange();
  }

  // Asks for the code for what has been done so far.
  finish() {
    this.#finishing = true;
    this.sync();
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
    const want = this.#posts.length > REFILL_AT ? Math.min(PREFETCH, this.#posts.length) : PREFETCH;
    const finish = this.#finishing;
    this.#finishing = false;
    try {
      const response = await this.#post({ answers, want, progress, finish }, { signal: AbortSignal.timeout?.(TIMEOUT) });
      if (response.status === 401) this.status = "revoked";
      else if (response.ok) this.#receive(await response.json(), answers, changes === this.#changes);
      this.offline = !response.ok;
    } catch {
      this.offline = true;
    }
    this.#busy = false;
    this.onChange();
    if ((this.outbox.answers.length || this.#finishing) && !this.offline) this.sync();
    else this.#schedule();
  }

  #receive(reply, sent, upToDate) {
    this.outbox.acknowledge(sent);
    this.rejected ||= reply.rejected.length > 0;
    this.status = reply.reason ?? reply.state;
    this.#leastPause = 1000 * (reply.pause ?? 0);
    const sameGuideline = reply.guideline_version === this.guidelineVersion;
    Object.assign(this, { link: reply.link, suspension: reply.suspension, guidelineVersion: reply.guideline_version });
    if (sent.some(({ item }) => item === this.#awaited?.item)) {
      const feedback = reply.feedback?.find(({ item }) => item === this.#awaited.item);
      this.feedback = feedback && { ...feedback, post: this.#awaited, outcome: reply.practice };
      this.#awaited = null;
    }
    if (upToDate && "left" in reply) {
      const { done, quota } = reply.link ?? { done: reply.answered, quota: reply.answered + reply.left };
      this.#counts = { answered: done, block: reply.block, left: Math.max(0, quota - done) };
      this.#countedAt = Date.now();
    }
    // The post on the screen must not turn into another under a finger, even if its lease has gone.
    // A practice item goes with the guideline that it explains.
    const stays = (post) => reply.items.length && (sameGuideline || !post.practice);
    const shown = this.#posts.filter((post, index) => (post.revisited && !reply.link?.code) || (index === 0 && stays(post)));
    const isNew = ({ item }) => !this.outbox.has(item) && !shown.some((post) => post.item === item);
    this.#posts = [...shown, ...reply.items.filter(isNew)];
  }

  get #inUse() {
    return Date.now() - this.#touchedAt < IN_USE_FOR;
  }

  #schedule() {
    const pause = Math.max(this.#leastPause, (!this.offline && PAUSES[this.status]) || PAUSES.usual);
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
