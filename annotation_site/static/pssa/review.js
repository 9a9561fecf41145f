// The review queue: one key rules on the marked post, and marks the next.
import { dropUnreadPresses, keepFocusOff, markShown, pressByKey } from "./presses.js";

const byId = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll(".ruling")];
const headers = {
  "Accept-Language": document.documentElement.lang,
  "Content-Type": "application/json",
  "X-CSRFToken": byId("keys").dataset.csrf,
};
const seenRuled = new Set(cards.filter(isRuled)); // A choice on these may replace somebody else's ruling.
let current = cards[0];
let requests = Promise.resolve(); // They go one at a time, so that the last choice is the one that stands.
let unsent = 0;
const changes = []; // each choice made on this page, with the card's ruling before it

function isRuled(card) {
  return "labels" in card.dataset;
}

function labelsOf(value) {
  return value ? value.split(",") : [];
}

function mark(card) {
  if (!card) return;
  for (const each of cards) each.classList.toggle("current", each === card);
  current = card;
  card.scrollIntoView({ block: "nearest" });
  markShown();
}

function render(card) {
  const { labels } = card.dataset;
  card.classList.toggle("ruled", isRuled(card));
  for (const button of card.querySelectorAll("button[value]")) button.setAttribute("aria-pressed", button.value === labels);
  for (const box of card.querySelectorAll("[name=several]")) box.checked = labelsOf(labels).includes(box.value);
  card.querySelector("[name=undo]").disabled = !isRuled(card);
  if (byId("more")) byId("more").hidden = !cards.every(isRuled);
}

// `labels` is a list, which is empty to leave the post out, or null to undo the ruling. True if saved.
async function save(card, labels) {
  const example = card.querySelector("[name=example]");
  const ruling = { labels, exclude: labels?.length === 0, example: example.checked, first: !seenRuled.has(card) };
  const options = labels ? { method: "POST", body: JSON.stringify(ruling) } : { method: "DELETE" };
  const response = await fetch(card.dataset.url, { ...options, headers }).catch(() => null);
  if (response?.ok || response?.status === 400) seenRuled.add(card);
  const alert = card.querySelector("[role=alert]");
  alert.hidden = Boolean(response?.ok);
  if (!response?.ok) {
    alert.textContent = (await response?.json().catch(() => null))?.error ?? alert.dataset.failed;
    mark(card);
    return false;
  }
  if (byId("waiting")) byId("waiting").textContent -= Boolean(labels) - isRuled(card);
  if (labels) card.dataset.labels = labels.join();
  else delete card.dataset.labels;
  if (!labels?.length) example.checked = false;
  card.querySelector(".undone").hidden = Boolean(labels);
  render(card);
  return true;
}

async function change(card, labels) {
  const before = { card, labels: isRuled(card) ? labelsOf(card.dataset.labels) : null };
  if (await save(card, labels)) changes.push(before);
}

// The mark has moved on since, so this goes by the last change and not by the marked post.
async function takeBack() {
  const last = changes.at(-1);
  if (!last) return;
  mark(last.card);
  if (await save(last.card, last.labels)) changes.pop();
}

function enqueue(request) {
  unsent += 1;
  requests = requests.then(request).finally(() => (unsent -= 1));
}

function press(card, { name, value }) {
  if (name === "undo") {
    enqueue(() => change(card, null));
    return mark(card);
  }
  const ticked = [...card.querySelectorAll("[name=several]:checked")].map((box) => box.value);
  if (name === "save" && !ticked.length) return;
  enqueue(() => change(card, name === "save" ? ticked : labelsOf(value)));
  mark(cards[cards.indexOf(card) + 1] ?? card);
}

for (const card of cards) {
  render(card);
  for (const button of card.querySelectorAll("button")) button.onclick = () => press(card, button);
  card.querySelector("[name=example]").onchange = () => {
    enqueue(() => isRuled(card) && save(card, labelsOf(card.dataset.labels)));
  };
}
byId("undo").onclick = () => enqueue(takeBack);
byId("previous").onclick = () => mark(cards[cards.indexOf(current) - 1]);
byId("following").onclick = () => mark(cards[cards.indexOf(current) + 1]);
addEventListener("beforeunload", (event) => unsent && event.preventDefault());
keepFocusOff(".ruling button");
current.classList.add("current");
dropUnreadPresses(".ruling button[value], .ruling [name=save]");
pressByKey(() => current);
pressByKey(() => byId("keys"));
pressByKey(() => byId("pages"));
