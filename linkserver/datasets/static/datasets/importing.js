// A file is sent as soon as it is dropped or chosen, with its progress shown.
document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-drop]"), file = target.files?.[0];
  if (!form || !file) return;
  const bar = form.querySelector("progress"), notice = form.querySelector("[role=alert]");
  const show = (problem) => {
    Object.assign(notice, { textContent: problem, hidden: !problem });
    bar.hidden = !!problem;
    target.disabled = !problem;
    if (problem) target.value = "";
  };
  if (file.size > Number(form.dataset.drop)) return show(form.dataset.tooLarge);

  const request = new XMLHttpRequest();
  request.open("POST", location.href);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => (loaded < total ? (bar.value = loaded / total) : bar.removeAttribute("value"));
  request.onloadend = () => {
    if (request.status === 200 && new URL(request.responseURL).pathname !== location.pathname) location.assign(request.responseURL);
    else show(request.response?.querySelector("[data-drop] [role=alert], body > h1")?.textContent || form.dataset.failed);
  };
  request.send(new FormData(form));
  show("");
});

// A file dropped beside the target would otherwise be opened by the browser.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const input = document.querySelector("[data-drop] [type=file]:enabled");
  if (!input || !event.dataTransfer.files.length) return;
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

// A wide table stays where it was scrolled to when its preview is renewed.
document.addEventListener("htmx:beforeSwap", () => {
  const left = document.getElementById("roles")?.scrollLeft;
  document.addEventListener("htmx:afterSwap", () => document.getElementById("roles")?.scrollTo(left, 0), { once: true });
});
