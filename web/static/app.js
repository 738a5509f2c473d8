// What any page of the app may do: keep the key, wait for a command, show a hit, and follow a comparison.
"use strict";

const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

// gate.py says why.
localStorage.setItem("key", document.documentElement.dataset.root.slice(1));

async function reloadOnceFree() {
  do await pause(1);
  while ((await fetch(location.href, { method: "HEAD" })).status === 503);
  location.reload();
}

// Two versions that stand side by side scroll by themselves, each to its own hit.
function showHits() {
  const hits = [...document.querySelectorAll(".paragraphs")].map((text) => [text, text.querySelector("mark")]);
  for (const [text, hit] of hits.filter(([, hit]) => hit)) {
    if (text.scrollHeight > text.clientHeight) text.scrollTop = hit.offsetTop - text.clientHeight / 2;
    else if (text.closest("#version-1") && !location.hash) hit.scrollIntoView({ block: "center" });
  }
}

async function follow(job) {
  const bar = job.querySelector("progress");
  for (;;) {
    const { is_running, step, share } = await (await fetch(job.dataset.address)).json();
    if (!is_running) return location.reload();
    const isMeasured = share > 0 && share < 1, label = share < 1 ? step : "Working";
    if (job.querySelector("#step").textContent !== label) job.querySelector("#step").textContent = label;
    if (isMeasured) bar.value = share;
    else bar.removeAttribute("value");
    await pause(0.5);
  }
}

if (document.querySelector("[data-retry]")) reloadOnceFree();
if (document.querySelector("#job")) follow(document.querySelector("#job"));
showHits();
