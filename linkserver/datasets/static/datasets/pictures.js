// Pictures that failed to load, and the dialog that enlarges the others. It all works in HTML that is inserted later.
(() => {
  const MOST = 16, STEP = 1.5, NUDGE = 80;
  const view = () => document.querySelector(".ls-zoom-view");
  let scale = 1, x = 0, y = 0;

  function markBroken(image) {
    const opener = image.closest("[data-zoom]");
    opener?.classList.add("broken");
    opener?.setAttribute("aria-disabled", "true");
    opener?.removeAttribute("aria-label");
  }
  document.addEventListener("error", (event) => event.target.matches?.("img") && markBroken(event.target), true);
  // A picture that failed before it was put into the page sends no event here.
  new MutationObserver(() => {
    for (const image of document.querySelectorAll("[data-zoom]:not(.broken) img")) {
      if (image.complete && image.currentSrc && !image.naturalWidth) markBroken(image);
    }
  }).observe(document, { childList: true, subtree: true });

  function move(right, down) {
    const within = (offset, size) => Math.max(-size * (scale - 1) / 2, Math.min(size * (scale - 1) / 2, offset));
    x = within(x + right, view().clientWidth);
    y = within(y + down, view().clientHeight);
    view().firstChild.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  // What is under the pointer stays there.
  function zoom(factor, pointer) {
    const box = view().getBoundingClientRect(), before = scale;
    const fixedX = pointer ? pointer.clientX - box.x - box.width / 2 : 0;
    const fixedY = pointer ? pointer.clientY - box.y - box.height / 2 : 0;
    scale = Math.max(1, Math.min(MOST, scale * factor));
    move((x - fixedX) * (scale / before - 1), (y - fixedY) * (scale / before - 1));
  }

  const KEYS = {
    "+": () => zoom(STEP), "=": () => zoom(STEP), "-": () => zoom(1 / STEP), "0": () => zoom(0),
    ArrowLeft: () => move(NUDGE, 0), ArrowRight: () => move(-NUDGE, 0),
    ArrowUp: () => move(0, NUDGE), ArrowDown: () => move(0, -NUDGE),
  };

  function open({ zoom: address, caption, lang }) {
    const dialog = document.getElementById("zoom");
    Object.assign(dialog.querySelector("[data-caption]"), { textContent: caption, lang });
    view().replaceChildren(Object.assign(new Image(), { referrerPolicy: "no-referrer", alt: caption, src: address }));
    dialog.showModal();
    zoom(0);
  }

  document.addEventListener("click", (event) => {
    const opener = event.target.closest("[data-zoom]:not(.broken)"), step = event.target.closest("#zoom [data-step]");
    if (opener) open(opener.dataset);
    if (step) KEYS[step.dataset.step]();
  });
  // While the dialog is open no key reaches the page behind it, where it could make a decision.
  window.addEventListener("keydown", (event) => {
    if (!document.getElementById("zoom")?.open) return;
    event.stopImmediatePropagation();
    if (KEYS[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      KEYS[event.key]();
    }
  }, true);
  document.addEventListener("DOMContentLoaded", () => {
    view()?.addEventListener("wheel", (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 400), event);
    });
    view()?.addEventListener("dblclick", (event) => zoom(scale > 1 ? 0 : 3, event));
    view()?.addEventListener("pointerdown", (event) => view().setPointerCapture(event.pointerId));
    view()?.addEventListener("pointermove", (event) => event.buttons && move(event.movementX, event.movementY));
  });
})();
