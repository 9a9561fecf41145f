// The review queue: one key rules on the marked post, and marks the next.
import { pressByKey } from "./keys.js";

const cards = [...document.querySelectorAll("form.ruling")];
let current = cards[0];

function mark(card) {
  if (!card) return;
  for (const each of cards) each.classList.toggle("current", each === card);
  current = card;
  card.scrollIntoView({ block: "nearest" });
}

async function rule(event) {
  event.preventDefault();
  const card = event.target;
  const body = new FormData(card);
  const { name, value } = event.submitter;
  if (name) body.delete("labels");
  if (name === "labels") for (const label of value.split(",")) body.append("labels", label);
  if (name === "exclude") body.set("exclude", "true");
  card.elements.first.value = "false";
  mark(cards[cards.indexOf(card) + 1]);
  const headers = { "Accept-Language": document.documentElement.lang };
  const response = await fetch(card.action, { method: "POST", body, headers }).catch(() => null);
  const alert = card.querySelector("[role=alert]");
  alert.hidden = Boolean(response?.ok);
  if (!response?.ok) {
    alert.textContent = (await response?.json().catch(() => null))?.error ?? alert.dataset.failed;
    return mark(card);
  }
  if (!card.matches(".ruled")) document.getElementById("waiting").textContent -= 1;
  card.classList.add("ruled");
  for (const button of card.querySelectorAll("button")) button.setAttribute("aria-pressed", button === event.submitter);
  document.getElementById("more").hidden = !cards.every((each) => each.matches(".ruled"));
}

for (const card of cards) card.addEventListener("submit", rule);
document.getElementById("previous").onclick = () => mark(cards[cards.indexOf(current) - 1]);
document.getElementById("following").onclick = () => mark(cards[cards.indexOf(current) + 1]);
current.classList.add("current");
pressByKey(() => current);
pressByKey(() => document.getElementById("keys"));
pressByKey(() => document.querySelector("#more:not([hidden])"));
