// The labelling screen: shows the queue, and turns keys and taps into answers.
import { changedSinceRead, markAsRead, renewInstructions } from "./instructions.js";
import { pressByKey } from "./keys.js";
import { WorkQueue } from "./work-queue.js";

const byId = (id) => document.getElementById(id);
const guideline = byId("guideline");
const queue = new WorkQueue(byId("work").dataset, update);
let shown;
let shownAt;
let explained;
let picked = null; // the labels ticked so far, while several are being chosen

function showOnly(parent, name) {
  for (const child of parent.querySelectorAll(":scope > [data-when]")) child.hidden = child.dataset.when !== name;
}

async function update() {
  render();
  if (!(await renewInstructions(queue.guidelineVersion))) return;
  picked = null;
  render();
  showChanges();
}

// Buttons may have moved, so the dialog also takes a tap that was meant for an old one.
function showChanges() {
  byId("changed").hidden = false;
  guideline.showModal();
  guideline.scrollTop = 0;
}

function render() {
  const post = queue.current;
  const unsent = queue.outbox.answers.length;
  if (post !== shown) {
    shown = post;
    shownAt = performance.now();
    byId("flagging").close();
    byId("note").hidden = !post?.practice && !post?.again;
    showOnly(byId("note"), post?.practice ? "practice" : "again");
    if (post?.again && !post.revisited) guideline.showModal();
    picked = null;
    byId("post").textContent = post?.text ?? "";
    const { title, date, before, after } = post?.context ?? {};
    byId("title").textContent = [date, title].filter(Boolean).join(" · ");
    byId("before").textContent = before ?? "";
    byId("after").textContent = after ?? "";
    byId("screen").scrollTop = 0;
    if (before) requestAnimationFrame(() => byId("post").scrollIntoView({ block: "nearest" }));
  }
  showOnly(byId("screen"), post ? "post" : emptyScreen(unsent));
  showOnly(byId("saving"), unsent ? (queue.offline ? "offline" : "sending") : queue.rejected ? "rejected" : "saved");
  byId("unsent").textContent = unsent;

  renderEnding(post, unsent);
  renderFeedback();

  const several = byId("several");
  const chosen = picked ?? (several.hidden ? [post?.labels?.join()] : post?.labels) ?? [];
  for (const button of byId("choices").children) {
    button.disabled = !queue.canAnswer || (picked !== null && !("combinable" in button.dataset));
    button.setAttribute("aria-pressed", chosen.includes(button.value));
  }
  byId("undo").disabled = !queue.canUndo;
  byId("skip").disabled = byId("flag").disabled = !post || Boolean(post.practice);
  several.disabled = !queue.canAnswer;
  showOnly(several, picked ? "save" : "start");
  if (queue.counts) {
    const { answered, block, left } = queue.counts;
    byId("answered").textContent = answered;
    byId("block").textContent = block || "–";
    byId("left").textContent = left;
    document.querySelector("progress").value = answered / (answered + left || 1);
  }
}

function renderEnding(post, unsent) {
  showOnly(byId("why"), queue.suspension);
  if (!byId("ending")) return;
  byId("ending").hidden = Boolean(post) || unsent > 0 || !queue.link || ["loading", "open", "revoked"].includes(queue.status);
  showOnly(byId("ending"), queue.link?.code ? "code" : "waiting");
  if (byId("code").textContent !== queue.link?.code) byId("code").textContent = queue.link?.code ?? "";
}

function renderFeedback() {
  const { feedback } = queue;
  if (!feedback || feedback === explained) return;
  explained = feedback;
  showOnly(byId("mark"), feedback.right ? "right" : "wrong");
  showOnly(byId("outcome"), feedback.outcome);
  byId("expected").textContent = feedback.labels.join(" ＋ ");
  byId("explanation").textContent = feedback.explanation;
  byId("feedback").showModal();
}

function answer(labels, details) {
  if (!queue.canAnswer) return;
  queue.answer(labels, { seconds: Math.round(performance.now() - shownAt) / 1000, ...details });
}

// "Finished" is never shown while an answer is unsent.
function emptyScreen(unsent) {
  if (queue.status === "revoked") return "revoked";
  if (queue.offline && (unsent || queue.status !== "finished")) return "offline";
  return unsent || queue.status === "open" ? "loading" : queue.status;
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
byId("undo").onclick = () => queue.undo();
byId("skip").onclick = () => answer(null);
byId("flag").onclick = () => {
  byId("comment").value = "";
  byId("flagging").showModal();
};
for (const button of byId("flagging").querySelectorAll("[value]")) {
  button.onclick = () => answer(null, { flag: button.value, comment: byId("comment").value });
}
byId("feedback").onclose = () => queue.dismissFeedback();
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
if (changedSinceRead() && !byId("introduction")) showChanges();
else markAsRead();

// A clicked button must not keep the focus, or Space and Enter would label the next post unseen.
byId("work").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

pressByKey(() => document.querySelector("dialog[open]") ?? byId("work"));
for (const type of ["keydown", "pointerdown", "pointermove"]) addEventListener(type, () => queue.touch());
addEventListener("online", () => queue.sync());
addEventListener("pagehide", () => queue.leave());
document.addEventListener("visibilitychange", () => document.hidden || queue.sync());

byId("introduction")?.showModal();
render();
queue.sync();
