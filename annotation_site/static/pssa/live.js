// Keeps the parts of a page marked data-live up to date, by fetching the page again.
const INTERVAL = 2000;

export async function refresh() {
  const stale = document.getElementById("stale");
  try {
    const response = await fetch(location.href);
    if (response.redirected) return location.reload();
    stale.hidden = response.ok;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const next = fresh.getElementById(part.id);
      if (next) replace(part, next);
    }
  } catch {
    stale.hidden = false;
  }
}

// Only what changed is replaced, so that focus, scrolling and a click in progress survive.
function replace(old, next) {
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

export function keepFresh() {
  setTimeout(async () => {
    if (!document.hidden && document.querySelector("[data-refresh]")) await refresh();
    keepFresh();
  }, INTERVAL);
}
