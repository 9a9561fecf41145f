// The annotator's prefetched posts, and the round trips that save answers and fetch more.
import { Journal } from "./journal.js";
import { Outbox } from "./outbox.js";
import { WorkApi } from "./work-api.js";

const PREFETCH = 20;
const REFILL_AT = 12; // Leasing several at a time costs the server much less than one for each answer.
const MOST_A_REQUEST = 200;
const RECOUNT_AFTER = 5000;
const IN_USE_FOR = 45000; // after the last touch; then the leases are left to lapse
const PAUSES = { open: 10000, drawing: 500, others: 1500, finished: 30000, quota: 30000, suspended: 30000, usual: 2500 };

export class WorkQueue {
  trouble = null; // of the last round trip: offline, unreachable, failing or revoked
  feedback = null; // on the practice answer just given, until it is dismissed
  // What the server last said. A reply reflects the journal's entries up to the revision `since`.
  #server = { status: "loading", posts: [], since: 0, counts: null };
  #revisited = []; // the posts that Undo has gone back to; the first is on the screen
  #stored = new Map(); // by item: the server's answer, which another device may have changed
  #awaited = null; // the practice post and answer whose feedback has not come yet
  #finishing = false;
  #countedAt = 0;
  #touchedAt = Date.now();
  #busy = false;
  #isDue = false;
  #timer;

  constructor({ url, token, annotator }, onChange) {
    this.api = new WorkApi(url, token);
    this.outbox = new Outbox(annotator);
    this.journal = new Journal(annotator);
    this.onChange = onChange;
  }

  // The status is open, finished, or the reason to wait or to be finished.
  get server() {
    return this.#server;
  }

  get current() {
    if (this.trouble === "revoked") return undefined;
    return this.#awaited?.post ?? this.feedback?.post ?? this.#revisited[0] ?? this.#unanswered[0];
  }

  get canAnswer() {
    return Boolean(this.current) && !this.#awaited && !this.feedback;
  }

