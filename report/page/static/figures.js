// A figure that is inside the page is downloaded from its own image.
"use strict";

addEventListener("click", ({ target }) => {
  if (target.matches(".of-image a")) target.href = target.closest("figure").querySelector("img").src;
});
