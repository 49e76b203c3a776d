// Deciding. A verdict shows at once, and stays in the tab's storage until the server has answered it.

import { Line } from "./line.js";
import { Reel } from "./reel.js";

const UNDOABLE = 100;

export class Desk {
  constructor(element) {
    this.element = element;
    this.decides = "decides" in element.dataset;
    // `known` is the last of our own decisions on a record, if no colleague's came before it unseen.
    const stored = JSON.parse(sessionStorage.getItem(element.dataset.memory));
    this.memory = { outbox: [], undoable: [], trail: [], known: {}, ...stored };
    this.line = new Line(element.dataset.csrf, (trouble) => {
      for (const notice of element.querySelectorAll("[data-trouble]")) notice.hidden = notice.dataset.trouble !== trouble;
    });
    this.reel = new Reel(element, this.line, this.memory, () => this.#remember());
    for (const decision of [...this.memory.outbox]) this.decides ? this.#send(decision) : this.#settle(decision, null);
    this.sheet.choose(this.sheet.card(location.hash.replace("#candidate-", "")) ?? this.sheet.chosen);
    this.#remember();
    this.reel.loadAhead();
    addEventListener("beforeunload", (event) => {
      this.saveNote();
      if (this.memory.outbox.length && this.line.trouble !== "signed-out") event.preventDefault();
    });
  }

  get sheet() {
    return this.reel.current;
  }

  // While the server is away, no more decisions pile up in a tab that someone might close.
  get #ready() {
    return this.decides && !this.line.trouble;
  }

  decide(verdict, card, stay = false) {
    const { sheet } = this;
    if (!this.#ready || !sheet.record || (!card && !["no_partner", "undo"].includes(verdict))) return;
    if (verdict === "no_partner" && sheet.hasPartner) return this.#say(this.#words.hasPartner);
    const decision = this.#decision(verdict, card);
    const endsAlone = sheet.alone && ["accept", "undo"].includes(verdict);
    const before = endsAlone ? { verdict: "no_partner", right: "" } : { verdict: sheet.standing(card) };
    this.memory.undoable = [...this.memory.undoable, { ...decision, note: "", ...before }].slice(-UNDOABLE);
    this.#submit(decision, verdict);
    if (stay) return;
    if (verdict === "accept") sheet.endSearch();
    if (card && sheet.open) sheet.choose(sheet.open);
    else if (!card || sheet.found.hidden) this.reel.forward();
  }

  // Says again what already stands: to carry a note, or to confirm it after a newer export.
  restate(card, title) {
    const about = this.sheet.alone ? undefined : card;
    const verdict = this.sheet.standing(about);
    if (this.decides) this.#submit(this.#decision(verdict, about), title ?? verdict);
  }

  saveNote() {
    if (this.sheet.note?.value.trim()) this.restate(this.sheet.chosen, "note");
  }

  async undo() {
    if (!this.#ready || !this.memory.undoable.length) return;
    this.saveNote();
    const decision = this.memory.undoable.pop();
    this.#submit(decision, "undo");
    await this.reel.revisit(decision.address);
    this.reel.forget(decision);
    this.sheet.choose(this.sheet.card(decision.right));
  }

  skip() {
    this.saveNote();
    this.reel.forward();
  }

  revisit(address = this.memory.trail.at(-1)) {
    this.saveNote();
    if (address === this.sheet.address && address === this.memory.trail.at(-1)) address = this.memory.trail.at(-2);
    if (address) this.reel.revisit(address);
  }

  #decision(verdict, card) {
    const { record, address, title, note, element } = this.sheet;
    const [written, seen] = [note.value.trim(), Number((card ?? element).dataset.seen)];
    note.value = "";
    const about = card ? `${title} ↔ ${card.dataset.title}` : title;
    return { id: Math.random(), record, address, right: card?.dataset.partner ?? "", verdict, note: written, seen, about };
  }

  #submit(decision, title) {
    this.memory.outbox.push(decision);
    this.#remember();
    if (this.sheet.record === decision.record) this.sheet.mark(decision);
    this.#say(`${this.#words[title]}: ${decision.about}`);
    this.reel.forget(decision);
    this.#send(decision);
    this.reel.loadAhead();
  }

  async #send(decision) {
    const { address, record, right, verdict, note } = decision;
    const fields = () => ({ right, verdict, note, seen: Math.max(decision.seen, this.memory.known[record] ?? 0) });
    this.#settle(decision, await this.line.send(address, fields));
  }

  #settle(decision, answer) {
    const { memory, sheet } = this;
    memory.outbox.splice(memory.outbox.indexOf(decision), 1);
    if (answer?.seen) memory.known[decision.record] = answer.seen;
    if (!answer || answer.refused) this.#refuse(decision, answer?.refused);
    this.#remember();
    if (!answer) return;
    this.element.querySelector("[data-progress]").innerHTML = answer.progress;
    const more = memory.outbox.some(({ record }) => record === decision.record);
    if (sheet.record === decision.record && !more) sheet.update(answer.sheet);
  }

  // The page stays where it is: a jump could send the next key to the wrong record.
  #refuse(decision, why) {
    const template = this.element.querySelector("[data-refusal]");
    const notice = template.content.firstElementChild.cloneNode(true);
    const what = [`${this.#words[decision.verdict]}: ${decision.about}`, decision.note];
    notice.querySelector("[data-what]").textContent = what.filter(Boolean).join(" — ");
    notice.querySelector("[data-why]").textContent = why ?? template.dataset.otherwise;
    notice.dataset.address = decision.address;
    this.element.querySelector("[data-notices]").append(notice);
    this.memory.undoable = this.memory.undoable.filter(({ id }) => id !== decision.id);
    this.#say("");
  }

  #remember() {
    const { element, memory } = this;
    sessionStorage.setItem(element.dataset.memory, JSON.stringify(memory));
    element.toggleAttribute("data-saving", memory.outbox.length > 0);
    const possible = { back: memory.trail.length, undo: memory.undoable.length, skip: this.sheet.record, no_partner: this.sheet.record };
    for (const [action, can] of Object.entries(possible)) {
      element.querySelector(`.desk-toolbar [data-do=${action}]`)?.toggleAttribute("disabled", !can);
    }
  }

  get #words() {
    return this.element.querySelector("[data-said]").dataset;
  }

  #say(text) {
    this.element.querySelector("[data-said]").textContent = text;
  }
}
