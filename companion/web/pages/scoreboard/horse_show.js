// Horse Show: the event, each player's entry, the sums as they build up, and the ribbon.
"use strict";

const EVENTS = 12;
const EVENTS_A_SHOW = 3;
const SECONDS_A_TERM = 0.55;
const LETTERS_IN_TWO_ROWS = 40; // Of a sum's chips, each of which has a border as wide as two.
const RACE_RIBBONS = 7; // So many win any game, so the finishing line stands there.
const WITHOUT_A_HORSE = { idle: "", awaited: "Choosing…", chosen: "Has chosen", entered: "", "sits out": "Sits out", watching: "Watching" };
const BEFORE_THE_SUMS = { conferring: "Judging…", adding: "Add it up!" };

let resultShown = null;
let resultToldAt = 0;

// A result is built up to only once. After a reload, or an undo of the next event, it is simply shown.
function showHorseShow(snapshot, sceneIsLive) {
  const details = snapshot.details;
  const won = details.phase === "judged" && details.winner !== null;
  const result = JSON.stringify([details.number, details.winner, details.entries]);
  const live = sceneIsLive && result !== resultShown;
  const suspense = live ? SECONDS_A_TERM * Math.max(...details.entries.map(entry => entry.terms.length)) : 0;
  if (result !== resultShown) resultToldAt = Date.now() + 1000 * suspense;
  if (won) resultShown = result;
  const guessed = won && isGuessed(snapshot, details.number - 1);

  fill(byId("feature"), [details.event, details.number, details.by, guessed], () => eventBanner(snapshot, guessed));
  stallsFor(snapshot).forEach((stall, seat) => showEntry(snapshot, stall, details.entries[seat], suspense, guessed));
  holdBack((resultToldAt - Date.now()) / 1000, () => showRibbonsWon(snapshot));
  const bursts = live && !guessed ? 1 : 0;
  celebrate(won && [details.number, details.winner, guessed], { delay: suspense, bursts, lapSeat: details.winner });
  fill(byId("judges"), details.phase === "conferring", () => details.phase === "conferring" && judges());
  document.body.classList.toggle("conferring", details.phase === "conferring");
  // The announcement's later lines are the sums, which the stalls show better.
  document.body.classList.toggle("sums-shown", details.entries.some(entry => entry.total !== null));
}

// The lights go down, and two spotlights search the stalls.
function judges() {
  return [make(".beam"), make(".beam")];
}

function eventBanner(snapshot, guessed) {
  const { event, by, number } = snapshot.details;
  if (!event) {
    const title = guessed ? "This ribbon is a guess" : "A ribbon from the table";
    if (by === "table") return [winnersRibbon(guessed), make(".about", make("h2", title))];
    return [emptyPlace("?"), make(".about", make("h2", number === 1 ? "Let the show begin!" : "On with the show!"))];
  }
  const modifiers = event.modifiers.map(({ points, label }) => chip(points < 0 ? "minus" : "plus", withSign(points), label));
  return [
    cardPicture(snapshot, event),
    make(
      ".about",
      make("h2", fittedName(event.name)),
      make(
        ".chips",
        make(`.chip.type.${event.type || "open"}`, event.type || "Dealer’s choice"),
        modifiers,
        event.home ? chip("plus", withSign(event.home), "home") : null
      )
    ),
  ];
}

function showEntry(snapshot, stall, entry, suspense, guessed) {
  const { phase, winner, host, number } = snapshot.details;
  const wins = phase === "judged" && winner === entry.seat;
  const idle = entry.idle_assists.map(card => card.id);

  stall.fill("horse", entry.horse || [entry.state, wins, guessed], () => {
    if (entry.horse) return cardPicture(snapshot, entry.horse);
    if (entry.state === "chosen") return make(".card.face-down");
    return make(".paddock", pony(entry.seat, wins && !guessed ? "rearing" : "standing"));
  });
  stall.fill("assists", entry.assists, () => entry.assists.map(card => cardPicture(snapshot, card)));
  Array.from(stall.node.querySelector(".assists").children).forEach((node, index) =>
    node.classList.toggle("idle", idle.includes(entry.assists[index].id))
  );
  stall.fill("role", host === entry.seat, () => host === entry.seat && make("span", "Host"));
  stall.fill("sum", [entry, phase, wins, entry.total === null && guessed], () =>
    entry.total === null ? withoutASum(entry, phase, wins, guessed) : sum(entry, suspense)
  );
  stall.fill("prize", wins && [number, guessed], () => wins && winnersRibbon(guessed));
  stall.node.classList.toggle("scored", Boolean(stall.node.querySelector(".total")));
  stall.node.classList.toggle("wins", wins && !guessed);
}

function withoutASum(entry, phase, wins, guessed) {
  if (wins) return guessed ? make("p.note", "Only a guess") : make("p.note.ready", "The winner!");
  if (phase === "waiting") return make("p.note", "Saddling up");
  if (!entry.horse) return make("p.note", WITHOUT_A_HORSE[entry.state]);
  const note = BEFORE_THE_SUMS[phase];
  return note ? [make("p.note", note), make(".total.guess", "?")] : make("p.note.ready", "Ready!");
}

// Every player's first term comes at once, then every second term, so the lead can change hands on the way.
function sum(entry, suspense) {
  const total = make(".total", signed(entry.total));
  let soFar = 0;
  const terms = entry.terms.map((term, index) => {
    const seconds = suspense && index * SECONDS_A_TERM;
    const running = (soFar += term.points);
    if (suspense) setTimeout(() => showRunningTotal(total, running), seconds * 1000);
    const kind = index === 0 ? "base" : term.points < 0 ? "minus" : "plus";
    return delayed(chip(kind, index === 0 ? signed(term.points) : withSign(term.points), term.label), seconds);
  });
  const tieBreaker = entry.tb !== null && delayed(chip("tie", "TB", entry.tb), suspense && suspense - 0.2);
  const chips = make(".chips", terms, tieBreaker);
  chips.classList.toggle("many", chips.textContent.length + 2 * chips.children.length > LETTERS_IN_TWO_ROWS);
  return [chips, total];
}

function showRunningTotal(total, running) {
  total.textContent = "";
  addTo(total, make("span", signed(running)));
}

// One mark for each event, in groups of a show, which becomes a rosette in its winner's colour; and the race.
function showRibbonsWon(snapshot) {
  const { ribbon_winners: winners, number } = snapshot.details;
  const marks = byId("progress");
  fill(marks, "events", () =>
    Array.from({ length: EVENTS }, (_, index) => make(index % EVENTS_A_SHOW ? ".mark" : ".mark.new-show"))
  );
  Array.from(marks.children).forEach((mark, index) => {
    const seat = index < winners.length ? winners[index] : null;
    const initial = seat !== null && Array.from(snapshot.players[seat])[0];
    const guessed = isGuessed(snapshot, index);
    fill(mark, [seat, guessed], () => initial && rosette(`seat-${seat}${guessed ? ".guessed" : ""}`, guessed ? "?" : initial));
    mark.classList.toggle("now", index === number - 1);
  });
  const finish = Math.max(RACE_RIBBONS, ...snapshot.standings.map(placing => placing.score));
  // A guess that is nobody's ribbon yet could become anybody's.
  const isUnsure = seat => snapshot.doubts.some(doubt => [seat, null, undefined].includes(winners[doubt.index]));
  showRace(snapshot, { unit: "ribbon", share: ribbons => ribbons / finish, isUnsure });
}
