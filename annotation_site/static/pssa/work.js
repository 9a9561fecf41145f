// The labelling screen: shows the queue, and turns keys and taps into answers.
import { WorkQueue } from "./work-queue.js";

const byId = (id) => document.getElementById(id);
const choices = [...byId("choices").children];
const several = byId("several");
const guideline = document.querySelector("dialog");
const queue = new WorkQueue(byId("work").dataset, render);
let shown;
let picked = null; // the labels ticked so far, while several are being chosen

function showOnly(parent, name) {
  for (const child of parent.querySelectorAll(":scope > [data-when]")) child.hidden = child.dataset.when !== name;
}

function render() {
  const post = queue.current;
  const unsent = queue.outbox.answers.length;
  if (post !== shown) {
    shown = post;
    picked = null;
    byId("post").textContent = post?.text ?? "";
    byId("screen").scrollTop = 0;
  }
  showOnly(byId("screen"), post ? "post" : emptyScreen(unsent));
  showOnly(byId("saving"), unsent ? (queue.offline ? "offline" : "sending") : queue.rejected ? "rejected" : "saved");
  byId("unsent").textContent = unsent;

  const chosen = picked ?? (several ? post?.labels : [post?.labels?.join()]) ?? [];
  for (const button of choices) {
    button.disabled = !post || (picked !== null && !("combinable" in button.dataset));
    button.setAttribute("aria-pressed", chosen.includes(button.value));
  }
  byId("undo").disabled = !queue.canUndo;
  byId("skip").disabled = !post;
  if (several) {
    several.disabled = !post;
    showOnly(several, picked ? "save" : "start");
  }
  if (queue.counts) {
    const { answered, block, left } = queue.counts;
    byId("answered").textContent = answered;
    byId("block").textContent = block || "–";
    byId("left").textContent = left;
    document.querySelector("progress").value = answered / (answered + left || 1);
  }
}

// "Finished" is never shown while an answer is unsent.
function emptyScreen(unsent) {
  if (queue.status === "revoked") return "revoked";
  if (queue.offline && (unsent || queue.status !== "finished")) return "offline";
  return unsent || queue.status === "open" ? "loading" : queue.status;
}

function choose({ value }) {
  if (!picked) return queue.answer(value.split(","));
  picked = picked.includes(value) ? picked.filter((label) => label !== value) : [...picked, value];
  render();
}

function toggleSeveral() {
  if (picked?.length) return queue.answer(picked);
  picked = picked ? null : [];
  render();
}

for (const button of choices) button.onclick = () => choose(button);
if (several) several.onclick = toggleSeveral;
byId("undo").onclick = () => queue.undo();
byId("skip").onclick = () => queue.answer(null);
byId("guide").onclick = () => guideline.showModal();

// A clicked button must not keep the focus, or Space and Enter would label the next post unseen.
byId("work").addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // With an IME on, event.key is "Process" or a kana; event.code is the physical key.
  const key = event.code === "Backspace" ? "Z" : event.code.replace(/^(Digit|Numpad|Key)/, "");
  if (guideline.open) return key === "G" && guideline.close();
  const button = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});
for (const type of ["keydown", "pointerdown", "pointermove"]) addEventListener(type, () => queue.touch());
addEventListener("online", () => queue.sync());
addEventListener("pagehide", () => queue.leave());
document.addEventListener("visibilitychange", () => document.hidden || queue.sync());

render();
queue.sync();
