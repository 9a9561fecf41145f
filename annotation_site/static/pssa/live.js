// Keeps the parts of a page marked data-live up to date, by fetching the page again.
const INTERVAL = 2000;
const REST = 5; // A slow page waits this many times as long as it took, so that it leaves the server to others.

export async function refresh() {
  const [unreached, failing] = ["unreached", "failing"].map((id) => document.getElementById(id));
  let response, text;
  try {
    response = await fetch(location.href);
    text = await response.text();
  } catch {
    failing.hidden = true;
    unreached.hidden = false;
    return;
  }
  // The user has been signed out, or what the page shows has been deleted.
  if (response.redirected || response.status === 404) return location.reload();
  unreached.hidden = true;
  failing.hidden = response.ok;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = fresh.getElementById(part.id);
    if (next) replace(part, next);
  }
}

// Only what changed is replaced, so that focus, scrolling and a click in progress survive.
function replace(old, next) {
  if (old.matches("[aria-busy]")) return; // a form that is being sent
  if (old.matches("details") && next.matches("details")) next.open = old.open;
  const ownText = (element) => [...element.childNodes].map((node) => node.nodeValue ?? node.nodeName).join();
  const same = old.cloneNode().isEqualNode(next.cloneNode()) && ownText(old) === ownText(next);
  if (!same) return old.replaceWith(next);
  const children = [...next.children];
  [...old.children].forEach((child, index) => {
    // The CSRF token is spelled differently in every response.
    if (child.name !== "csrfmiddlewaretoken") replace(child, children[index]);
  });
}

export function keepFresh(pause = INTERVAL) {
  setTimeout(async () => {
    const start = performance.now();
    if (!document.hidden && document.querySelector("[data-refresh]")) await refresh();
    keepFresh(Math.min(5 * INTERVAL, Math.max(INTERVAL, REST * (performance.now() - start))));
  }, pause);
}
