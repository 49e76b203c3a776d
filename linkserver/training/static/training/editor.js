// A piece is [column, start, end], in code points. A term is a piece of each side.
const COLOURS = 6;
const form = document.querySelector(".editor");
const alignment = JSON.parse(document.getElementById("alignment").textContent);
const sides = [...form.querySelectorAll("[data-side]")].map((side) => [...side.querySelectorAll("[data-start]")]);
const [pairButton, status, list] = ["[data-pair]", "[role=status]", ".editor-pairs"].map((one) => form.querySelector(one));
let chosen = [null, null]; // on each side, the units at which the choice began and ends

const pieceOf = (unit) => [unit.parentNode.dataset.column, +unit.dataset.start, +unit.dataset.end];
const overlap = (a, b) => a[0] === b[0] && a[1] < b[2] && b[1] < a[2];
const textOf = (side, [column, start, end]) => [...alignment[side ? "right" : "left"][column]].slice(start, end).join("");
const described = (term) => term.map((piece, side) => (piece ? textOf(side, piece) : "…")).join(" ↔ ");
const sideOf = (unit) => sides.findIndex((units) => units.includes(unit));

function chosenPiece(side) {
  if (!chosen[side]) return null;
  const [from, to] = chosen[side].map(pieceOf);
  return [from[0], Math.min(from[1], to[1]), Math.max(from[2], to[2])];
}

function draw(message) {
  const choice = [0, 1].map(chosenPiece);
  sides.forEach((units, side) => {
    const numbered = new Set();
    for (const unit of units) {
      const own = alignment.terms.flatMap((term, at) => (overlap(term[side], pieceOf(unit)) ? [at] : []));
      const starting = own.filter((at) => !numbered.has(at) && numbered.add(at));
      unit.className = own.length ? `colour-${own.at(-1) % COLOURS}` : "";
      unit.title = own.map((at) => described(alignment.terms[at])).join("\n");
      unit.dataset.numbers = starting.map((at) => at + 1).join(",");
      unit.ariaPressed = Boolean(choice[side] && overlap(choice[side], pieceOf(unit)));
    }
  });
  list.replaceChildren(...alignment.terms.map(listItem));
  pairButton.disabled = !choice.every(Boolean);
  status.textContent = message ?? (choice.some(Boolean) ? described(choice) : "");
  form.elements.alignment.value = JSON.stringify(alignment);
}

function listItem(term, at) {
  const item = form.querySelector("template").content.firstElementChild.cloneNode(true);
  const [number, left, right, button] = item.children;
  item.className = `colour-${at % COLOURS}`;
  [number.textContent, left.textContent, right.textContent] = [at + 1, textOf(0, term[0]), textOf(1, term[1])];
  button.ariaLabel += ` ${described(term)}`;
  button.addEventListener("click", () => {
    remove([term]);
    ((list.children[at] ?? list.lastElementChild)?.lastElementChild ?? sides[0].find((unit) => !unit.tabIndex))?.focus();
  });
  return item;
}

function remove(terms) {
  if (!terms.length) return;
  alignment.terms = alignment.terms.filter((term) => !terms.includes(term));
  draw(`${form.dataset.removed} ${terms.map(described).join(", ")}`);
}

function pair() {
  const term = [0, 1].map(chosenPiece);
  if (!term.every(Boolean)) return;
  // It takes the place of a pair that overlaps it on both sides. One piece may still have several counterparts.
  alignment.terms = [...alignment.terms.filter((old) => !old.every((piece, side) => overlap(piece, term[side]))), term];
  chosen = [null, null];
  draw(`${form.dataset.paired} ${described(term)}`);
}

function choose(unit, extend) {
  const side = sideOf(unit);
  const [from, to] = chosen[side] ?? [];
  if (from === unit && to === unit && !extend) chosen[side] = null;
  else if (from?.parentNode === unit.parentNode && (extend || from === to)) chosen[side] = [from, unit];
  else chosen[side] = [unit, unit];
  draw();
}

function target(unit, key) {
  const units = sides[sideOf(unit)];
  const firsts = units.filter((one) => one === one.parentNode.firstElementChild);
  const [at, row] = [units.indexOf(unit), firsts.indexOf(unit.parentNode.firstElementChild)];
  const ends = { Home: firsts[row], End: unit.parentNode.lastElementChild };
  return { ArrowLeft: units[at - 1], ArrowRight: units[at + 1], ArrowUp: firsts[row - 1], ArrowDown: firsts[row + 1], ...ends }[key];
}

function press(unit, event) {
  const side = sideOf(unit);
  const next = target(unit, event.key);
  if (next) {
    next.focus();
    if (event.shiftKey) {
      if (chosen[side]?.[1] !== unit) chosen[side] = [unit, unit];
      choose(next, true);
    }
  } else if (event.key === "Enter") {
    chosen[side] ??= [unit, unit];
    if (chosen.every(Boolean)) pair();
    else draw();
  } else if (event.key === "Delete" || event.key === "Backspace") {
    remove(alignment.terms.filter((term) => overlap(term[side], pieceOf(unit))));
  } else if (event.key === "Escape") {
    chosen = [null, null];
    draw();
  } else return;
  event.preventDefault();
}

for (const units of sides) {
  const enter = (unit) => units.forEach((one) => (one.tabIndex = one === unit ? 0 : -1));
  enter(units[0]);
  for (const unit of units) {
    unit.addEventListener("focus", () => enter(unit));
    unit.addEventListener("click", (event) => choose(unit, event.shiftKey));
    unit.addEventListener("keydown", (event) => press(unit, event));
  }
}
pairButton.addEventListener("click", () => {
  const unit = chosen[0][1];
  pair();
  unit.focus();
});
draw();
