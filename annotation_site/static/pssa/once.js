// Sends each form once, however often it is clicked. The server catches what gets past this.
const DOWNLOAD_MS = 10000; // A form that leads to a download leaves the page in place, and can be sent again.
let sent = null;
let timer;

function release() {
  clearTimeout(timer);
  sent?.removeAttribute("aria-busy");
  sent = null;
}

export function sendFormsOnce() {
  // The second half of a double click can even land on the next page's button.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (event.detail > 1 && button?.form && button.type === "submit") event.preventDefault();
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.method !== "post") return;
    if (form === sent) return event.preventDefault();
    const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
    if (question && !confirm(question)) return event.preventDefault();
    release();
    sent = form;
    form.setAttribute("aria-busy", "true");
    timer = setTimeout(release, DOWNLOAD_MS);
  });
  document.addEventListener("input", release);
  addEventListener("pageshow", release);
}
