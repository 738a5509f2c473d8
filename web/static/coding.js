// Moving through concordance lines, and coding them, from the keyboard.
"use strict";

const lines = [...document.querySelectorAll("#lines li")], keys = document.getElementById("keys");
const unsaved = [];
let current = null, isSaving = false;

// The lines are one stop for the Tab key.
function select(line, withFocus = true) {
  if (!line) return;
  current = line;
  for (const each of lines) {
    each.classList.toggle("current", each === line);
    each.querySelector("a").tabIndex = each === line ? 0 : -1;
  }
  if (!withFocus) return;
  line.querySelector("a").focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

const move = (step) => select(lines[lines.indexOf(current) + step]);
const say = (text) => { document.getElementById("saving").textContent = text; };

function give(code) {
  const label = current.querySelector(".code");
  label.dataset.saved ??= label.textContent;
  label.textContent = code;
  label.classList.add("unsaved");
  unsaved.push({ line: current, code });
  if (code && current === lines.at(-1)) document.querySelector("[rel=next]")?.focus();
  else if (code) move(1);
  save();
}

// One at a time and in order, so that the last key that was pressed for a line is the one that counts.
async function save() {
  if (isSaving) return;
  isSaving = true;
  let refusal = "";
  while (unsaved.length) {
    const { line, code } = unsaved[0], label = line.querySelector(".code"), { address, scheme, coder } = keys.dataset;
    const body = JSON.stringify({
      scheme, coder, code, keyword: line.querySelector(".hit").textContent,
      article_id: Number(line.dataset.article), position: Number(line.dataset.position),
    });
    const response = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => null);
    if (!response || response.status === 503) {
      say(`${response ? "A command is writing to the warehouse" : "The app does not answer"}. Not saved yet: ${unsaved.length}. Keep this page open.`);
      await pause(1);
      continue;
    }
    unsaved.shift();
    if (response.ok) label.dataset.saved = code;
    else refusal = `Not saved. ${(await response.json().catch(() => ({ message: "Reload the page." }))).message}`;
    if (unsaved.some((each) => each.line === line)) continue;
    label.textContent = label.dataset.saved;
    label.classList.remove("unsaved");
  }
  isSaving = false;
  say(refusal || `Saved. ${lines.filter((line) => line.querySelector(".code").textContent).length} of ${lines.length} on this page are coded.`);
}

addEventListener("keydown", (event) => {
  if (event.target.closest("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const isInLines = keys || event.target.closest("#lines");
  const step = isInLines && { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  // By the key's place, since a Czech keyboard has letters there.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key;
  const button = !event.repeat && [...(keys?.children ?? [])].find((each) => each.dataset.key === digit);
  if (step) move(step);
  else if (button) give(button.dataset.code);
  if (step || button) event.preventDefault();
});
addEventListener("beforeunload", (event) => { if (unsaved.length) event.preventDefault(); });
for (const line of lines) line.onclick = () => select(line, getSelection().isCollapsed);
for (const button of keys?.querySelectorAll("button") ?? []) button.onclick = () => give(button.dataset.code);

const form = document.querySelector("#scheme form"), schemes = new Map(Object.entries(JSON.parse(form.dataset.schemes)));
form.elements.scheme.oninput = ({ target }) => {
  if (schemes.has(target.value)) form.elements.categories.value = schemes.get(target.value).join(", ");
};

select(lines.find((line) => line.querySelector(".code:empty")) ?? lines[0], Boolean(keys));
