// Takes up the guideline and the labels when the manager has changed them.
import { load, store } from "./device.js";

const work = document.getElementById("work");
let busy = false;

// True if the page has just changed. After a failure, the next round trip tries again.
export async function renewInstructions(version) {
  if (!version || version === work.dataset.guidelineVersion || busy) return false;
  busy = true;
  try {
    const response = await fetch(location.href);
    if (!response.ok) return false;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    const freshVersion = fresh.getElementById("work").dataset.guidelineVersion;
    if (freshVersion === work.dataset.guidelineVersion) return false;
    for (const part of document.querySelectorAll("[data-instructions]")) {
      part.replaceWith(fresh.getElementById(part.id) ?? part);
    }
    work.dataset.guidelineVersion = freshVersion;
    return true;
  } catch {
    return false;
  } finally {
    busy = false;
  }
}

const readKey = `pssa-read:${work.dataset.annotator}`;

// True if this device last showed the annotator other instructions.
export function changedSinceRead() {
  const read = load(readKey);
  return Boolean(read) && read !== work.dataset.guidelineVersion;
}

export function markAsRead() {
  store(readKey, work.dataset.guidelineVersion);
}
