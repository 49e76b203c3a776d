// A page that renews its parts says when the server has gone, and does not swap the sign-in page into itself.
document.addEventListener("htmx:sendError", () => document.getElementById("offline")?.removeAttribute("hidden"));
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const notice = document.getElementById("offline"), { status, responseURL } = event.detail.xhr;
  if (!notice) return;
  notice.hidden = status < 500;
  if (new URL(responseURL).pathname === notice.dataset.signIn) {
    event.preventDefault();
    location.reload();
  }
});
