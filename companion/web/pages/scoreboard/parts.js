// The pieces from which every game's scene is made: cards, ponies, rosettes, stalls, the race and confetti.
"use strict";

const SEATS = 6;
const CONFETTI_PIECES = 60; // An old TV can move about this many smoothly.
const SHORT_NAME = 6; // Letters. If no name is longer, the race gets their room.

let holdBackTimer = null;

function signed(number) {
  return String(number).replace("-", "−");
}

function withSign(number) {
  return (number < 0 ? "" : "+") + signed(number);
}

function plural(noun, number) {
  return number === 1 ? noun : `${noun}s`;
}

function counted(number, noun) {
  return `${number} ${plural(noun, number)}`;
}

function cardPicture(snapshot, card) {
  const node = pictureOf(card.name, snapshot.pictures[card.id]);
  node.classList.toggle("tin", Boolean(card.tin));
  return node;
}

// A card shows only its name and picture, which is a round medallion if the card was taught.
function pictureOf(name, picture) {
  const image = make("img");
  image.alt = name;
  image.onerror = () => (image.hidden = true);
  image.src = picture.url;
  // The name is a taught card's caption, and stands in for a printed one until its picture has come.
  return make(picture.taught ? ".card.taught" : ".card", make("span.name", fittedName(name)), image);
}

function emptyPlace(text) {
  return make(".card.empty", make("span", text));
}

// `gait` is "standing", "galloping" or "rearing".
function pony(seat, gait) {
  const node = make(`.pony.${gait}`);
  node.style.backgroundImage = `url("${document.baseURI}ponies/${seat % SEATS}.png")`;
  return node;
}

function rosette(classes, text) {
  const node = make(`.rosette.${classes}`, document.importNode(byId("rosette").content, true));
  node.querySelector("text").textContent = text;
  return node;
}

function cup() {
  return make(".cup", document.importNode(byId("cup").content, true));
}

// It bears a star, since a 1 beside the total would read as part of the sum.
function winnersRibbon(isGuess) {
  return isGuess ? rosette("place-1.guessed", "?") : rosette("place-1", "★");
}

// Whether the move of that index stands as a guess.
function isGuessed(snapshot, index) {
  return snapshot.doubts.some(doubt => doubt.index === index);
}

function guessMark() {
  return Object.assign(make("span.guess-mark", "?"), { title: "This includes a guess" });
}

function chip(kind, points, label) {
  return make(`.chip.${kind}`, make("b", points), " ", label);
}

// Calls `tell` once `seconds` have passed, and until then hides the announcer's lines, which would give the result away.
// A later call takes this one's place.
function holdBack(seconds, tell) {
  clearTimeout(holdBackTimer);
  document.body.classList.toggle("in-suspense", seconds > 0);
  if (seconds > 0) holdBackTimer = setTimeout(() => holdBack(0, tell), seconds * 1000);
  else tell();
}

function delayed(node, seconds) {
  node.style.animationDelay = `${seconds}s`;
  return node;
}

// One stall for each player. They last for the whole game, so that a card which is already there does not come in again.
function stallsFor(snapshot) {
  const row = byId("stalls");
  fill(row, [snapshot.game, snapshot.players], () =>
    snapshot.players.map((player, seat) =>
      make(
        `.stall.seat-${seat}`,
        make(".rays"),
        make(".window", make(".horse"), make(".assists")),
        make(".door", make(".nameplate", make(".role"), make("h2", fittedName(player))), make(".sum")),
        make(".prize")
      )
    )
  );
  return Array.from(row.children).map(node => ({
    node,
    fill: (part, data, build) => fill(node.querySelector(`.${part}`), data, build),
  }));
}

// The standings as a race, in rank order. `share(score)` is how far along its lane a pony stands, from 0 to 1.
// `isUnsure(seat)` says whose score a guess is part of. Unless a game knows better, that is everybody's.
function showRace(snapshot, { unit, share, detail = _seat => "", isUnsure = _seat => snapshot.doubts.length > 0 }) {
  const list = byId("standings");
  const before = list.lanes || {};
  const lanes = snapshot.standings.map((placing, row) => ({
    placing,
    row,
    share: Math.max(0, Math.min(1, share(placing.score))),
    unit,
    detail: detail(placing.seat),
    unsure: isUnsure(placing.seat),
  }));
  if (!fill(list, lanes, () => lanes.map(lane))) return;
  list.classList.toggle("short-names", snapshot.players.every(player => player.length <= SHORT_NAME));
  list.lanes = {};
  lanes.forEach((now, row) => {
    list.lanes[now.placing.seat] = now;
    moveLane(list.children[row], before[now.placing.seat] || now, now);
  });
  fitTexts();
}

function lane({ placing, unit, detail, unsure }) {
  return make(
    `li.lane.seat-${placing.seat % SEATS}`,
    make("span.rank", placing.rank),
    " ",
    make("span.rider", fittedName(placing.player), detail && make("small", ` ${detail}`)),
    " ",
    make(".track", make(".run", pony(placing.seat, "standing"))),
    make("span.score", make("b", placing.score), unsure && guessMark(), make("small", ` ${plural(unit, placing.score)}`))
  );
}

function moveLane(node, from, to) {
  const run = node.querySelector(".run");
  node.style.transform = `translateY(${(from.row - to.row) * 100}%)`;
  run.style.width = `${from.share * 100}%`;
  node.getBoundingClientRect(); // The browser must see the start before it can move from there.
  node.classList.add("moving");
  node.style.transform = "";
  run.style.width = `${to.share * 100}%`;
  if (to.share > from.share) run.firstChild.classList.add("spurting");
}

// Celebrates each new `occasion` once, and clears up for none. `lapSeat`'s pony runs a lap of honour.
function celebrate(occasion, { delay = 0, bursts = 1, lapSeat = null }) {
  fill(byId("confetti"), occasion, () =>
    occasion && bursts > 0 && [
      Array.from({ length: CONFETTI_PIECES }, (_, index) => confettiPiece(index, delay, bursts)),
      lapSeat !== null && delayed(make(".lap", pony(lapSeat, "galloping"), winnersRibbon(false)), delay + 0.8),
    ]
  );
}

function confettiPiece(index, delay, bursts) {
  const piece = delayed(make(`i.seat-${index % SEATS}`), delay + Math.random() * (bursts > 1 ? 3 : 0.7));
  piece.style.left = `${Math.random() * 100}%`;
  piece.style.animationDuration = `${1.8 + Math.random() * 1.6}s`;
  piece.style.animationIterationCount = bursts;
  return piece;
}
