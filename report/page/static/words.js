// The list of tested words, and the word that the address names. `lookUp` is the report's or the app's.
"use strict";

const PAGE = 100;
const data = JSON.parse(byId("data").textContent);
const lowered = (text) => text.toLowerCase().replaceAll("’", "'").replaceAll("_", " ");
const folded = (text) => lowered(text.normalize("NFD").replace(/\p{M}/gu, ""));
const words = data.rows.map(([word, group, cells, forms, total, effect]) =>
  ({ word, group, cells, forms, total, effect, lower: lowered(word), key: folded(word) }));
const inGroup = (group) => words.filter((word) => group === "all" || word.group === group);
const tabs = data.groups.filter(([group]) => inGroup(group).length);
const state = { group: tabs[0][0], sort: null, shown: PAGE, chosen: null, turn: 0, scroll: 0 };
const count = (n) => n.toLocaleString("en");
const typed = () => byId("search").value.trim().normalize("NFC");
const pageTitle = document.title;

// The table

const numberIn = (text) => Number(text.replace(/[<,\s]/g, "").replace("−", "-"));
const columns = data.headings.map((heading, at) => ({
  heading, at, isNumber: heading !== "word" && words.every((word) => !Number.isNaN(numberIn(word.cells[at]))),
})).filter(({ at }) => words.some((word) => word.cells[at]));

// How well a word answers a query: 0 to 2 for the word itself or a form of it, 3 without accents, 4 and 5 in part.
function closeness(query) {
  const lower = lowered(query), key = folded(query);
  return (word) => [
    word.word === query, word.lower === lower, word.forms.includes(lower), word.key === key,
    word.key.startsWith(key), word.key.includes(key),
  ].indexOf(true);
}

function matches(query, worst = 5) {
  const level = closeness(query);
  return words.map((word) => [word, level(word)]).filter(([, at]) => at >= 0 && at <= worst)
    .sort(([x, first], [y, second]) => first - second || (first === 2 ? y.total - x.total : 0)).map(([word]) => word);
}

// The words that a query names stay on top, whatever the order of the rest.
function listed(query) {
  const named = query ? matches(query, 3) : [];
  const rest = query ? matches(query).slice(named.length) : inGroup(state.group);
  if (!state.sort) return [...named, ...rest];
  const { column: { at, isNumber }, direction } = state.sort;
  const order = (x, y) => (isNumber ? numberIn(x) - numberIn(y) : x.localeCompare(y));
  return [...named, ...rest.sort(({ cells: x }, { cells: y }) => !x[at] - !y[at] || direction * order(x[at], y[at]))];
}

function drawControls() {
  const tab = ([group, title]) => {
    const onclick = () => { byId("search").value = ""; relist({ group }); };
    return html("button", { type: "button", "data-group": group, onclick }, `${title} ${count(inGroup(group).length)}`);
  };
  const heading = (column) => {
    const first = column.isNumber && !["rank", "q"].includes(column.heading) ? -1 : 1;
    const onclick = () => relist({ sort: { column, direction: state.sort?.column === column ? -state.sort.direction : first } });
    return html("th", { class: column.isNumber && "number", "data-name": column.heading }, html("button", { type: "button", onclick }, column.heading));
  };
  byId("tabs").append(...tabs.map(tab));
  byId("table").tHead.append(html("tr", {}, columns.map(heading)));
}

const addressOf = (word) => `#word=${encodeURIComponent(word)}`;

function drawTable() {
  const query = typed(), found = listed(query);
  const cell = (word, { heading, at, isNumber }) =>
    html("td", { class: isNumber ? "number" : heading === "phrase" && word.cells[at].at(-2)?.toLowerCase(), "data-name": heading },
      heading === "word" ? html("a", { href: addressOf(word.word), "data-word": word.word }, word.cells[at]) : word.cells[at]);
  const row = (word) => html("tr", { "data-word": word.word }, columns.map((column) => cell(word, column)));
  byId("table").tBodies[0].replaceChildren(...found.slice(0, state.shown).map(row));
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", !query && tab.dataset.group === state.group);
  for (const [place, column] of columns.entries()) {
    const direction = column === state.sort?.column ? state.sort.direction : 0;
    byId("table").tHead.rows[0].cells[place].setAttribute("aria-sort", ["descending", "none", "ascending"][direction + 1]);
  }
  byId("more").hidden = found.length <= state.shown;
  byId("status").textContent = [
    found.length ? `${count(Math.min(found.length, state.shown))} of ${count(found.length)} shown.` : "",
    query && !matches(query, 3).length ? `“${query}” is not in the list. Press Enter to see why.` : "",
    !query && state.group === "leading" ? "These come next, but their evidence is too weak: they are not findings." : "",
  ].join(" ");
  markRow();
}

