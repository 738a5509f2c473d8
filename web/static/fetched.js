// The app's `lookUp`: a word's details, from the word's own page. packed.js is the report's, and says what it gives.
"use strict";

const wordAddress = document.currentScript.dataset.address;

async function lookUp(typed) {
  try {
    const response = await fetch(wordAddress + encodeURIComponent(typed));
    const detail = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("detail");
    if (response.status === 503) pause(1).then(() => dispatchEvent(new Event("hashchange")));
    return { word: detail.dataset.spelled ?? typed, nodes: [...detail.childNodes], isKnown: response.status !== 404 };
  } catch {
    return { word: typed, nodes: ["The app has stopped, or was started anew. Open the address that it printed."], isKnown: true };
  }
}
