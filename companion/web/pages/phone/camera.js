// Sends the back camera's frames to the laptop, one at a time, and carries on by itself after any interruption.
// In a game of one photo an event, it sends none, and is only a viewfinder.
"use strict";

const BEST_QUALITY = 0.7; // About 150 kB a frame.
const SLOW_WIFI_QUALITY = 0.45;
const SLOW_UPLOAD_MS = 500;
const UPLOAD_TIMEOUT_MS = 5000;
const WAIT_FOR_OTHER_PHONE_MS = 4000; // The laptop takes 2.5 s to find that a phone has gone.
const ASKING_MS = 2000; // A camera that takes longer to open is waiting for somebody to allow it.
const RESTART_AFTER_MS = 15000; // How long a black or frozen picture lasts before the page tries a restart by itself.
const UNWANTED_MS = 2000; // Longer than the gap between a game and its rematch.
const PHOTO_QUALITY = 0.92;
const FAULTS_BY_ERROR = { NotAllowedError: "refused", SecurityError: "refused", NotFoundError: "missing", TypeError: "missing" };

const video = document.querySelector("video");
const frameCanvas = document.createElement("canvas");
// The tab's name outlasts a reload, so that the page is not taken for a second phone.
const device = thisTab.device || (thisTab.device = Math.random().toString(36).slice(2));

let currentRun = null; // Each start of the camera is a run, and ends the one before.
let unwantedTimer = null;
let hasHeard = false;

const greeting = fetch("camera").then(answer => answer.json()).catch(() => ({ faults: {} }));
const isViewfinder = () => Boolean(lastHeard) && lastHeard.mode === "snap";
const pause = ms => new Promise(resolve => setTimeout(resolve, ms));

function reportFault(fault) {
  postJson(`fault?device=${device}`, { fault }, { keepalive: true }).catch(() => {}); // Even as the page closes.
}

// Tells the laptop, and says the same here.
async function showFault(fault, run) {
  reportFault(fault);
  const { faults } = await greeting;
  if (run === currentRun) showTrouble(faults[fault] || "The camera does not work. Reload this page.");
}

function showTrouble(text) {
  showAim(null, "");
  advise(text, "bad");
}

async function startCamera(takeOver) {
  stopCamera();
  const run = (currentRun = { takeOver, stream: null, quality: BEST_QUALITY, turnedAwayAt: null, awayWith: null, wellAt: 0 });
  showTakeOver(false);
  const asking = setTimeout(() => run === currentRun && showFault("asking", run), ASKING_MS);
  try {
    run.stream = await openCamera();
  } catch (error) {
    if (run === currentRun) giveUp(FAULTS_BY_ERROR[error.name] || "busy");
    return;
  } finally {
    clearTimeout(asking);
  }
  if (run !== currentRun) return closeCamera(run.stream);

  thisTab.started = "yes"; // After a reload, the page starts again by itself.
  run.wellAt = performance.now();
  video.srcObject = run.stream;
  video.play().catch(() => {}); // A later start interrupts this one's play().
  showPicture(true);
  showLenses(run.stream);
  while (run === currentRun) {
    const began = performance.now();
    const interval = await sendFrame(run);
    await pause(interval - (performance.now() - began));
  }
}

function stopCamera() {
  closeCamera(currentRun && currentRun.stream);
  currentRun = null;
}

// The camera stays off until somebody starts it. The laptop is told of `fault`, if there is one.
function giveUp(fault) {
  if (currentRun) currentRun.awayWith = fault;
  stopCamera();
  thisTab.started = "";
  showPicture(false);
  if (fault === "stopped" && isViewfinder()) return advise("", "");
  if (fault) showFault(fault, null);
}

// A hidden page only switches its camera off, since an iPhone would ask for permission to open it again.
function setAway(fault) {
  if (!currentRun || (fault && currentRun.awayWith)) return; // A page that closes is hidden too.
  Object.assign(currentRun, { awayWith: fault, wellAt: performance.now() });
  if (currentRun.stream) currentRun.stream.getVideoTracks()[0].enabled = !fault;
  if (fault) reportFault(fault);
}

function showPicture(shown) {
  if (byId("picture").hidden === shown) restAllButtons();
  document.body.classList.toggle("started", shown);
  byId("picture").hidden = byId("tools").hidden = !shown;
  showStart();
}

// It is the main thing to press only while the laptop waits for a picture.
function showStart() {
  const { filming, trouble, game, mode, moves, dialog } = lastHeard;
  const isOffered = filming && byId("picture").hidden && byId("take-over").hidden && !(mode === "snap" && game === "preview");
  const isAwaited = isOffered && Boolean(trouble) && !dialog.choices.some(choice => choice.does === "photo");
  byId("start").hidden = !isOffered;
  byId("start").className = isAwaited ? "main" : "";
  const place = byId(isAwaited ? "controls" : "top-line");
  if (byId("start").parentNode !== place) place.append(byId("start"));
  byId("welcome").hidden = !(isAwaited && mode === "table" && game !== "preview" && !moves);
}

function showTakeOver(shown) {
  if (byId("take-over").hidden === shown) restAllButtons();
  byId("take-over").hidden = !shown;
  showStart();
}

// One that comes or goes moves the others.
function restAllButtons() {
  rest(byId("controls").querySelectorAll("button.choice, #start, #take-over, #tools button"));
}

