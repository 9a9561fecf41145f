// The server comes first. The copies that offline.js keeps stand in when it fails or is slow to answer.
const CACHE = "pssa-work";
const PATIENCE_MS = 5000;

async function respond(request) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(request, { ignoreVary: true, ignoreSearch: true });
  if (!copy) return fetch(request);
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  const response = await Promise.race([fetch(request).catch(() => copy), tooLate]);
  if (response.status === 404) await cache.delete(request, { ignoreVary: true, ignoreSearch: true });
  return response.status >= 500 ? copy : response;
}

// A page's own fetches are left alone, since it must know when those fail.
addEventListener("fetch", (event) => {
  const { method, destination } = event.request;
  if (method === "GET" && destination) event.respondWith(respond(event.request));
});
addEventListener("install", () => skipWaiting());
