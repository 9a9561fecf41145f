// The parts of the labelling page that say how things stand. Nothing is called saved while any tab holds it.
const byId = (id) => document.getElementById(id);

export function showOnly(parent, name) {
  for (const child of parent.querySelectorAll(":scope > [data-when]")) child.hidden = child.dataset.when !== name;
}

export function renderStatus(queue, post) {
  const unsent = queue.outbox.answers.length;
  const refused = queue.journal.refused.length;
  showOnly(byId("screen"), post ? "post" : emptyScreen(queue, unsent));
  showOnly(byId("saving"), unsent ? (queue.trouble ?? "sending") : refused ? "refused" : "saved");
  showOnly(byId("advice"), advice(queue, unsent, refused));
  showOnly(byId("why"), queue.server.suspension);
  for (const each of document.querySelectorAll(".unsent")) each.textContent = unsent;
  byId("refused").textContent = refused;
  renderCounts(queue.counts);
  if (byId("ending")) renderEnding(queue, Boolean(post) || unsent > 0);
}

// "Finished" is never shown while an answer is unsent.
function emptyScreen({ trouble, server }, unsent) {
  const hasEnded = !unsent && ["finished", "quota"].includes(server.status);
  if (trouble && !hasEnded) return trouble === "unreachable" ? "offline" : trouble;
  return unsent || server.status === "open" ? "loading" : server.status;
}

function advice({ trouble, outbox, server }, unsent, refused) {
  if (trouble && outbox.fragileAnswers.length) return "fragile";
  if (trouble && unsent) return trouble;
  return refused ? "refused" : !server.suspension && server.warning;
}

function renderCounts(counts) {
  if (!counts) return;
  const { answered, block, left } = counts;
  byId("answered").textContent = answered;
  byId("block").textContent = block || "–";
  byId("left").textContent = left;
  document.querySelector("progress").value = answered / (answered + left || 1);
}

function renderEnding({ trouble, server: { status, link } }, isAtWork) {
  const isIdle = !trouble && !["loading", "open"].includes(status);
  byId("ending").hidden = isAtWork || !link || !(link.code || isIdle);
  showOnly(byId("ending"), link?.code ? "code" : link?.done ? "waiting" : "nothing");
  if (link?.completion_url) byId("complete").href = link.completion_url;
  // Writing it again would end a selection.
  if (byId("code") && byId("code").textContent !== link?.code) byId("code").textContent = link?.code ?? "";
}
