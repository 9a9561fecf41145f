// The labelling screen: shows the queue, and turns keys and taps into answers.
import { changedSinceRead, markAsRead, renewInstructions } from "./instructions.js";
import { keepCopyOfPage, opensOffline } from "./offline.js";
import { dropUnreadPresses, keepFocusOff, markKnown, markShown, pressByKey } from "./presses.js";
import { WorkQueue } from "./work-queue.js";
import { renderStatus, showOnly } from "./work-status.js";

const byId = (id) => document.getElementById(id);
const guideline = byId("guideline");
const queue = new WorkQueue(byId("work").dataset, update);
let shown; // the item and kind of asking that is on the screen
let shownAt;
let explained;
let picked = null; // the labels ticked so far, while several are being chosen

async function update() {
  render();
  // A remembered reply may be older than the page.
  if (queue.trouble || !(await renewInstructions(queue.server.guidelineVersion))) return;
  picked = null;
  render();
  showChanges();
  keepCopyOfPage();
}

function open(dialog) {
  dialog.showModal();
  markShown();
}

function showChanges() {
  byId("changed").hidden = false;
  open(guideline);
  guideline.scrollTop = 0;
}

function render() {
  const post = queue.current;
  const asking = post && [post.item, post.again, post.revisited].join();
  if (asking !== shown) {
    shown = asking;
    renderPost(post);
  }
  if (queue.server.status === "finished") byId("introduction")?.close();
  renderStatus(queue, post);
  renderFeedback();
  renderButtons(post);
}

function renderPost(post) {
  shownAt = performance.now();
  markShown();
  picked = null;
  byId("flagging").close();
  byId("note").hidden = !post?.practice && !post?.again;
  showOnly(byId("note"), post?.practice ? "practice" : "again");
  if (post?.again && !post.revisited) open(guideline);
  byId("post").textContent = post?.text ?? "";
  const { title, date, before, after } = post?.context ?? {};
  byId("title").textContent = [date, title].filter(Boolean).join(" · ");
  byId("before").textContent = before ?? "";
  byId("after").textContent = after ?? "";
  byId("screen").scrollTop = 0;
  if (before) requestAnimationFrame(() => byId("post").scrollIntoView({ block: "nearest" }));
}

function renderButtons(post) {
  const several = byId("several");
  const { canAnswer, chosen } = queue;
  const pressed = picked ?? (several.hidden ? [chosen?.join()] : chosen) ?? [];
  for (const button of byId("choices").children) {
    button.disabled = !canAnswer || (picked !== null && !("combinable" in button.dataset));
    button.setAttribute("aria-pressed", pressed.includes(button.value));
  }
  byId("undo").disabled = !queue.canUndo;
  byId("skip").disabled = byId("flag").disabled = !post || Boolean(post.practice);
  // Switching the language takes the server, and would leave the page for the browser's error.
  for (const button of document.querySelectorAll("[name=language]")) button.disabled = Boolean(queue.trouble);
  several.disabled = !canAnswer;
  showOnly(several, picked ? "save" : "start");
}

function renderFeedback() {
  const { feedback } = queue;
  if (!feedback || feedback === explained) return;
  explained = feedback;
  showOnly(byId("mark"), feedback.right ? "right" : "wrong");
  showOnly(byId("outcome"), feedback.outcome);
  byId("expected").textContent = feedback.labels.join(" ＋ ");
  byId("explanation").textContent = feedback.explanation;
  open(byId("feedback"));
}

function answer(labels, details) {
  // Another tab may have answered this post a moment ago, and the answer must not go to the next one.
  const before = shown;
  render();
  if (!queue.canAnswer || shown !== before) return;
  queue.answer(labels, { seconds: Math.round(performance.now() - shownAt) / 1000, ...details });
}

function choose({ value }) {
  if (!picked) return answer(value.split(","));
  picked = picked.includes(value) ? picked.filter((label) => label !== value) : [...picked, value];
  render();
}

function toggleSeveral() {
  if (picked?.length) return answer(picked);
  picked = picked ? null : [];
  render();
}

// These buttons are replaced when the labels change.
byId("work").addEventListener("click", ({ target }) => {
  const choice = target.closest("#choices button");
  if (choice) choose(choice);
  else if (target.closest("#several")) toggleSeveral();
});
byId("undo").onclick = () => {
  queue.undo();
  markKnown();
};
byId("skip").onclick = () => answer(null);
byId("flag").onclick = ({ detail }) => {
  byId("comment").value = "";
  open(byId("flagging"));
  if (!detail) markKnown(); // Only a finger can hit a reason by accident.
};
for (const button of byId("flagging").querySelectorAll("[value]")) {
  button.onclick = () => answer(null, { flag: button.value, comment: byId("comment").value });
}
byId("understood").onclick = () => {
  queue.journal.refused = [];
  render();
};
byId("finish")?.addEventListener("click", () => queue.finish());
byId("copy")?.addEventListener("click", ({ target }) => {
  getSelection().selectAllChildren(byId("code"));
  if (document.execCommand("copy")) target.textContent = target.dataset.copied;
});
byId("guide").onclick = () => guideline.showModal();
guideline.onclose = () => {
  byId("changed").hidden = true;
  markAsRead();
};
byId("feedback").onclose = () => queue.dismissFeedback();

// A dialog's button may lie over a label's, which a double tap would reach.
addEventListener("submit", markShown);
keepFocusOff("#work button");
dropUnreadPresses("#choices button, #skip, #flag, #finish, #flagging [value], #feedback button");
pressByKey(() => document.querySelector("dialog[open]") ?? byId("work"));

for (const type of ["keydown", "pointerdown", "pointermove"]) addEventListener(type, () => queue.touch());
addEventListener("storage", () => queue.takeUpOtherTab());
addEventListener("online", () => {
  queue.sync();
  if (!opensOffline()) keepCopyOfPage();
});
addEventListener("offline", () => queue.sync());
addEventListener("pagehide", () => queue.leave());
addEventListener("beforeunload", (event) => {
  const wouldNotOpenAgain = queue.trouble && queue.trouble !== "revoked" && !opensOffline();
  if (queue.outbox.fragileAnswers.length || wouldNotOpenAgain) event.preventDefault();
});
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  render();
  queue.sync();
});

// The copy that opens offline may be from before the first answer.
const isNew = Boolean(byId("introduction")) && queue.journal.entries.length === 0;
if (changedSinceRead() && !isNew) showChanges();
else markAsRead();
if (isNew) byId("introduction").showModal();
render();
queue.sync();
keepCopyOfPage();
