// Pages of one scene that take turns on a TV. An upright screen scrolls, so its style sheet shows them all at once.
"use strict";

const SLIDE_MS = 14000;
const TURNING_KEYS = { 37: -1, 39: 1 }; // By code, since an old TV names its arrow keys in its own way.

let slideTimer = null;
let slideShown = 0;

function slide(kind, title, ...children) {
  return make(`.slide.${kind}`, title && make("h2.slide-title", title), children);
}

// Call this whenever new slides have been put on the page.
function startSlides() {
  turnToSlide(0);
}

function turnToSlide(index) {
  const slides = findAll(".slide");
  clearTimeout(slideTimer);
  if (slides.length === 0) return;
  slideShown = (index + slides.length) % slides.length;
  slides.forEach((node, place) => {
    if (node.classList.contains("current")) node.classList.add("seen");
    node.classList.toggle("current", place === slideShown);
  });
  fill(byId("progress"), [slides.length, slideShown], () =>
    slides.length > 1 && slides.map((_, place) => make(place === slideShown ? ".mark.slide-mark.now" : ".mark.slide-mark"))
  );
  shrinkToFit();
  slideTimer = setTimeout(() => turnToSlide(slideShown + 1), SLIDE_MS);
}

document.addEventListener("keydown", event => {
  if (event.keyCode in TURNING_KEYS) turnToSlide(slideShown + TURNING_KEYS[event.keyCode]);
});
document.addEventListener("click", event => {
  if (event.target instanceof Element && event.target.closest(".slide")) turnToSlide(slideShown + 1);
});
