// Draws what the laptop has read over the phone's own picture, so that one person can aim it.
"use strict";

let cameraAdvice = { text: "", tone: "" };
let gameTrouble = "";
let lost = ""; // What to say while the laptop is gone.

// `tone` is "good", "poor" or "bad".
function advise(text, tone) {
  cameraAdvice = { text, tone };
  showAdvice();
}

function showAdvice() {
  const { text, tone } = lost ? { text: lost, tone: "bad" } : cameraAdvice.text ? cameraAdvice : { text: gameTrouble, tone: "poor" };
  fill(byId("advice"), text, () => text);
  byId("advice").className = tone;
}

function showAim(aim, trouble) {
  const seats = aim ? aim.seats : [];
  fill(byId("seats"), seats, () =>
    seats.map(seat => make(seat.seen ? "li.seen" : "li", seat.seen ? "✓ " : "? ", seat.player))
  );
  outlineCards(aim ? aim.outlines : []);
  const advice = [trouble, ...(aim ? aim.advice : [])].filter(Boolean);
  const good = aim && aim.good && !trouble;
  advise(advice.join(" ") || (good ? "The picture is good." : "The laptop is getting the picture."), good ? "good" : "poor");
}

// The canvas has the video's shape and is fitted to its box in the same way, so the two line up.
function outlineCards(outlines) {
  const video = document.querySelector("video");
  const canvas = byId("picture").querySelector("canvas");
  canvas.width = video.videoWidth;
  canvas.height = video.videoHeight;
  const marks = outlines.map(({ corners, read, player }) => ({ corners, label: player ? `✓ ${player}` : read ? "" : "?", tone: read ? "read" : "unread" }));
  drawOutlines(canvas.getContext("2d"), marks);
}
