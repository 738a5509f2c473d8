// The table of words, its scatter plot and one word's details. Corpus text only ever enters as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const details = new Map(data.details);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("’", "'").replaceAll("_", " ");
const words = data.rows.map((row) => {
  const word = Object.fromEntries(data.columns.map((column, at) => [column, row[at]]));
  const group = word.rank ? "main" : !word.differs ? "none" : word.kind === "name" ? "name" : "other";
  return Object.assign(word, { group, total: word.n_a + word.n_b, key: folded(word.word) });
});
const byWord = new Map(words.map((word) => [word.word, word]));

const PAGE = 100, LABELS = 22;
const GROUPS = { main: "Main list", name: "Names", other: "Others", all: "All tested" };
const count = (n) => n.toLocaleString("en");
const fixed = (value, digits) => value.toFixed(digits).replace(/^-(?=.*[1-9])/, "−").replace("-", "");
const chance = (q) => (q < 1e-300 ? "< 1e-300" : q < 0.001 ? q.toExponential(0) : q.toFixed(3));
const inGroup = (group) => words.filter((word) => group === "all" || word.group === group);
const state = { group: Object.keys(GROUPS).find((group) => inGroup(group).length), sort: null, shown: PAGE, chosen: null, frame: null };

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("plot").namespaceURI, tag), attributes, children);

// The table

const COLUMNS = [
  { name: "rank", title: "rank", number: true, first: 1, show: (word) => String(word.rank ?? "") },
  { name: "word", title: "word", first: 1, show: (word) => html("button", { type: "button" }, word.word, word.rests_on && "†") },
  { name: "effect", title: "effect", number: true, first: -1, show: (word) => fixed(word.effect, 3) },
  { name: "z", title: "z", number: true, first: -1, show: (word) => fixed(word.z, 1) },
  { name: "q", title: "q", number: true, first: 1, show: (word) => chance(word.q) },
  { name: "phrase", title: "phrase", first: 1, show: (word) => word.differs && word.phrase && phrase(word) },
];

function phrase(word) {
  return html("span", { class: word.phrase_side }, word.phrase, html("small", {}, ` ${word.phrase_side.toUpperCase()}`));
}

function listed(query) {
  const found = query ? words.filter((word) => word.key.includes(query)) : inGroup(state.group);
  if (!state.sort) return found.sort((x, y) => (y.key === query) - (x.key === query));
  const { name, direction } = state.sort;
  const order = (x, y) => (typeof x === "string" ? x.localeCompare(y) : x - y);
  return found.sort((x, y) => (x[name] === null) - (y[name] === null) || (x[name] === null ? 0 : direction * order(x[name], y[name])));
}

function drawControls() {
  const tab = ([group, title]) => {
    const onclick = () => { byId("search").value = ""; relist({ group }); };
    return html("button", { type: "button", "data-group": group, onclick }, `${title} ${count(inGroup(group).length)}`);
  };
  const heading = ({ name, title, number, first }) => {
    const onclick = () => relist({ sort: { name, direction: state.sort?.name === name ? -state.sort.direction : first } });
    return html("th", { class: number && "number", "data-name": name }, html("button", { type: "button", onclick }, title));
  };
  byId("tabs").append(...Object.entries(GROUPS).map(tab));
  byId("table").tHead.append(html("tr", {}, COLUMNS.map(heading)));
  byId("dagger").hidden = !words.some((word) => word.rests_on);
}

const query = () => folded(byId("search").value.trim());

function drawTable() {
  const found = listed(query());
  const row = (word) =>
    html("tr", { "data-word": word.word, onclick: () => choose(word, true) },
      COLUMNS.map((column) => html("td", { class: column.number && "number" }, column.show(word))));
  byId("table").tBodies[0].replaceChildren(...found.slice(0, state.shown).map(row));
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", !query() && tab.dataset.group === state.group);
  for (const heading of byId("table").tHead.rows[0].cells) {
    const direction = heading.dataset.name === state.sort?.name ? state.sort.direction : 0;
    heading.setAttribute("aria-sort", ["descending", "none", "ascending"][direction + 1]);
  }
  byId("more").hidden = found.length <= state.shown;
  byId("status").textContent =
    found.length ? `${count(Math.min(found.length, state.shown))} of ${count(found.length)} shown.`
    : query() ? "No tested word matches. A word that is rare on either side is not tested." : "There are none.";
  markRow();
}

function relist(changes) {
  Object.assign(state, changes, { shown: PAGE });
  drawTable();
  byId("scroller").scrollTop = 0;
}

