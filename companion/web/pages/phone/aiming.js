// Draws what the laptop has read over the phone's own picture, so that one person can aim it.
"use strict";

const READ_COLOUR = "#7fd470";
const UNREAD_COLOUR = "#ffc83a";

// `tone` is "good", "poor" or "bad".
function advise(text, tone) {
  fill(byId("advice"), text, () => text);
  byId("advice").className = tone;
}

function showAim(aim, trouble) {
  const seats = aim ? aim.seats : [];
  fill(byId("seats"), seats, () =>
    seats.map(seat => make(seat.seen ? "li.seen" : "li", seat.seen ? "✓ " : "? ", seat.player))
  );
  drawOutlines(aim ? aim.outlines : []);
  const advice = [trouble, ...(aim ? aim.advice : [])].filter(Boolean);
  const good = aim && aim.good && !trouble;
  advise(advice.join(" ") || (good ? "The picture is good." : "The laptop is getting the picture."), good ? "good" : "poor");
}

// The canvas has the video's shape and is fitted to its box in the same way, so the two line up.
function drawOutlines(outlines) {
  const video = document.querySelector("video");
  const canvas = byId("picture").querySelector("canvas");
  canvas.width = video.videoWidth;
  canvas.height = video.videoHeight;
  const pen = canvas.getContext("2d");
  const unit = Math.max(canvas.width, canvas.height) / 200;
  pen.lineJoin = "round";
  pen.font = `700 ${9 * unit}px Show, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";

  for (const outline of outlines) {
    const corners = outline.corners.map(([x, y]) => [x * canvas.width, y * canvas.height]);
    pen.beginPath();
    corners.forEach(([x, y]) => pen.lineTo(x, y));
    pen.closePath();
    pen.lineWidth = 1.2 * unit;
    pen.strokeStyle = pen.fillStyle = outline.read ? READ_COLOUR : UNREAD_COLOUR;
    pen.stroke();
    const label = outline.player ? `✓ ${outline.player}` : outline.read ? "" : "?";
    const [middleX, middleY] = [0, 1].map(axis => (corners[0][axis] + corners[2][axis]) / 2);
    pen.lineWidth = 2.5 * unit;
    pen.strokeStyle = "#14173a";
    pen.strokeText(label, middleX, middleY, 45 * unit);
    pen.fillText(label, middleX, middleY, 45 * unit);
  }
}
