// Before a game and after it: the welcome, and the ceremony.
"use strict";

const SECONDS_A_PLACE = 1.2;
const PONIES_FOR_NOBODY = 4;

function showWelcome(snapshot) {
  const riders = snapshot.players.length ? snapshot.players : Array(PONIES_FOR_NOBODY).fill("");
  fill(byId("feature"), "welcome", () => make("h2", "Welcome to the show!"));
  fill(byId("stalls"), riders, () =>
    riders
      .slice(0, SEATS)
      .map((player, seat) =>
        make(`.arrival.seat-${seat}`, delayed(pony(seat, "galloping"), -0.17 * seat), make("h2", fittedName(player)))
      )
  );
}

// A count of more piles than make a game has no awards, but its best still get their podiums.
function ceremonyOf({ ceremony, game, status, prompt, standings }) {
  return ceremony || (game === "count" && status === "finished" ? { headline: prompt, placings: standings.slice(0, SEATS) } : null);
}

// The podiums stand in rank order, and rise from the last place to the first. Then comes what is new in the trophy room.
function showCeremony(snapshot, live) {
  const { headline, placings, changes = [], note } = snapshot.ceremony;
  const lastRank = Math.max(1, ...placings.map(placing => placing.rank));
  const delayOf = rank => (live ? (lastRank - rank) * SECONDS_A_PLACE : 0);

  fill(byId("feature"), [snapshot.ceremony, snapshot.details], () => [
    make("h2", fitted(withNames(headline, snapshot.players))),
    note && make("p.note", fitted(withNames(note, snapshot.players))),
    winningHorses(snapshot, delayOf(1)),
  ]);
  const isNew = fill(byId("stalls"), snapshot.ceremony, () => [
    slide("podiums", "", placings.map(placing => delayed(podium(placing, snapshot.players), delayOf(placing.rank)))),
    changes.length > 0 && changesSlide(changes),
  ]);
  byId("stalls").classList.toggle("crowded", placings.length > 4);
  if (isNew) startSlides();
  celebrate(headline, { delay: delayOf(1), bursts: 6 });
}

function podium(placing, players) {
  return make(
    `.podium.seat-${placing.seat % SEATS}.rank-${placing.rank}`,
    make(".rays"),
    make(".on-top", pony(placing.seat, placing.rank === 1 ? "rearing" : "standing")),
    make(
      ".block",
      rosette(`place-${placing.rank}`, placing.rank),
      make("h2", fittedName(placing.player)),
      make("p.result", placing.score_text),
      make("h3", placing.award),
      make("p.reason", withNames(placing.award_reason, players))
    )
  );
}

// The horses that won the champion's ribbons.
function winningHorses(snapshot, delay) {
  const details = snapshot.details || {};
  const champions = snapshot.ceremony.placings.filter(placing => placing.rank === 1).map(placing => placing.seat);
  const horses = (details.ribbon_horses || []).filter(
    (horse, index) => horse && champions.includes(details.ribbon_winners[index])
  );
  return make(".parade", horses.map((horse, index) => delayed(cardPicture(snapshot, horse), delay + 0.15 * index)));
}
