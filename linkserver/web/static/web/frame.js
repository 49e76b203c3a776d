// Unfold's menus open only under a mouse, and its scrolling panels name themselves in English.
window.addEventListener("load", () => {
  const menus = "#nav-sidebar :is(div, h2, a:not([href]))[x-on\\:click], #changelist a:not([href])[x-on\\:click]";
  for (const menu of document.querySelectorAll(menus)) {
    Object.assign(menu, { tabIndex: 0, role: "button" });
    menu.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.stopPropagation();
      menu.click();
    });
  }
  for (const panel of document.querySelectorAll(".simplebar-content-wrapper")) Object.assign(panel, { role: null, ariaLabel: null });
});
