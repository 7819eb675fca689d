// Making things fit. No text is ever cut off: it gets smaller type, and more lines where its height allows.
"use strict";

const TEXT_SIZES = [0.92, 0.84, 0.76, 0.68, 0.6, 0.53, 0.46, 0.4, 0.34, 0.28];
const LINE_ROOM = 1.25; // In ems of the usual size, for each of a text's --lines. Two lines fit in it at 0.6.
const PAGE_SIZES = [1, 0.94, 0.88, 0.8, 0.7, 0.6];
const UPRIGHT_PAGE_SIZES = [1, 0.9, 0.8]; // Past that, a phone had better scroll.

// Text that keeps within its parent's width, and within the height of so many `--lines` (one, unless the CSS says).
function fitted(...words) {
  return make("span.fitted", words);
}

function fittedName(name) {
  return fitted(make("bdi", name));
}

// All texts try each size together, so that the page is laid out once for a size and not once for a text.
function fitTexts() {
  const nodes = findAll(".fitted");
  nodes.forEach(node => {
    node.style.fontSize = "";
    node.classList.remove("broken");
  });
  const tooLarge = ({ node, room }) => node.scrollWidth > node.clientWidth + 1 || node.offsetHeight > room;
  let texts = nodes.map(node => {
    const style = getComputedStyle(node);
    return { node, room: parseFloat(style.fontSize) * LINE_ROOM * (Number(style.getPropertyValue("--lines")) || 1) };
  });
  for (const size of TEXT_SIZES) {
    texts = texts.filter(tooLarge);
    texts.forEach(({ node }) => {
      node.style.fontSize = `${size}em`;
      node.classList.toggle("broken", size < 0.5); // By now a very long word is easier to read in two parts.
    });
  }
}

// A TV cannot scroll, so when long lines leave a scene too little room, the whole page gets a little smaller.
function shrinkToFit() {
  const parts = findAll("header, #top, #stalls, footer");
  const room = document.documentElement.clientHeight + 2;
  const overflows = () => parts.reduce((sum, part) => sum + part.offsetHeight, 0) > room;
  const isUpright = window.matchMedia("(orientation: portrait)").matches;
  const sizes = isUpright ? (document.querySelector(".slide") ? [1] : UPRIGHT_PAGE_SIZES) : PAGE_SIZES;
  for (const size of sizes) {
    document.documentElement.style.setProperty("--shrink", String(size));
    fitTexts();
    if (!overflows()) break;
  }
}
