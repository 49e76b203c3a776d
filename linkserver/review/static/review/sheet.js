// One record beside its candidates.

import { ask } from "./line.js";

const STATUSES = { accept: "accepted", reject: "rejected", related: "related", undo: "proposed" };
const undecided = (card) => card.dataset.status === STATUSES.undo;

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export class Sheet {
  #searches = 0;

  // The end of the queue is a sheet with no record.
  constructor(element) {
    this.element = element;
    ({ record: this.record, address: this.address, title: this.title } = element.dataset);
    [this.note, this.searchBox, this.found, this.proposed, this.ours] = ["note", "search", "found", "proposed", "ours"].map(
      (part) => element.querySelector(`[data-${part}]`),
    );
    this.choose(this.cards.find((card) => "asked" in card.dataset) ?? this.cards.find(undecided) ?? this.cards[0]);
    const accepted = this.cards.find((card) => card.dataset.status === STATUSES.accept);
    if (accepted && !this.open && !("asked" in this.chosen.dataset)) this.choose(accepted);
  }

  static from(html) {
    return new Sheet(parse(html).firstElementChild);
  }

  get cards() {
    return [...((this.found?.hidden ? this.proposed : this.found)?.querySelectorAll(".candidate") ?? [])];
  }

  get alone() {
    return "alone" in this.element.dataset;
  }

  get hasPartner() {
    return Boolean(this.element.querySelector("[data-status=accepted]"));
  }

  // The candidate that still needs an answer. Once there is a partner, and among duplicates, only a likely one does.
  get open() {
    const any = !this.hasPartner && !("duplicates" in this.element.dataset);
    return this.cards.find((card) => undecided(card) && (any || "pressing" in card.dataset));
  }

  card(partner) {
    return this.cards.find((card) => card.dataset.partner === partner);
  }

  // What would put a candidate, or with none the record, back as it is now.
  standing(card) {
    if (!card) return this.alone ? "no_partner" : "undo";
    return Object.keys(STATUSES).find((verdict) => STATUSES[verdict] === card.dataset.status);
  }

  // Whether a decision on another record changes what this sheet says, as it can among duplicates.
  concerns({ record, right }) {
    return this.record === record || this.record === right || Boolean(this.card(record));
  }

  choose(card) {
    if (!card) return;
    this.chosen?.removeAttribute("aria-current");
    (this.chosen = card).setAttribute("aria-current", "true");
    this.ours.replaceChildren(card.querySelector("template").content.cloneNode(true));
    if (this.element.isConnected && !this.element.hidden) card.scrollIntoView({ block: "nearest" });
  }

  // Shows a verdict before the server has answered.
  mark({ right, verdict }) {
    const cards = this.element.querySelectorAll(`[data-partner="${right}"]`);
    for (const card of cards) card.dataset.status = STATUSES[verdict];
    if (!right || verdict === "accept") this.element.toggleAttribute("data-alone", verdict === "no_partner");
  }

  // Takes in what is decided and no more, so that a refit moves nothing on screen.
  update(html) {
    const fresh = parse(html).firstElementChild;
    const copy = (from, to) => {
      to.dataset.seen = from.dataset.seen;
      to.querySelector("[data-past]").replaceWith(from.querySelector("[data-past]").cloneNode(true));
    };
    copy(fresh, this.element);
    this.element.toggleAttribute("data-alone", "alone" in fresh.dataset);
    for (const card of fresh.querySelectorAll(".candidate")) {
      const same = `[data-partner="${card.dataset.partner}"]`;
      for (const shown of this.element.querySelectorAll(same)) {
        copy(card, shown);
        shown.dataset.status = card.dataset.status;
      }
      if (card.querySelector(".history") && !this.proposed.querySelector(same)) {
        this.proposed.querySelector("[data-none]")?.remove();
        this.proposed.append(card);
        card.querySelector(".candidate-place").textContent = this.proposed.children.length;
      }
    }
  }

  async search() {
    const [words, turn] = [this.searchBox.value.trim(), ++this.#searches];
    if (words) {
      this.found.ariaBusy = "true";
      const { answer } = await ask(`${this.element.dataset.find}?${new URLSearchParams({ q: words })}`);
      if (turn !== this.#searches) return;
      this.found.replaceChildren(answer ? parse(answer.found) : this.found.dataset.failed);
    }
    this.found.ariaBusy = "false";
    [this.found.hidden, this.proposed.hidden] = [!words, Boolean(words)];
    this.chosen?.removeAttribute("aria-current");
    this.chosen = undefined;
    this.choose(this.open ?? this.cards[0]);
  }

  endSearch() {
    if (this.found?.hidden !== false && !this.searchBox?.value) return;
    this.searchBox.value = "";
    this.search();
  }
}
