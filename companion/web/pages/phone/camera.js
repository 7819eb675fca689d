// Sends the back camera's frames to the laptop, one at a time, and carries on by itself after any interruption.
"use strict";

const LONGEST_SIDE = 1920;
const SHORTEST_SIDE = 1080;
const BEST_QUALITY = 0.7; // About 150 kB a frame.
const SLOW_WIFI_QUALITY = 0.45;
const SLOW_UPLOAD_MS = 500;
const UPLOAD_TIMEOUT_MS = 5000;
const WAIT_FOR_OTHER_PHONE_MS = 4000; // The laptop takes 2.5 s to find that a phone has gone.
const FAULTS_BY_ERROR = { NotAllowedError: "refused", SecurityError: "refused", NotFoundError: "missing", TypeError: "missing" };

const video = document.querySelector("video");
const frameCanvas = document.createElement("canvas");
// These two outlast a reload, so that the page starts again by itself and is not taken for a second phone.
const device = sessionStorage.device || (sessionStorage.device = Math.random().toString(36).slice(2));
const wasTheCamera = () => Boolean(sessionStorage.started);

let currentRun = null; // Each start of the camera is a run, and ends the one before.
let wakeLock = null;

const greeting = fetch("camera").then(answer => answer.json()).catch(() => ({ faults: {} }));
const pause = ms => new Promise(resolve => setTimeout(resolve, ms));

function reportFault(fault) {
  postJson(`fault?device=${device}`, { fault }).catch(() => {});
}

async function startCamera(takeOver) {
  stopCamera();
  const run = (currentRun = { takeOver, stream: null, quality: BEST_QUALITY, turnedAwayAt: null, leftWith: null });
  byId("take-over").hidden = true;
  byId("start").hidden = false;
  keepAwake(); // Safari allows this only just after a tap, and asking for the camera may take longer.
  try {
    run.stream = await navigator.mediaDevices.getUserMedia({
      video: {
        facingMode: { ideal: "environment" },
        width: { ideal: LONGEST_SIDE },
        height: { ideal: SHORTEST_SIDE },
        frameRate: { ideal: 15 },
      },
    });
  } catch (error) {
    const fault = FAULTS_BY_ERROR[error.name] || "busy";
    reportFault(fault);
    return giveUp((await greeting).faults[fault] || error.message, run);
  }
  if (run !== currentRun) return releaseCamera(run);

  sessionStorage.started = "yes";
  video.srcObject = run.stream;
  video.play().catch(() => {}); // A later start interrupts this one's play().
  showPicture(true);
  while (run === currentRun) {
    const began = performance.now();
    const interval = await sendFrame(run);
    await pause(interval - (performance.now() - began));
  }
}

function releaseCamera(run) {
  if (run && run.stream) run.stream.getTracks().forEach(track => track.stop());
}

function stopCamera() {
  releaseCamera(currentRun);
  currentRun = null;
  if (wakeLock) wakeLock.release();
  wakeLock = null;
}

function giveUp(reason, run) {
  if (run !== currentRun) return;
  stopCamera();
  sessionStorage.removeItem("started");
  showPicture(false);
  showAim(null, "");
  advise(reason, "bad");
}

function showPicture(shown) {
  document.body.classList.toggle("started", shown);
  byId("picture").hidden = !shown;
  byId("welcome").hidden = shown;
  if (!shown) byId("start").textContent = "Start camera";
}

async function keepAwake() {
  try {
    wakeLock = await navigator.wakeLock.request("screen");
    byId("stay-awake").hidden = true;
  } catch (error) {
    byId("stay-awake").hidden = false; // An older phone, or one that is saving its battery.
  }
}

