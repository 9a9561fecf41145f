import { keepFresh, refresh } from "./live.js";
import { sendFormsOnce } from "./once.js";
import { sendWithProgress } from "./upload.js";

keepFresh();
sendFormsOnce();

const upload = document.getElementById("upload");
if (upload) sendWithProgress(upload, refresh);

// Without this, reloading the page that shows new links would invite the same people again.
const links = document.getElementById("links");
if (links) history.replaceState(null, "", links.dataset.page ?? document.querySelector(".subtabs [aria-current]").href);

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copy) return;
  document.getElementById(target.dataset.copy).select();
  // navigator.clipboard is missing on plain HTTP, which an office network often is.
  if (document.execCommand("copy")) target.textContent = target.dataset.copied;
});

const settings = document.getElementById("settings");
let unsaved = false;
settings?.addEventListener("input", ({ target }) => (unsaved ||= target.form === settings));
settings?.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

// A browser cannot point at an invalid field that is folded away.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// The preview of a file follows the choice of columns.
document.addEventListener("change", ({ target }) => "resubmit" in target.dataset && target.form.submit());
