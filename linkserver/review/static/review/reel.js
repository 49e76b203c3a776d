// Which record is on screen. The next ones are loaded, pictures and all, before they are asked for.

import { Sheet } from "./sheet.js";

const AHEAD = 2;
const KEPT = 50;
const RENEW_CLAIMS_MS = 60000;

export class Reel {
  #ahead = [];
  #passed = [];
  #loading = false;
  #drops = 0;
  busy = false;

  // `memory.trail` holds the addresses of the records left behind. `onChange` is told of each new sheet.
  constructor(desk, line, memory, onChange) {
    Object.assign(this, { line, memory, onChange, move: desk.dataset.move, holder: desk.querySelector("[data-sheets]") });
    this.current = new Sheet(this.holder.firstElementChild);
    setInterval(() => document.hidden || line.send(this.move, () => this.#place()), RENEW_CLAIMS_MS);
    addEventListener("pagehide", () => navigator.sendBeacon(this.move, line.body({ passed: this.#passed })));
  }

  async forward() {
    const { record, address } = this.current;
    if (!record) return;
    this.#passed.push(record);
    this.memory.trail = [...this.memory.trail, address].slice(-KEPT);
    // A load under way may yet bring one. The end of the queue is never loaded ahead, since a refit may move it.
    if (!this.#ahead.length) await this.#wait(this.#loading);
    const next = this.#ahead.shift() ?? (await this.#wait(this.#next()));
    this.current.element.remove();
    this.#show(next);
  }

  // Reads a record again. Going forward then returns to the one that was on screen.
  async revisit(address) {
    if (this.current.address === address) return;
    const answer = await this.#wait(this.line.send(address));
    if (!answer) return;
    const sheet = Sheet.from(answer.sheet);
    if (this.memory.trail.at(-1) === address) this.memory.trail.pop();
    this.current.element.hidden = true;
    this.#ahead.unshift(this.current);
    this.#keepAhead((other, at) => other.record && other.record !== sheet.record && at < KEPT);
    this.#show(sheet);
  }

  // Drops the loaded sheets that a decision has made out of date, and those after them, to keep their order.
  forget(decision) {
    const first = this.#ahead.findIndex((sheet) => sheet.concerns(decision));
    if (first >= 0) this.#keepAhead((_, at) => at < first);
    this.#drops += first >= 0;
  }

  loadAhead() {
    this.#loading ||= this.#loadOne();
  }

  async #loadOne() {
    const drops = this.#drops;
    const sheet = await (this.current.record && this.#ahead.length < AHEAD ? this.#next() : this.#tell());
    this.#loading = false;
    if (!sheet?.record) return this.#passed.length && this.loadAhead();
    const shown = [this.current, ...this.#ahead].some((other) => other.record === sheet.record);
    if (!shown && drops === this.#drops && !this.memory.outbox.some((decision) => sheet.concerns(decision))) {
      sheet.element.hidden = true;
      this.holder.append(sheet.element);
      this.#ahead.push(sheet);
    }
    if (!this.busy) this.loadAhead();
  }

  async #next() {
    const answer = await this.line.send(this.move, () => ({ ...this.#place(), more: true }));
    return answer ? Sheet.from(answer.sheet) : location.reload(); // the linkage is gone, and the page will say so
  }

  async #tell() {
    if (this.#passed.length) await this.line.send(this.move, () => this.#place());
  }

  #place() {
    const holding = [this.current, ...this.#ahead].map((sheet) => sheet.record).filter(Boolean);
    return { passed: this.#passed.splice(0), holding };
  }

  #keepAhead(wanted) {
    const kept = this.#ahead.filter(wanted);
    for (const sheet of this.#ahead) if (!kept.includes(sheet)) sheet.element.remove();
    this.#ahead = kept;
  }

  async #wait(promise) {
    this.holder.ariaBusy = this.busy = true;
    const result = await promise;
    this.holder.ariaBusy = this.busy = false;
    return result;
  }

  #show(sheet) {
    this.current = sheet;
    if (!sheet.element.isConnected) this.holder.append(sheet.element);
    sheet.element.hidden = false;
    history.replaceState(null, "", sheet.address);
    this.holder.focus({ preventScroll: true });
    scrollTo(0, 0);
    sheet.choose(sheet.chosen);
    this.onChange();
    this.loadAhead();
  }
}
