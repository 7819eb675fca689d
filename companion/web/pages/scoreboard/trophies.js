// The trophy room: a cabinet for each player, the season's race, and the family's records.
"use strict";

const CABINETS_A_SLIDE = 4;
const PRIZES_A_SHELF = 15;
const HONOURS = { besideShelves: 2, alone: 5 };
const RACE_LINES = 7; // The chart's scale has at most so many steps.
const LABEL_HEIGHT = 0.155; // Of the chart's.
const SVG = "http://www.w3.org/2000/svg";

function fetchTrophyRoom() {
  return fetch(`${document.baseURI}trophies.json`).then(answer =>
    answer.ok ? answer.json() : answer.text().then(reason => Promise.reject(new Error(reason)))
  );
}

function showTrophyRoom(room) {
  const seatOf = player => room.players.indexOf(player) % SEATS;
  const isNew = fill(byId("stalls"), room, () =>
    room.cabinets.length === 0
      ? slide("empty-room", "", cup(), make("p", "The shelves are waiting. Finish a game, and its prizes will stand here."))
      : [
          evenGroups(room.cabinets, CABINETS_A_SLIDE).map(group =>
            slide("cabinets", "", group.map(own => cabinet(own, seatOf(own.player), room.shelves)))
          ),
          slide("race", `The season’s race for ${room.race.unit}s`, raceChart(room.race, seatOf)),
          room.records.length > 0 &&
            slide("records", "Family records", make(".plaques", room.records.map(record => plaque(record, seatOf(record.player))))),
        ]
  );
  if (isNew) startSlides();
}

// Five make three and two, and not four and one.
function evenGroups(items, most) {
  const size = Math.ceil(items.length / Math.ceil(items.length / most));
  return items.filter((_, index) => index % size === 0).map((_, group) => items.slice(group * size, (group + 1) * size));
}

function cabinet(own, seat, shelves) {
  const totals = [own.ribbons > 0 && counted(own.ribbons, "ribbon"), counted(own.games, "game")];
  const honours = own.honours.slice(0, shelves.length ? HONOURS.besideShelves : HONOURS.alone);
  return make(
    `.cabinet.seat-${seat}`,
    make(".nameplate", make("span.rank", own.rank), make("h2", fittedName(own.player))),
    make(".mascot", pony(seat, own.rank === 1 ? "rearing" : "standing"), make("p", totals.map(total => make("span", total, " ")))),
    shelf("wins", plural("win", own.wins), own.wins, cup),
    shelves.map(kind => shelf(kind, kind, own.rosettes[kind], () => rosette(kind, ""))),
    shelves.length > 0 && bestHorse(own),
    make("ul.honours", honours.map(honour => make(honour.startsWith("★") ? "li.held" : "li", fitted(honour))))
  );
}

function shelf(kind, label, count, prize) {
  const prizes = Array.from({ length: Math.min(count, PRIZES_A_SHELF) }, (_, index) => make(".place", delayed(prize(), 0.3 + 0.08 * index)));
  return make(`.shelf.${kind}`, make("p", make("b", count), " ", make("small", label)), make(".prizes", prizes));
}

function bestHorse({ best_horse: horse, picture }) {
  if (!horse) return make(".best-horse", emptyPlace("?"), make(".about", make("small", "Best horse"), make("p", "Still to come")));
  return make(
    ".best-horse",
    picture ? pictureOf(horse.name, picture) : emptyPlace("★"),
    make(".about", make("small", "Best horse"), make("h3", fittedName(horse.name)), make("p", counted(horse.ribbons, "ribbon")))
  );
}

function plaque(record, seat) {
  return make(
    `.plaque.seat-${seat}`,
    cup(),
    make(
      ".about",
      make("h3", fitted(record.title)),
      make("h2", fittedName(record.player)),
      make("p", fitted(record.words)),
      make("small", fitted([record.game, dayInWords(record.day)].filter(Boolean).join(" · ")))
    )
  );
}

function dayInWords(day) {
  return new Date(`${day}T12:00:00Z`).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });
}

// A line for each of the leaders, which ends at her pony.
function raceChart(race, seatOf) {
  const lanes = race.totals.slice(0, SEATS);
  const scoreOf = lane => lane.totals[lane.totals.length - 1];
  const step = roundStep(scoreOf(lanes[0]) / RACE_LINES);
  const steps = Math.max(1, Math.ceil(scoreOf(lanes[0]) / step));
  const depthOf = score => 1 - score / (step * steps);
  const placed = (node, depth) => {
    node.style.top = `${100 * depth}%`;
    return node;
  };
  const depths = apart(lanes.map(lane => depthOf(scoreOf(lane))), LABEL_HEIGHT);
  const lines = svgNode("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
  lanes.forEach((lane, index) => {
    const points = lane.totals.map((score, game) => [game / (lane.totals.length - 1), depthOf(score)]);
    const seat = `seat-${seatOf(lane.player)}`;
    const tether = [[1, depthOf(scoreOf(lane))], [1.04, depths[index]]];
    lines.insertBefore(svgNode("polyline", { class: seat, points: points.join(" ") }), lines.firstChild);
    lines.insertBefore(svgNode("polyline", { class: `${seat} tether`, points: tether.join(" ") }), lines.firstChild);
  });
  const runner = (lane, index) => {
    const seat = seatOf(lane.player);
    const node = make(`.runner.seat-${seat}`, pony(seat, "spurting"), make("b", scoreOf(lane)), " ", make("h3", fittedName(lane.player)));
    return placed(node, depths[index]);
  };
  const days = [race.first_day, race.last_day].map(day => make("span", dayInWords(day)));
  return make(
    ".chart",
    make(
      ".course",
      Array.from({ length: steps + 1 }, (_, index) => placed(make(".rail", make("span", index * step)), depthOf(index * step))),
      lines,
      make(".days", days[0], make("span", counted(race.games, "game")), days[1])
    ),
    make(".runners", lanes.map(runner))
  );
}

// The least of 1, 2, 5, 10, 20 and so on that is no smaller.
function roundStep(least) {
  const power = Math.pow(10, Math.floor(Math.log10(Math.max(1, least))));
  return power * [1, 2, 5, 10].find(factor => power * factor >= least);
}

// Depths from 0 down to 1, each moved as little as will keep it clear of the others.
function apart(depths, gap) {
  let above = -gap;
  return depths.map((depth, index) => (above = Math.min(Math.max(depth, above + gap), 1 - gap * (depths.length - 1 - index))));
}

function svgNode(tag, attributes) {
  const node = document.createElementNS(SVG, tag);
  Object.keys(attributes).forEach(name => node.setAttribute(name, attributes[name]));
  return node;
}

// The end of a ceremony: each player's new prizes, and her news.
function changesSlide(changes) {
  const row = (change, index) => {
    const prizes = (change.won ? [cup()] : []).concat(change.rosettes.map(kind => rosette(kind, "")));
    return make(
      `.change.seat-${change.seat}`,
      make(".nameplate", make("h2", fittedName(change.player))),
      make(".prizes", prizes.length ? prizes.map((prize, place) => make(".place", delayed(prize, 0.4 * index + 0.15 * place))) : pony(change.seat, "standing")),
      make("p.totals", change.totals.map(total => make("span", total, " "))),
      make("ul", change.news.map(news => make("li", news)))
    );
  };
  return slide("changes", "New in the trophy room", make(".row", changes.map(row)));
}