function captureFrame(quality) {
  const sides = [video.videoWidth, video.videoHeight];
  const scale = Math.min(1, LONGEST_SIDE / Math.max(...sides), SHORTEST_SIDE / Math.min(...sides));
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
  if (track.readyState === "ended") {
    startCamera(false);
    return 0;
  }
  // During a call, the video keeps its last picture or goes black, which must not be taken for the table.
  if (track.muted) reportFault("busy");
  if (video.paused) video.play().catch(() => {});
  if (track.muted || video.paused || video.readyState < video.HAVE_CURRENT_DATA) return RETRY_MS / 4;

  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), UPLOAD_TIMEOUT_MS);
  try {
    const body = captureFrame(run.quality);
    const began = performance.now();
    const url = `frame?device=${device}${run.takeOver ? "&take_over" : ""}`;
    const answer = await fetch(url, { method: "POST", body, signal: timeout.signal });
    const text = await answer.text();
    adaptQuality(run, performance.now() - began);
    // This frame may have arrived after the page said why it was leaving, and cleared that.
    if (run.leftWith && !currentRun) reportFault(run.leftWith);
    if (run !== currentRun) return 0;
    return answer.ok ? accepted(run, JSON.parse(text)) : refused(run, answer.status, text);
  } catch (error) {
    run.quality = SLOW_WIFI_QUALITY;
    if (run === currentRun) {
      showAim(null, "");
      advise("The laptop does not answer. Check the Wi-Fi, and that the companion is running. Trying again…", "bad");
    }
    return RETRY_MS / 2;
  } finally {
    clearTimeout(timer);
  }
}

function adaptQuality(run, uploadMs) {
  if (uploadMs > SLOW_UPLOAD_MS) run.quality = SLOW_WIFI_QUALITY;
  if (uploadMs < SLOW_UPLOAD_MS / 4) run.quality = BEST_QUALITY;
}

function accepted(run, answer) {
  Object.assign(run, { takeOver: false, turnedAwayAt: null });
  byId("take-over").hidden = true;
  byId("start").textContent = "Start camera again";
  byId("photo").hidden = !answer.photos;
  showAim(answer.aim, answer.trouble);
  return 1000 / answer.per_second;
}

function refused(run, status, reason) {
  if (status === 404) {
    giveUp("The companion was started afresh. Scan its new code.", run);
  } else if (status === 409) {
    askToTakeOver(run);
  } else {
    advise(reason, "bad");
  }
  return RETRY_MS / 2;
}

// The other page may be this phone's own, just closed. So it tries a little longer, and then only if it is told to.
function askToTakeOver(run) {
  const question = "Another phone is the camera. Should this one take over?";
  run.turnedAwayAt = run.turnedAwayAt || performance.now();
  byId("take-over").hidden = false;
  showAim(null, "");
  advise(question, "bad");
  if (performance.now() - run.turnedAwayAt > WAIT_FOR_OTHER_PHONE_MS) {
    giveUp(question, run);
    byId("start").hidden = true;
  }
}

// The phone's own camera app takes the photo, at its full size.
async function sendPhoto(input) {
  const news = byId("photo-news");
  const photo = input.files[0];
  if (!photo) return;
  news.textContent = "Sending the photo…";
  try {
    const answer = await fetch("photo", { method: "POST", body: photo });
    news.textContent = answer.ok ? "✓ The photo is on the laptop." : await answer.text();
  } catch (error) {
    news.textContent = "The photo did not get through. Check the Wi-Fi, and take it again.";
  }
  input.value = "";
}

function leave(fault) {
  if (currentRun) reportFault((currentRun.leftWith = fault));
  stopCamera();
}

byId("start").onclick = () => startCamera(false);
byId("take-over").onclick = () => startCamera(true);
document.addEventListener("click", () => currentRun && !byId("stay-awake").hidden && keepAwake());
byId("photo").onchange = event => sendPhoto(event.target);
document.addEventListener("visibilitychange", () => (document.hidden ? leave("hidden") : wasTheCamera() && startCamera(false)));
window.addEventListener("pagehide", () => leave("closed"));
greeting.then(answer => (byId("photo").hidden = !answer.photos));

hearTheGame(
  snapshot => {
    const headline = snapshot.question && snapshot.question.holds_play ? "" : snapshot.latest.split("\n")[0];
    fill(byId("latest"), headline, () => headline);
    showRemote(snapshot);
  },
  () => {}
);
if (wasTheCamera()) startCamera(false);
