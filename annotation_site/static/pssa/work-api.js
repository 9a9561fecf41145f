// The one call that the labelling page makes, and what it means when that fails.
const TIMEOUT = 15000;
const LINK_HAS_ENDED = [401, 403, 404];

export class WorkApi {
  clockOffset = 0; // Answers from two devices are ordered by the server's clock, since theirs may differ.

  constructor(url, token) {
    this.url = url;
    this.headers = { Authorization: `Token ${token}`, "Content-Type": "application/json" };
  }

  get now() {
    return Date.now() + this.clockOffset;
  }

  // Resolves to a reply, or to the trouble: offline, unreachable, failing or revoked.
  async call(body) {
    let response, text;
    try {
      response = await this.#post(body, { signal: AbortSignal.timeout?.(TIMEOUT) });
      text = await response.text();
    } catch {
      return { trouble: navigator.onLine ? "unreachable" : "offline" };
    }
    if (LINK_HAS_ENDED.includes(response.status)) return { trouble: "revoked" };
    if (!response.ok) return { trouble: "failing" };
    // A Wi-Fi network's sign-in page can answer in the server's place.
    if (!response.headers.get("Content-Type")?.includes("json")) return { trouble: "unreachable" };
    this.clockOffset = Date.parse(response.headers.get("Date")) - Date.now() || 0;
    return { reply: JSON.parse(text) };
  }

  callWhileClosing(body) {
    this.#post(body, { keepalive: true }).catch(() => {});
  }

  #post(body, options) {
    const { url, headers } = this;
    return fetch(url, { method: "POST", headers, body: JSON.stringify(body), credentials: "omit", ...options });
  }
}
