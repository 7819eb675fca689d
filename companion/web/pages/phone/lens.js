// Opens the phone's camera with the right lens, and offers the others. Also what the page remembers across a reload.
"use strict";

const LONGEST_SIDE = 1920;
const SHORTEST_SIDE = 1080;

// A browser that blocks cookies throws at the mere mention of its storage. The page then remembers until it is closed.
function storageOrObject(getStorage) {
  try {
    return Object.assign(getStorage(), { usable: "yes" });
  } catch (error) {
    return {};
  }
}

const thisTab = storageOrObject(() => sessionStorage);
const thisPhone = storageOrObject(() => localStorage);

// Asked only for a back camera, some phones give their ultra-wide lens, or another one after each lock. So the lens is
// settled once, and from then on asked for by its id.
async function openCamera() {
  if (thisPhone.lens) {
    try {
      return await openLens({ deviceId: { exact: thisPhone.lens } });
    } catch (error) {
      if (error.name === "NotAllowedError") throw error; // Any other means that this lens is gone, or will not start.
    }
  }
  const anyBack = { facingMode: { ideal: "environment" } };
  const stream = await openLens(anyBack); // Only now does the browser name its lenses.
  const main = mainLens(await lenses());
  thisPhone.lens = main ? main.deviceId : lensOf(stream);
  if (thisPhone.lens === lensOf(stream)) return stream;
  closeCamera(stream); // Most phones run one lens at a time.
  return openLens({ deviceId: { exact: thisPhone.lens } }).catch(() => openLens(anyBack));
}

function openLens(which) {
  const size = { width: { ideal: LONGEST_SIDE }, height: { ideal: SHORTEST_SIDE }, frameRate: { ideal: 15 } };
  return navigator.mediaDevices.getUserMedia({ video: { ...which, ...size } });
}

function closeCamera(stream) {
  if (stream) stream.getTracks().forEach(track => track.stop());
}

function lensOf(stream) {
  return stream.getVideoTracks()[0].getSettings().deviceId || "";
}

async function lenses() {
  return (await navigator.mediaDevices.enumerateDevices()).filter(device => device.kind === "videoinput");
}

// No browser says which it is, but it has the plainest name: "Back Camera" beside "Back Ultra Wide Camera" on an
// iPhone, and "camera2 0, facing back" beside "camera2 2, facing back" on Android.
function mainLens(all) {
  const facing = lens => (lens.getCapabilities && lens.getCapabilities().facingMode) || [];
  const back = all.filter(lens => facing(lens).includes("environment") || /\b(back|rear)\b/i.test(lens.label));
  return back.sort((a, b) => a.label.length - b.label.length || a.label.localeCompare(b.label))[0];
}

async function showLenses(stream) {
  const all = await lenses();
  const menu = byId("lens");
  fill(menu, all.map(lens => [lens.deviceId, lens.label]), () =>
    all.map((lens, index) => new Option(`Lens ${index + 1}: ${lens.label}`, lens.deviceId))
  );
  menu.value = lensOf(stream);
  menu.hidden = all.length < 2;
}