function markRow() {
  for (const row of byId("table").tBodies[0].rows) row.classList.toggle("chosen", row.dataset.word === state.chosen?.word);
}

// One word

function choose(word, reveal) {
  state.chosen = word;
  markRow();
  drawLabels();
  byId("detail").replaceChildren(html("div", {},
    html("h3", {}, word.word),
    html("p", {}, verdict(word), word.differs && word.phrase && [" The phrase that differs most: ", html("b", {}, `“${word.phrase}”`), `, more in ${data.sides[+(word.phrase_side === "b")].name}.`]),
    word.rests_on && html("p", { class: "warning" }, `† It rests on one source: without ${word.rests_on}, most of the finding goes.`),
    html("div", { class: "sides" }, data.sides.map((side, at) => usage(word, side, at))),
    !details.has(word.word) && html("p", { class: "quiet" }, "This file leaves out its collocates, neighbours and lines. They are shown by ", html("code", {}, "lexhouse explain"), "."),
  ));
  const { top } = byId("detail").getBoundingClientRect();
  if (reveal && (top < 0 || top > innerHeight - 120)) byId("view").scrollIntoView();
}

function verdict(word) {
  const figures = `effect ${fixed(word.effect, 3)}, z ${fixed(word.z, 1)}, q ${chance(word.q)}.`;
  if (!word.differs) return `No difference in context was found: ${figures} Any collocates below may be chance.`;
  const place = word.rank ? `rank ${word.rank}` : { name: "a name", function: "a function word", word: "a small effect" }[word.kind];
  return `Its contexts differ (${place}): ${figures}`;
}

function usage(word, side, at) {
  const n = word[`n_${side.side}`], more = details.get(word.word);
  const part = (title, items) => [html("h5", {}, title), html("div", {}, items.length ? items : "none")];
  return html("div", {},
    html("h4", { class: side.side }, `${side.side.toUpperCase()}: ${side.name}`),
    html("p", {}, `${count(n)} times (${count(+((1e6 * n) / side.words).toPrecision(3))} per million), ${count(word[`articles_${side.side}`])} articles`),
    more && part("Near it more here (articles, A:B)", more.collocates[at].map(([other, a, b]) => term(other, `${a}:${b}`))),
    more && part(`Neighbours ${at ? "after updating on B" : "after training on A"} (cosine)`, more.neighbors[at].map(([other, cosine]) => term(other, fixed(cosine, 2)))),
    more && part("Most typical lines", more.lines[at].map((each) => line(side, ...each))),
  );
}

function term(text, figure) {
  const tested = byWord.get(text);
  const name = tested ? html("button", { type: "button", onclick: () => choose(tested, true) }, text) : text;
  return html("span", { class: "term" }, name, " ", html("small", {}, figure));
}

