// Counting bonus piles from photos: every card outlined with its count, one tap for a card that was not read, and the
// prize-giving.
"use strict";

const SYMBOL_SIGNS = { heart: "♥\ufe0e", moon: "☾", flower: "✿", horseshoe: "Ʊ" };
const PLACES = ["1st", "2nd", "3rd", "4th"];

function showCounting(snapshot) {
  const isCount = snapshot.game === "count" && !snapshot.stopped;
  document.body.classList.toggle("counting", isCount);
  if (!isCount) return;
  const { details, players, revision, ceremony } = snapshot;
  const isDone = players.length > 0 && details.seat === null;
  const isBegun = details.cards.length + details.unread.length > 0;
  const whose = () => (players.length > 0 ? [make("bdi", players[details.seat]), "’s pile"] : "the pile");
  const button = (label, command) => actionButton(label, () => sendCommand({ ...command, seen: revision }));
  document.body.classList.toggle("asking", Boolean(details.asked));
  document.body.classList.toggle("photographed", details.photo > 0 || isDone);

  fill(byId("tally"), [details, snapshot.standings, ceremony], () =>
    isDone ? finalTally(snapshot) : runningTally(snapshot, isBegun && whose)
  );
  fill(byId("pile"), [details.photo, details.marks, isDone, players[details.seat]], () =>
    details.photo ? markedPhoto(details) : !isDone && photoAdvice(whose())
  );
  const changed = fill(byId("count-buttons"), [revision, details.asked, details.photo, details.can_save], () => [
    details.asked && unreadCard(snapshot, button),
    !isDone && make(
      ".row",
      details.photo > 0 && photoButton("Take it again", true),
      photoButton(details.photo ? "Add a photo" : ["Take a photo of ", whose()], false, !details.photo)
    ),
    !isDone && (isBegun || players.length > 0) && !details.asked &&
      make(isBegun ? ".row.gold" : ".row.quiet", button(isBegun ? "That is the whole pile" : "This pile is empty", { do: "next" })),
    details.can_save && make(".row.gold", button("Save as a game", { do: "save" })),
    snapshot.status === "finished" && make(".row", button("Count again", { do: "next" })),
  ]);
  if (changed) rest(byId("count-buttons").querySelectorAll("button"));
}

function runningTally({ details, standings }, whose) {
  const { symbols, cards, unread, advice } = details;
  const words = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  return [
    standings.length > 0 && make("p.earlier", standings.map(({ player, score }) => make("span", make("bdi", player), ` ${score}`))),
    whose && make("h2", make("b", symbols, unread.length > 0 && "+?"), " in ", whose()),
    whose && make("p", words(cards.length, "card"), unread.length > 0 && make("em", `, and ${unread.length} not read`)),
    advice && make("p.advice", advice),
  ];
}

function finalTally({ ceremony, standings, status, prompt, players }) {
  const placings = ceremony ? ceremony.placings : standings;
  return [
    make("h1", status === "finished" ? withNames(ceremony ? ceremony.headline : prompt, players) : "No winner yet"),
    placings.map(({ rank, player, score_text: score, award }) =>
      make(
        `.placing.rank-${rank}`,
        status === "finished" && make("b", PLACES[rank - 1]),
        make("p", make("bdi", player), make("small", score), award && make("small.award", award))
      )
    ),
  ];
}

function photoAdvice(whose) {
  return make(
    ".hint",
    make("h1", "Count ", whose),
    make("p", "Lay up to 20 cards apart, face up, and fill the picture with them. Or start the camera, and show them one by one.")
  );
}

// The picture keeps its own shape, so the marks are placed as shares of it.
function markedPhoto({ photo, marks }) {
  const image = Object.assign(new Image(), { src: `pile.jpg?${photo}`, alt: "The pile" });
  const canvas = document.createElement("canvas");
  image.onload = () => {
    Object.assign(canvas, { width: image.naturalWidth, height: image.naturalHeight });
    const pen = canvas.getContext("2d");
    pen.drawImage(image, 0, 0);
    marks.forEach(mark => drawMark(pen, mark));
  };
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `The pile: ${marks.map(mark => (mark.count === null ? "?" : mark.count)).join(", ")}`);
  return canvas;
}

function drawMark(pen, { corners, count, is_asked: isAsked }) {
  const points = corners.map(([x, y]) => [x * pen.canvas.width, y * pen.canvas.height]);
  const unit = Math.hypot(points[0][0] - points[2][0], points[0][1] - points[2][1]) / 100;
  const [x, y] = [0, 1].map(axis => (points[0][axis] + points[2][axis]) / 2);
  const colour = count === null ? UNREAD_COLOUR : READ_COLOUR;
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: (isAsked ? 5 : 2.5) * unit, lineJoin: "round" });
  pen.beginPath();
  points.forEach(point => pen.lineTo(...point));
  pen.closePath();
  pen.stroke();
  pen.beginPath();
  pen.arc(x, y, (isAsked ? 21 : 17) * unit, 0, 2 * Math.PI);
  pen.fill();
  Object.assign(pen, { fillStyle: "#14173a", font: `700 ${28 * unit}px Show, sans-serif`, textAlign: "center", textBaseline: "middle" });
  pen.fillText(count === null ? "?" : String(count), x, y + unit);
}

function unreadCard({ details, players, revision }, button) {
  const picture = Object.assign(new Image(), { src: `unread.jpg?${revision}`, alt: "The card that was not read" });
  picture.onerror = () => (picture.hidden = true);
  const choice = (label, name, id) => {
    const node = button(label, { do: "cards", cards: [id] });
    node.setAttribute("aria-label", name);
    node.classList.toggle("guess", id === details.guess);
    return node;
  };
  const choices = Object.entries(SYMBOL_SIGNS).map(([symbol, sign]) =>
    [1, 2, 3, 4].map(count => choice(`${count} ${sign}`, `${count} ${symbol}${count > 1 ? "s" : ""}`, `plain-${count}-${symbol}`))
  );
  return [
    make("p.asked", withNames(details.asked, players)),
    make(".unread", picture, make(".choices", choices)),
    make(".row", choice("No symbols", "No symbols", "plain-0"), button("Not a card", { do: "no-card" })),
  ];
}

function photoButton(label, again, isMain) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: "image/*" });
  input.setAttribute("capture", "environment");
  input.onchange = () => sendPhoto(input, again ? "photo?again" : "photo", "");
  return make(isMain ? "label.button.photo.main" : "label.button.photo", label, input);
}
