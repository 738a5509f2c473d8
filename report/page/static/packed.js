// The report's `lookUp`: a word's details, from the gzipped blocks inside the page.
"use strict";

const packed = JSON.parse(byId("packed").textContent);

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

let vocabulary;

// Gives { word, nodes, isKnown }: the word as the result spells it, what to show, and whether the text has it.
async function lookUp(typed) {
  const plain = typed.replace(/\s+/g, "_"), lower = plain.toLowerCase().replaceAll("’", "'");
  const rendered = async (word) => {
    const block = packed.blocks.find(([words]) => words.includes(word));
    if (!block) return null;
    const holder = html("template", {});
    holder.innerHTML = (await unpack(block[1]))[block[0].indexOf(word)]; // escaped by the template that made it
    return { word, nodes: [holder.content], isKnown: true };
  };
  const told = (word, text, isKnown) => ({ word, nodes: [html("h2", {}, word), html("p", { class: "said" }, text)], isKnown });
  const own = await rendered(plain);
  if (own) return own;
  const { reasons, lemmas, otherwise } = await (vocabulary ??= unpack(packed.vocabulary));
  for (const word of [plain, lower, ...lemmas.filter(([form]) => form === lower).map(([, lemma]) => lemma)]) {
    const reason = reasons.find(([, words]) => words.includes(word));
    const found = (await rendered(word)) ?? (reason && told(word, reason[0], true));
    if (found) return found;
  }
  if (/[\p{Nd}@/]/u.test(plain)) return told(typed, "It was not tested. This file has no counts of numbers and addresses.", false);
  if (plain !== typed) return told(typed, "It was not tested: the words of a phrase are tested one by one, unless they were joined.", false);
  return told(typed, otherwise, false);
}

document.querySelector(".list-download a").onclick = async (event) => {
  event.preventDefault();
  const file = new Blob([await unpack(packed.table)], { type: "text/csv" });
  html("a", { href: URL.createObjectURL(file), download: event.target.download }).click();
};
