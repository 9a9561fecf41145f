// Keeps a copy of the labelling page, which offline-worker.js serves when the server cannot be reached.
const CACHE = "pssa-work";
let isKept = false;

// Browsers allow this only over HTTPS or on localhost, and not where storage is blocked.
export async function keepCopyOfPage() {
  const files = [...document.querySelectorAll("link[href], script[src]")].map((each) => each.href ?? each.src);
  try {
    await navigator.serviceWorker.register(new URL("offline-worker.js", import.meta.url), { scope: "/work/" });
    await (await caches.open(CACHE)).addAll([location.href, ...files]);
    await navigator.serviceWorker.ready;
    isKept = true;
    document.documentElement.dataset.opensOffline = "";
  } catch {
    isKept = Boolean(navigator.serviceWorker?.controller);
  }
}

export function opensOffline() {
  return isKept;
}
