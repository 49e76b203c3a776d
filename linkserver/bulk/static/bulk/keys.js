// One answer for each page: a key held down, or pressed twice, must not speak for a pair that nobody has seen.
let answered = false;
addEventListener("pageshow", () => (answered = false));
document.addEventListener("submit", () => (answered = true));

document.addEventListener("keydown", (event) => {
  if (answered || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, textarea, dialog")) return;
  // A Japanese input method hides the letter, but not the key's place.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  document.querySelector(`.sample [aria-keyshortcuts="${CSS.escape(letter)}"]`)?.click();
});