function relist(changes) {
  Object.assign(state, changes, { shown: PAGE });
  drawTable();
  byId("scroller").scrollTop = 0;
}

// The list is one stop for the Tab key: the chosen word, or else the first.
function markRow() {
  const rows = [...byId("table").tBodies[0].rows], chosen = rows.find((row) => row.dataset.word === state.chosen);
  for (const row of rows) {
    row.classList.toggle("chosen", row === chosen);
    row.querySelector("a").tabIndex = row === (chosen ?? rows[0]) ? 0 : -1;
  }
}

// One word

async function show(asked) {
  const turn = ++state.turn;
  byId("detail").ariaBusy = true;
  let found = await lookUp(matches(asked, 2)[0]?.word ?? asked);
  const unaccented = !found.isKnown && matches(asked, 3)[0];
  if (unaccented) found = await lookUp(unaccented.word);
  if (turn !== state.turn) return;
  byId("detail").ariaBusy = false;
  state.chosen = found.word;
  const isOther = lowered(found.word) !== lowered(asked);
  byId("detail").replaceChildren(...(isOther ? [html("p", { class: "quiet" }, `Showing “${found.word}” for “${asked}”.`)] : []), ...found.nodes);
  markRow();
  markPoint(words.find((word) => word.word === found.word));
}

function choose(word) {
  if (location.hash === addressOf(word)) byId("detail").focus();
  else location.hash = addressOf(word);
}

// On a narrow screen a named word takes the page, and leaving it returns to the same place in the list.
async function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)).get("word"), wasReading = document.body.classList.contains("reading");
  if (asked && !wasReading) state.scroll = scrollY;
  document.body.classList.toggle("reading", Boolean(asked));
  document.title = asked ? `${asked} · ${pageTitle}` : pageTitle;
  if (asked) {
    await show(asked.normalize("NFC"));
    byId("detail").focus({ preventScroll: true });
    const { top } = byId("reading").getBoundingClientRect();
    if (top < 0 || top > innerHeight - 200) byId("view").scrollIntoView();
  } else if (wasReading && ["", "#words"].includes(location.hash)) {
    scrollTo(0, state.scroll);
    (document.querySelector("#table .chosen a") ?? byId("search")).focus();
  } else if (wasReading) byId(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView();
  if (!asked && (!state.chosen || !location.hash)) await show(inGroup(tabs[0][0])[0].word);
}

const markPoint = byId("plot") ? scatterPlot(byId("plot"), words, data.axis, choose) : () => {};

addEventListener("hashchange", followAddress);
addEventListener("click", (event) => {
  const named = event.target.closest("a[data-word], tr[data-word]");
  if (!named || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(named.dataset.word);
});
byId("skip").onclick = (event) => { event.preventDefault(); choose(state.chosen); };
byId("search").oninput = () => relist({});
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && typed()) choose(typed());
  if (event.key === "ArrowDown") { event.preventDefault(); document.querySelector("#table tbody a")?.focus(); }
};
byId("table").tBodies[0].onkeydown = (event) => {
  const step = { ArrowDown: "nextElementSibling", ArrowUp: "previousElementSibling" }[event.key];
  if (!step) return;
  event.preventDefault();
  event.target.closest("tr")[step]?.querySelector("a").focus();
};
byId("reading").onkeydown = (event) => { if (event.key === "Escape") byId("back").click(); };
byId("more").onclick = () => { state.shown += 5 * PAGE; drawTable(); };

if (innerWidth < 600) byId("design")?.removeAttribute("open");
drawControls();
drawTable();
followAddress();