  get canUndo() {
    return Boolean(this.#previous) && this.trouble !== "revoked" && !this.#server.link?.code;
  }

  // The answer that stands for the post on the screen: its labels, or null.
  get chosen() {
    return this.#revisited.length ? this.#labelsOf(this.#revisited[0].item) : null;
  }

  get counts() {
    const { counts } = this.#server;
    if (!counts) return null;
    const later = this.journal.entries.filter(({ revision }) => revision > counts.since);
    const answered = later.reduce((sum, { gain }) => sum + gain, counts.answered);
    // A skip brings a paid link no nearer to its end.
    const { link } = this.#server;
    const left = link ? link.quota - answered : counts.left - later.filter(({ isFirst }) => isFirst).length;
    return { answered, block: counts.block, left: Math.max(0, left) };
  }

  // Null skips the post.
  answer(labels, details) {
    const post = this.current;
    const { item } = post;
    const isCorrection = this.#revisited.length > 0;
    const isCounted = !post.practice && !post.again;
    const gain = isCounted ? Boolean(labels) - Boolean(this.chosen) : 0;
    const revision = 1 + Math.max(this.api.now, this.#latestRevision, this.#stored.get(item)?.revision ?? 0);
    const answer = { item, revision, ...details, ...(labels ? { labels } : { skip: true }) };
    this.outbox.put(answer);
    this.journal.add({ post, labels, revision, gain, isFirst: isCounted && !isCorrection, isCorrection });
    if (this.journal.refused.includes(item)) this.journal.refused = this.journal.refused.filter((each) => each !== item);
    if (post.practice) this.#awaited = { post, answer };
    this.#revisited.shift();
    this.onChange();
    this.sync();
  }

  // The earlier answer stands until another is given.
  undo() {
    this.#revisited.unshift({ ...this.#previous, revisited: true });
    this.onChange();
    this.sync();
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

  // Another tab has answered, or has heard from the server. If it is closed now, this one must send for it.
  takeUpOtherTab() {
    const { snapshot } = this.journal;
    if (snapshot?.since > this.#server.since) this.#server = snapshot;
    this.onChange();
    if (!this.#busy && this.outbox.answers.length) this.#schedule(PAUSES.others);
  }

  leave() {
    this.api.callWhileClosing({ answers: this.outbox.answers.slice(0, MOST_A_REQUEST), release: true });
  }

  async sync() {
    if (this.trouble === "revoked") return;
    this.#isDue = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const since = this.#latestRevision;
    const request = this.#request();
    const { reply, trouble = null } = await this.api.call(request);
    this.trouble = trouble;
    if (reply) this.#receive(reply, request, since);
    else if (trouble === "revoked") this.journal.forgetPosts();
    else this.#goOnFromSnapshot();
    this.#busy = false;
    this.onChange();
    if (!trouble && (this.#isDue || this.outbox.answers.length)) this.sync();
    else this.#schedule((!trouble && PAUSES[this.#server.status]) || PAUSES.usual);
  }

  #request() {
    const answers = this.outbox.answers.slice(0, MOST_A_REQUEST);
    // Another tab may have sent it, and taken the feedback.
    if (this.#awaited && !this.outbox.get(this.#awaited.post.item)) answers.push(this.#awaited.answer);
    const inHand = this.#unanswered.length;
    // A quick reader's round trips stay small: only a pause or an Undo asks what the server has stored.
    const inView = [...this.#revisited, ...(answers.length ? [] : this.#unanswered.slice(0, 1))];
    return {
      answers,
      want: inHand > REFILL_AT ? Math.min(PREFETCH, inHand) : PREFETCH,
      progress: inHand < 2 || Date.now() - this.#countedAt > RECOUNT_AFTER,
      finish: this.#finishing,
      recall: inView.map(({ item }) => item),
    };
  }

  #receive(reply, request, since) {
    // The refusals come first, so that no tab says in between that all is saved.
    const refused = reply.rejected.map(({ item }) => item);
    if (refused.length) this.journal.refused = [...new Set([...this.journal.refused, ...refused])];
    this.outbox.acknowledge(request.answers);
    if (request.finish) this.#finishing = false;
    for (const item of request.recall) this.#stored.delete(item);
    for (const answer of reply.stored ?? []) this.#stored.set(answer.item, { ...answer, since });
    this.#receiveFeedback(reply, request);
    if (reply.link?.code) this.#revisited = [];
    this.#server = {
      status: reply.reason ?? reply.state,
      posts: this.#postsAfter(reply),
      since,
      counts: "left" in reply ? this.#countsOf(reply, since) : this.#server.counts,
      link: reply.link,
      suspension: reply.suspension,
      warning: reply.warning,
      guidelineVersion: reply.guideline_version,
      leastPause: 1000 * (reply.pause ?? 0),
      clockOffset: this.api.clockOffset,
    };
    this.journal.snapshot = this.#server;
  }

  #receiveFeedback(reply, request) {
    if (!request.answers.some(({ item }) => item === this.#awaited?.post.item)) return;
    const { post } = this.#awaited;
    const feedback = reply.feedback?.find(({ item }) => item === post.item);
    this.feedback = feedback && { ...feedback, post, outcome: reply.practice };
    this.#awaited = null;
  }

  // The post on the screen must not turn into another under a finger, even if its lease has gone.
  // It goes once it is answered elsewhere, and a practice item goes with the guideline that it explains.
  #postsAfter(reply) {
    const [first] = this.#unanswered;
    const isAnswered = reply.stored?.some(({ item }) => item === first?.item);
    const isOutdated = first?.practice && reply.guideline_version !== this.#server.guidelineVersion;
    if (!first || !reply.items.length || isAnswered || isOutdated) return reply.items;
    return [first, ...reply.items.filter(({ item }) => item !== first.item)];
  }

  #countsOf(reply, since) {
    this.#countedAt = Date.now();
    return { answered: reply.link?.done ?? reply.answered, block: reply.block, left: reply.left, since };
  }

  #goOnFromSnapshot() {
    const { snapshot } = this.journal;
    if (this.#server.status !== "loading" || !snapshot) return;
    this.#server = snapshot;
    this.api.clockOffset = snapshot.clockOffset;
  }

  // The server's posts, without those that any tab has answered since.
  get #unanswered() {
    const { posts, since } = this.#server;
    const later = this.journal.entries.filter(({ revision }) => revision > since);
    const answered = new Set(later.map(({ post }) => post.item));
    return posts.filter(({ item }) => !answered.has(item) && !this.outbox.get(item));
  }

  // The post that was first answered before the one on the screen.
  get #previous() {
    const posts = this.journal.entries.filter((each) => !each.post.practice && !each.isCorrection).map(({ post }) => post);
    return posts.findLast(({ item }) => !this.#revisited.some((each) => each.item === item));
  }

  #labelsOf(item) {
    const entry = this.journal.entries.findLast(({ post }) => post.item === item);
    const stored = this.#stored.get(item);
    return (stored && !(entry?.revision > stored.since) ? stored : entry)?.labels ?? null;
  }

  get #latestRevision() {
    return Math.max(this.journal.latestRevision, this.outbox.answers.at(-1)?.revision ?? 0, this.#server.since);
  }

  get #inUse() {
    return Date.now() - this.#touchedAt < IN_USE_FOR;
  }

  #schedule(pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const wanted = !document.hidden && (this.#inUse || !this.current);
      if (wanted || this.outbox.answers.length) this.sync();
      else this.#schedule(pause);
    }, Math.max(pause, this.#server.leastPause ?? 0));
  }
}
