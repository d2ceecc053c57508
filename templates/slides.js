const slides = [...document.querySelectorAll(".slide")];
const stepsOf = index => Number(slides[index].dataset.steps);
let at = 0, step = 1;

function show(index, wanted) {
  slides[at].classList.remove("current");
  at = Math.max(0, Math.min(index, slides.length - 1));
  step = Math.max(1, Math.min(wanted, stepsOf(at)));
  slides[at].classList.add("current");
  for (const part of slides[at].querySelectorAll("[data-step]")) {
    part.classList.toggle("waiting", Number(part.dataset.step) > step);
  }
}

// The address keeps the place, as #slide.step, so that reloading does not lose it.
function go(index, wanted) {
  show(index, wanted);
  history.replaceState(null, "", location.href.split("#")[0] + `#${at + 1}.${step}`);
}

function forward() {
  if (step < stepsOf(at)) go(at, step + 1);
  else if (at + 1 < slides.length) go(at + 1, 1);
}

function back() {
  if (step > 1) go(at, step - 1);
  else if (at > 0) go(at - 1, Infinity);
}

function followAddress() {
  const place = location.hash.match(/^#(\d+)(?:\.(\d+))?$/);
  const cited = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (place) show(place[1] - 1, Number(place[2] ?? 1));
  else if (cited) show(slides.indexOf(cited.closest(".slide")), Infinity);
  else show(at, step);
}

function shrink(element, isTooLarge) {
  for (let size = 98; size > 5 && isTooLarge(); size *= 0.98) element.style.fontSize = `${size}%`;
}

// Browsers differ in their fonts, so what fits elsewhere may need a little less room here.
function fit(slide) {
  for (const piece of slide.querySelectorAll(".right > math, table")) {
    const end = element => element.getBoundingClientRect().right;
    shrink(piece, () => Math.max(...[piece, ...piece.children].map(end)) > end(piece.parentNode) + 1);
  }
  for (const part of slide.querySelectorAll(".fitted")) {
    shrink(part, () => part.offsetHeight > part.parentNode.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1);
  }
}

const keys = {
  ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
  ArrowLeft: back, ArrowUp: back, PageUp: back, Backspace: back,
  Home: () => go(0, 1),
  End: () => go(Infinity, Infinity),
  f: () => document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
};
addEventListener("keydown", event => {
  if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
addEventListener("click", event => {
  if (event.target.closest("a") || !getSelection().isCollapsed) return;
  (event.clientX < innerWidth / 4 ? back : forward)();
});
addEventListener("hashchange", followAddress);
document.fonts.load('1em "Latin Modern Math"').finally(() => {
  slides.forEach(fit);
  document.body.classList.add("shown-singly");
  followAddress();
});