function captureFrame(quality, { isWhole = false } = {}) {
  const sides = [video.videoWidth, video.videoHeight];
  const scale = isWhole ? 1 : Math.min(1, LONGEST_SIDE / Math.max(...sides), SHORTEST_SIDE / Math.min(...sides));
  const [width, height] = sides.map(side => Math.round(side * scale));
  if (frameCanvas.width !== width || frameCanvas.height !== height) Object.assign(frameCanvas, { width, height });
  frameCanvas.getContext("2d").drawImage(video, 0, 0, width, height);
  // Not toBlob, which on Android waits up to 13 seconds for the browser to be idle.
  const letters = atob(frameCanvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Blob([bytes], { type: "image/jpeg" });
}

// Gives the milliseconds from this frame to the next. The next is captured only once this one has arrived, so slow
// Wi-Fi leaves frames out and never queues them.
async function sendFrame(run) {
  const track = run.stream.getVideoTracks()[0];
  if (run.awayWith) return RETRY_MS / 4;
  if (track.readyState === "ended") {
    startCamera(false);
    return 0;
  }
  // During a call, the video keeps its last picture or goes black, which must not be taken for the table.
  if (track.muted) showFault("muted", run);
  if (video.paused) video.play().catch(() => {});
  if (track.muted || video.paused || video.readyState < video.HAVE_CURRENT_DATA) return RETRY_MS / 4;
  if (isViewfinder()) {
    showAim(null, "");
    advise("", "");
    return RETRY_MS / 4;
  }

  try {
    const body = captureFrame(run.quality);
    const began = performance.now();
    const url = `frame?device=${device}${run.takeOver ? "&take_over" : ""}`;
    const answer = await fetch(url, { method: "POST", body, signal: abortAfter(UPLOAD_TIMEOUT_MS) });
    const text = await answer.text();
    adaptQuality(run, performance.now() - began);
    // This frame may have arrived after the page said why it was leaving, and cleared that.
    if (run.awayWith && (run === currentRun || !currentRun)) reportFault(run.awayWith);
    if (run !== currentRun) return 0;
    return answer.ok ? accepted(run, JSON.parse(text)) : refused(run, answer.status, text);
  } catch (error) {
    run.quality = SLOW_WIFI_QUALITY;
    if (run === currentRun) showTrouble("The laptop does not answer. Check the Wi-Fi. Trying again…");
    return RETRY_MS / 2;
  }
}

function adaptQuality(run, uploadMs) {
  if (uploadMs > SLOW_UPLOAD_MS) run.quality = SLOW_WIFI_QUALITY;
  if (uploadMs < SLOW_UPLOAD_MS / 4) run.quality = BEST_QUALITY;
}

function accepted(run, answer) {
  Object.assign(run, { takeOver: false, turnedAwayAt: null });
  showTakeOver(false);
  showAim(answer.aim, answer.picture_fault || answer.trouble);
  if (!answer.picture_fault) run.wellAt = performance.now();
  if (performance.now() - run.wellAt > RESTART_AFTER_MS) startCamera(false);
  return 1000 / answer.per_second;
}

function refused(run, status, reason) {
  if (status === 409) {
    askToTakeOver(run);
  } else if (status === 404) {
    giveUp(null);
    showTrouble(lostMessage(true));
  } else {
    showTrouble(reason);
  }
  return RETRY_MS / 2;
}

// The other page may be this phone's own, just closed. So it tries a little longer, and then only if it is told to.
function askToTakeOver(run) {
  run.turnedAwayAt = run.turnedAwayAt || performance.now();
  showTakeOver(true);
  showTrouble("Another phone is the camera. Should this one take over?");
  if (performance.now() - run.turnedAwayAt > WAIT_FOR_OTHER_PHONE_MS) giveUp(null);
}

// The camera runs only while the laptop uses it. On a stand, it starts by itself for the next game and after a reload.
function followTheLaptop({ filming, mode, game }, isFirst) {
  if (filming) {
    clearTimeout(unwantedTimer);
    unwantedTimer = null;
    if (!currentRun && thisTab.started && (isFirst || (mode !== "snap" && game !== "count"))) startCamera(false);
  } else if (!unwantedTimer) {
    unwantedTimer = setTimeout(putCameraAway, UNWANTED_MS);
  }
  showStart();
}

function putCameraAway() {
  stopCamera();
  showPicture(false);
  showTakeOver(false);
  showTrouble("");
}

function showGame(state) {
  lost = "";
  const isOnlyAForm = state.game === "preview" && state.mode === "snap"; // A passing line would move its fields.
  gameTrouble = state.idle || isOnlyAForm ? "" : [state.status !== "finished" && state.trouble, state.unsaved].filter(Boolean).join(" ");
  showAdvice();
  showBoard(state);
  followTheLaptop(state, !hasHeard);
  hasHeard = true;
}

function showLaptopGone(message) {
  lost = message;
  showAdvice();
}

grabPhoto = () => (isViewfinder() && currentRun && video.videoWidth ? captureFrame(PHOTO_QUALITY, { isWhole: true }) : null);
byId("start").onclick = byId("restart").onclick = () => {
  restAllButtons();
  startCamera(false);
};
byId("take-over").onclick = () => startCamera(true);
byId("stop").onclick = () => giveUp("stopped");
byId("lens").onchange = () => {
  thisPhone.lens = byId("lens").value;
  startCamera(false);
};
document.addEventListener("visibilitychange", () => setAway(document.hidden ? "hidden" : null));
window.addEventListener("pagehide", () => setAway("closed"));
window.addEventListener("pageshow", () => setAway(document.hidden ? "hidden" : null));

keepAwake();
hearTheGame(showGame, showLaptopGone);