function line(side, left, keyword, right, source, date) {
  const before = /[(\[“„‘'’/-]$/.test(left) ? "" : " ", after = /^([.,;:!?)\]”/-]|['’]s?(?!\p{L}))/u.test(right) ? "" : " ";
  return html("p", { class: "line" },
    html("q", {}, left.replace(/^[\s.,;:¶]+/, ""), before, html("mark", {}, keyword), after, right.replace(/[\s.,;:¶]+$/, "")),
    html("small", {}, [source !== side.name && source, date].filter(Boolean).join(", ")));
}

// The scatter plot

function scale(values, bend, from, to) {
  const bent = values.map(bend);
  const low = bent.reduce((x, y) => Math.min(x, y)), high = bent.reduce((x, y) => Math.max(x, y));
  const margin = 0.04 * (high - low) || 0.5;
  return (value) => from + ((to - from) * (bend(value) - low + margin)) / (high - low + 2 * margin);
}

function drawPlot() {
  const plot = byId("plot"), { width, height } = plot.getBoundingClientRect(), left = 52, bottom = height - 32;
  const x = scale(words.map((word) => word.total), Math.log, left, width);
  const y = scale([0, 0.02, ...words.map((word) => word.effect)], (effect) => Math.asinh(Math.max(effect, 0) / data.axis.linear), bottom, 6);
  for (const word of words) [word.x, word.y] = [x(word.total), y(word.effect)];
  const steps = x(100) - x(10) > 220 ? [1, 2, 5] : [1];
  const across = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => steps.map((step) => step * 10 ** power));
  const radius = words.length > 3000 ? 1.5 : 2.1;
  const dot = (word, r) => `M${word.x.toFixed(1)} ${(word.y - r).toFixed(1)}` +
    (word.group === "name" ? `l${r * 1.2} ${r * 2}h${-r * 2.4}z` : `a${r} ${r} 0 1 0 .01 0z`);
  plot.replaceChildren(
    ...across.filter((n) => x(n) > left && x(n) < width - 26).flatMap((n) => [
      svg("line", { x1: x(n), x2: x(n), y1: 0, y2: bottom }),
      svg("text", { x: x(n), y: bottom + 13, "text-anchor": "middle" }, count(n))]),
    ...data.axis.ticks.filter((effect) => y(effect) > 6 && y(effect) < bottom).flatMap((effect) => [
      svg("line", { x1: left, x2: width, y1: y(effect), y2: y(effect) }),
      svg("text", { x: left - 5, y: y(effect) + 4, "text-anchor": "end" }, effect ? String(effect) : "≤ 0")]),
    svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, "Occurrences"),
    svg("text", { transform: `translate(10 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Difference in context (effect)"),
    ...["none", "other", "name", "main"].map((group) =>
      svg("path", { class: group, d: inGroup(group).map((word) => dot(word, radius)).join("") })),
  );
  plot.append(svg("g", { id: "labels" }), svg("g", { id: "chosen" }), svg("g", { id: "hovered", class: "pointed" }));
  state.frame = { left, right: width, top: 0, bottom };
  drawLabels();
}

// The chosen word has first choice of a place.
function drawLabels() {
  const { frame, chosen } = state, layer = byId("labels");
  const leading = [...new Set([chosen, ...inGroup("main"), ...inGroup("name")])].filter(Boolean).slice(0, LABELS);
  layer.replaceChildren();
  point("chosen", chosen);
  const taken = leading.map((word) => ({ left: word.x - 3, right: word.x + 3, top: word.y - 3, bottom: word.y + 3 }));
  const isFree = (box) =>
    box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom &&
    !taken.some((other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom);
  for (const word of leading) {
    const label = layer.appendChild(svg("text", { class: word === chosen ? "label chosen" : "label", "data-word": word.word }, word.word));
    const width = label.getComputedTextLength() + 2;
    const gap = word === chosen ? 7 : 4;
    const places = [[gap, -7], [-gap - width, -7], [-width / 2, -14 - gap], [-width / 2, gap]]
      .map(([dx, dy]) => ({ left: word.x + dx, right: word.x + dx + width, top: word.y + dy, bottom: word.y + dy + 14 }));
    const box = places.find(isFree) ?? (word === chosen && places[+(word.x > frame.right / 2)]);
    if (!box) { label.remove(); continue; }
    taken.push(box);
    fill(label, { x: box.left + 1, y: box.bottom - 3.5 }, []);
    layer.append(svg("circle", { class: "ring", cx: word.x, cy: word.y, r: 2.8 }));
  }
}

function point(id, word) {
  byId(id).replaceChildren();
  if (!word) return;
  byId(id).append(svg("circle", { cx: word.x, cy: word.y, r: 5.5 }));
  if (id !== "hovered") return;
  const side = word.x > byId("plot").clientWidth * 0.7 ? -1 : 1;
  byId(id).append(svg("text", { x: word.x + 9 * side, y: Math.max(word.y - 8, 12), "text-anchor": side > 0 ? "start" : "end" }, word.word));
}

function wordAt(event) {
  if (event.target.dataset.word) return byWord.get(event.target.dataset.word);
  const { left, top } = byId("plot").getBoundingClientRect();
  let best = null, least = 14;
  for (const word of words) {
    const distance = Math.hypot(word.x + left - event.clientX, word.y + top - event.clientY);
    if (distance < least) [best, least] = [word, distance];
  }
  return best;
}

byId("plot").onpointermove = (event) => {
  const word = wordAt(event);
  byId("plot").classList.toggle("near", Boolean(word));
  point("hovered", word);
};
byId("plot").onpointerleave = () => point("hovered", null);
byId("plot").onclick = (event) => { const word = wordAt(event); if (word) choose(word, true); };
byId("search").oninput = () => relist({});
byId("search").onkeydown = (event) => { if (event.key === "Enter") byId("table").tBodies[0].rows[0]?.click(); };
byId("more").onclick = () => { state.shown += 5 * PAGE; drawTable(); };

drawControls();
drawTable();
drawPlot();
new ResizeObserver(drawPlot).observe(byId("plot"));
if (state.group === "all") byId("detail").append("Choose a word in the table or the plot to see how each side uses it.");
else choose(inGroup(state.group)[0], false);
