// The scatter plot of the tested words, and the helpers that build elements. Text only ever enters as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

// Draws `words` in the element `plot`, and calls `choose` with one that is clicked. Returns what marks a word.
function scatterPlot(plot, words, axis, choose) {
  const LABELS = 22;
  const svg = (tag, attributes, ...children) => fill(document.createElementNS(plot.namespaceURI, tag), attributes, children);
  const dotsOf = (group) => words.filter((word) => (word.group === "leading" ? "none" : word.group) === group);
  let frame = null, chosen = null;

  function scale(values, bend, from, to) {
    const bent = values.map(bend);
    const low = bent.reduce((x, y) => Math.min(x, y)), high = bent.reduce((x, y) => Math.max(x, y));
    const margin = 0.04 * (high - low) || 0.5;
    return (value) => from + ((to - from) * (bend(value) - low + margin)) / (high - low + 2 * margin);
  }

  function drawPlot() {
    const { width, height } = plot.getBoundingClientRect(), left = 52, bottom = height - 32;
    if (!width) return;
    const x = scale(words.map((word) => word.total), Math.log, left, width);
    const y = scale([0, 0.02, ...words.map((word) => word.effect)], (effect) => Math.asinh(Math.max(effect, 0) / axis.linear), bottom, 6);
    for (const word of words) [word.x, word.y] = [x(word.total), y(word.effect)];
    const steps = x(100) - x(10) > 220 ? [1, 2, 5] : [1];
    const across = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) => steps.map((step) => step * 10 ** power));
    const radius = words.length > 3000 ? 1.5 : 2.1;
    const dot = (word, r) => `M${word.x.toFixed(1)} ${(word.y - r).toFixed(1)}` +
      (word.group === "name" ? `l${r * 1.2} ${r * 2}h${-r * 2.4}z` : `a${r} ${r} 0 1 0 .01 0z`);
    plot.replaceChildren(
      ...across.filter((n) => x(n) > left && x(n) < width - 26).flatMap((n) => [
        svg("line", { x1: x(n), x2: x(n), y1: 0, y2: bottom }),
        svg("text", { x: x(n), y: bottom + 13, "text-anchor": "middle" }, n.toLocaleString("en"))]),
      ...axis.ticks.filter((effect) => y(effect) > 6 && y(effect) < bottom).flatMap((effect) => [
        svg("line", { x1: left, x2: width, y1: y(effect), y2: y(effect) }),
        svg("text", { x: left - 5, y: y(effect) + 4, "text-anchor": "end" }, effect ? String(effect) : "≤ 0")]),
      svg("text", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, "Occurrences"),
      svg("text", { transform: `translate(10 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, "Difference in context (effect)"),
      ...["none", "other", "name", "main"].map((group) =>
        svg("path", { class: group, d: dotsOf(group).map((word) => dot(word, radius)).join("") })),
    );
    plot.append(svg("g", { id: "labels" }), svg("g", { id: "chosen" }), svg("g", { id: "hovered", class: "pointed" }));
    frame = { left, right: width, top: 0, bottom };
    drawLabels();
  }

  // The chosen word has first choice of a place.
  function drawLabels() {
    if (!frame) return;
    const layer = byId("labels");
    const leading = [...new Set([chosen, ...["main", "leading", "name"].flatMap((group) => words.filter((word) => word.group === group))])].filter(Boolean).slice(0, LABELS);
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
    const side = word.x > plot.clientWidth * 0.7 ? -1 : 1;
    byId(id).append(svg("text", { x: word.x + 9 * side, y: Math.max(word.y - 8, 12), "text-anchor": side > 0 ? "start" : "end" }, word.word));
  }

  function wordAt(event) {
    if (event.target.dataset.word) return words.find((word) => word.word === event.target.dataset.word);
    const { left, top } = plot.getBoundingClientRect();
    let best = null, least = 14;
    for (const word of words) {
      const distance = Math.hypot(word.x + left - event.clientX, word.y + top - event.clientY);
      if (distance < least) [best, least] = [word, distance];
    }
    return best;
  }

  plot.onpointermove = (event) => {
    const word = wordAt(event);
    plot.classList.toggle("near", Boolean(word));
    point("hovered", word);
  };
  plot.onpointerleave = () => point("hovered", null);
  plot.onclick = (event) => { const word = wordAt(event); if (word) choose(word.word); };
  new ResizeObserver(drawPlot).observe(plot);
  return (word) => { chosen = word; drawLabels(); };
}
