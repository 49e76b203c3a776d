// Keys and clicks. Both name the same actions, which take the candidate that they are about.

import { Desk } from "./desk.js";

const TYPING_PAUSE_MS = 250;
const element = document.getElementById("desk");
const desk = new Desk(element);

const step = (by) => (card) => desk.sheet.choose(desk.sheet.cards[desk.sheet.cards.indexOf(card) + by]);
const zoom = (within) => within?.querySelector("[data-zoom]")?.click();

const ACTIONS = {
  accept: (card, event) => desk.decide("accept", card, event.shiftKey),
  reject: (card) => desk.decide("reject", card),
  related: (card) => desk.decide("related", card),
  no_partner: () => desk.decide("no_partner"),
  withdraw: (card) => desk.decide("undo", card, true),
  confirm: (card) => desk.restate(card),
  undo: () => desk.undo(),
  skip: () => desk.skip(),
  back: () => desk.revisit(),
  choose: (card) => desk.sheet.choose(card),
  up: step(-1),
  down: step(1),
  search: () => desk.sheet.searchBox?.select(),
  leave: () => desk.sheet.endSearch(),
  note: () => desk.sheet.note?.focus(),
  history: (card) => card?.querySelector(".history")?.toggleAttribute("open"),
  ours: () => zoom(desk.sheet.element.querySelector(".sheet-record")),
  theirs: zoom,
  help: () => element.querySelector("[data-help]").showModal(),
  dismiss: (_, event) => event.target.closest(".ls-notice").remove(),
  revisit(_, event) {
    desk.revisit(event.target.closest(".ls-notice").dataset.address);
    ACTIONS.dismiss(_, event);
  },
};

const KEYS = {
  a: "accept", r: "reject", e: "related", n: "no_partner", u: "undo", s: "skip", w: "note", h: "history", z: "ours", x: "theirs",
  arrowright: "skip", arrowleft: "back", arrowup: "up", arrowdown: "down", "/": "search", escape: "leave", "?": "help",
};

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, textarea, select")) return typing(event);
  const action = /^[1-9]$/.test(event.key) ? "choose" : KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not decide on records that nobody has looked at.
  if (desk.reel.busy || (event.repeat && !["up", "down"].includes(action))) return;
  ACTIONS[action](action === "choose" ? desk.sheet.cards[event.key - 1] : desk.sheet.chosen, event);
});

element.addEventListener("click", (event) => {
  if (desk.reel.busy || event.defaultPrevented) return;
  const [button, card] = [event.target.closest("[data-do]"), event.target.closest(".candidate")];
  if (card !== desk.sheet.chosen) desk.sheet.choose(card);
  // The second click of a double click would land on the next record.
  if (button && event.detail < 2) ACTIONS[button.dataset.do](card ?? undefined, event);
});

let pause;
element.addEventListener("input", ({ target }) => {
  const { sheet } = desk;
  clearTimeout(pause);
  if (target === sheet.searchBox) pause = setTimeout(() => sheet.search(), TYPING_PAUSE_MS);
});

element.querySelector(".desk-filters").addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
});

async function typing({ target, key }) {
  const { sheet, reel } = desk;
  if (![sheet.note, sheet.searchBox].includes(target) || !["Enter", "Escape"].includes(key)) return;
  clearTimeout(pause);
  if (target === sheet.note) key === "Enter" && desk.saveNote();
  else await (key === "Enter" ? sheet.search() : sheet.endSearch());
  reel.holder.focus({ preventScroll: true });
}
