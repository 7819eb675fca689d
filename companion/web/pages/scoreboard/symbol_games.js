// The three Bella Sara games, and counting a bonus pile.
"use strict";

const RACE_SYMBOLS = 20; // The race is at least this long, so that a first card is not the finish.
const RACE_HAND = 9; // A player with so many cards in hand stands at the start.
const CARDS_IN_SPREAD = 10;
const LARGE_CARDS = 4; // So many fit in one row at full size.

function symbolRace(snapshot) {
  const finish = Math.max(RACE_SYMBOLS, ...snapshot.standings.map(placing => placing.score));
  showRace(snapshot, { unit: "symbol", share: symbols => symbols / finish });
}

// Every card is shown alike, so that nothing hints at a match before somebody taps.
function showMoonlight(snapshot, live) {
  const { number, stacks, tap } = snapshot.details;
  const guessed = isGuessed(snapshot, number - 1);
  fill(byId("feature"), [number, tap], () => [
    make(".moon"),
    make(".about", make("h2", `Flip ${number}`), tap !== null && make("p", fitted(make("bdi", snapshot.players[tap]), " tapped first!"))),
  ]);
  stallsFor(snapshot).forEach((stall, seat) => {
    const { card, face_down: left } = stacks[seat];
    stall.fill("horse", card && [number, card], () =>
      card ? cardPicture(snapshot, card) : make(".paddock", pony(seat, "standing"))
    );
    stall.fill("sum", [card, left], () => make("p.note", card && make("b", card.symbols), make("small", `${left} left to flip`)));
    stall.fill("prize", tap === seat && [number, guessed], () => tap === seat && winnersRibbon(guessed));
    stall.node.classList.toggle("wins", tap === seat);
  });
  symbolRace(snapshot);
  celebrate(tap !== null && [number, tap], { bursts: live ? 1 : 0 });
}

function showLeonardo(snapshot) {
  const { to_match: card, on_turn: seat, stacks } = snapshot.details;
  fill(byId("feature"), "leonardo", () => [make(".turn"), make(".to-match")]);
  const [turn, toMatch] = Array.from(byId("feature").children);
  fill(turn, [seat, snapshot.players], () =>
    seat === null ? make("h2", "Game over!") : make(`h2.seat-${seat}`, fitted(make("bdi", snapshot.players[seat]), "’s turn"))
  );
  fill(toMatch, card, () =>
    card ? [cardPicture(snapshot, card), make("p", make("small", "Match "), card.symbols)] : emptyPlace("?")
  );
  showRace(snapshot, { unit: "card", share: hand => 1 - hand / RACE_HAND, detail: rider => `stack ${stacks[rider]}` });
  Array.from(byId("standings").children).forEach((node, row) =>
    node.classList.toggle("on-turn", snapshot.standings[row].seat === seat)
  );
}

function showBella(snapshot) {
  const { card, message } = snapshot.details;
  fill(byId("feature"), card, () =>
    card ? [cardPicture(snapshot, card), make(".about", make("h2", fittedName(card.name)), make("p", fittedName(message)))] : make(".moon")
  );
}

function showCount(snapshot) {
  const { seat, cards, kinds } = snapshot.details;
  const allCounted = snapshot.players.length > 0 && seat === null;
  fill(byId("feature"), [seat, cards.length, kinds, snapshot.doubts.length], () =>
    allCounted ? make(".about", make("h2", "Every pile is counted")) : pileSoFar(snapshot)
  );
  fill(byId("stalls"), cards, () =>
    cards
      .slice(-CARDS_IN_SPREAD)
      .map(card => make(cards.length > LARGE_CARDS ? ".counted" : ".counted.large", cardPicture(snapshot, card), make("b", `+${card.count}`)))
  );
  symbolRace(snapshot);
}

function pileSoFar({ details, players, doubts }) {
  const { seat, cards, symbols, kinds } = details;
  return [
    make(".total", make("span", symbols, doubts.length > 0 && guessMark())),
    make(
      ".about",
      make("h2", fitted(seat === null ? "The bonus pile" : [make("bdi", players[seat]), "’s pile"])),
      make("p", `${counted(symbols, "symbol")} on ${counted(cards.length, "card")}`),
      make(".chips", kinds.map(kind => make(".chip.base", kind)))
    ),
  ];
}
