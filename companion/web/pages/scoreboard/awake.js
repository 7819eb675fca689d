// Keeps the screen lit while nobody touches it, and shows the line #stay-awake for as long as it may not.
"use strict";

const REWIND_SECONDS = 5; // The film lasts ten.

// It asks again at each tap or key, since some browsers agree only just after one.
function keepAwake() {
  const showHeld = isHeld => (byId("stay-awake").hidden = isHeld);
  const ask = navigator.wakeLock ? byWakeLock(showHeld) : byFilm(showHeld);
  const askIfShown = () => document.hidden || ask();
  ["click", "touchend", "keydown", "visibilitychange"].forEach(kind => document.addEventListener(kind, askIfShown));
  ask();
}

// The system takes a lock back when the page is hidden, and may do so when the battery is low.
function byWakeLock(showHeld) {
  let lock = null;
  function ask() {
    if (lock && !lock.released) return;
    navigator.wakeLock.request("screen").then(
      granted => {
        lock = granted;
        showHeld(true);
        granted.addEventListener("release", () => {
          lock = null;
          showHeld(false);
          setTimeout(ask, RETRY_MS);
        });
      },
      () => showHeld(false)
    );
  }
  return ask;
}

// Plain HTTP and older browsers have no wake lock, but a film that is playing keeps the screen lit. Chromium counts a
// muted one if it fills a fifth of the screen. Safari counts only one that has sound, is not muted and does not loop.
function byFilm(showHeld) {
  const film = document.body.appendChild(make("video.blank"));
  const play = muted => {
    film.muted = muted;
    return Promise.resolve(film.play());
  };
  film.setAttribute("playsinline", "");
  film.src = "blank.mp4";
  film.ontimeupdate = () => film.currentTime > REWIND_SECONDS && (film.currentTime = 0);
  film.onplaying = film.onpause = film.onvolumechange = film.onerror = () =>
    showHeld(!(film.paused || film.muted || film.error));
  const ask = () => play(false).catch(() => play(true)).catch(() => showHeld(false));
  film.onended = ask;
  return ask;
}
