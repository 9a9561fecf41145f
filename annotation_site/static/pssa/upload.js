// Sends a file form to the API. Unlike fetch, XMLHttpRequest reports how much has been sent.
export function sendWithProgress(form, onSent) {
  const [button, progress, alert] = ["button", "progress", "[role=alert]"].map((part) => form.querySelector(part));

  function show(busy, error = "") {
    button.disabled = busy;
    progress.hidden = !busy;
    alert.textContent = error;
    alert.hidden = !error;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (form.elements.file.files[0].size >= Number(form.dataset.maxBytes)) return show(false, form.dataset.tooLarge);
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.setRequestHeader("Accept-Language", document.documentElement.lang);
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onloadend = () => {
      if (request.status !== 202) return show(false, request.response?.error ?? form.dataset.failed);
      show(false);
      if (request.response.page) return location.assign(request.response.page);
      form.elements.file.value = "";
      onSent();
    };
    show(true);
    request.send(new FormData(form));
  });
}
