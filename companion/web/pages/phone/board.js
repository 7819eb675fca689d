// The game in brief: how everybody stands, what was read, what happens next, and the prize-giving.
"use strict";

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th"];
const NO_ENTRY = { awaited: "…", "sits out": "sits out", watching: "watches", chosen: "is ready" };

function showBoard(state) {
  const { players, ceremony, standings, details, game, status, question } = state;
  const isPlaying = !state.idle && game !== "preview";
  const isOver = Boolean(ceremony) || (game === "count" && players.length > 0 && details.seat === null);
  const heading = isPlaying ? state.stage || state.title : state.dialog.title;
  document.body.classList.toggle("playing", isPlaying);
  document.body.classList.toggle("counting", isPlaying && game === "count");
  document.body.classList.toggle("over", isPlaying && isOver);
  fill(byId("heading"), heading, () => withNames(heading, players));

  const headline = isPlaying ? headlineOf(state) : "";
  const isAsked = question && question.holds_play;
  const next = !isPlaying || isAsked || isOver || game === "count" || state.prompt === headline ? "" : state.prompt;
  const coaching = isPlaying && !isOver ? state.coach_line : "";
  const named = (id, text) => fill(byId(id), text, () => text && withNames(text, players));
  named("latest", headline);
  // An announcement's later lines may be the sums, which the summary shows better.
  const [first, ...later] = state.latest.split("\n");
  const hasSums = game === "horse-show" && details.entries.some(entry => entry.total !== null);
  named("latest-rest", first === headline && !hasSums && game !== "bella" ? later.join(" ") : "");
  named("next", next);
  named("coach", coaching);
  named("house-rules", isPlaying ? state.house_rules.join(" ") : "");
  showDoubts(isPlaying ? state : { doubts: [], players });
  fill(byId("scores"), [isPlaying, isOver, standings], () => isPlaying && !isOver && standings.map(scoreChip));
  fill(byId("summary"), [isPlaying, details, ceremony, status, standings], () => {
    if (!isPlaying) return null;
    if (isOver) return placingsOf(state);
    return SUMMARIES[game] ? SUMMARIES[game](state) : null;
  });
}

function headlineOf({ ceremony, status, prompt, question, latest, game, details, players }) {
  if (ceremony) return ceremony.headline;
  if (question && question.holds_play) return ""; // It stands above its answers.
  if (status === "finished" && prompt) return prompt;
  if (game === "count") return players.length > 0 && details.seat === null ? "No winner yet" : "";
  return latest.split("\n")[0];
}

function scoreChip({ player, score, score_text: text }) {
  return text && make("span", make("bdi", player), " ", make("b", score));
}

function placingsOf({ ceremony, standings, status, players }) {
  const changes = ceremony ? ceremony.changes : [];
  const placings = (ceremony ? ceremony.placings : standings).map(({ seat, rank, player, score_text: score, award }) => {
    const news = changes.filter(change => change.seat === seat).flatMap(change => [change.totals.join(" · "), change.news.join(" ")]);
    const lines = [make("small", score, award && make("span.award", ` · ${award}`)), news.map(line => make("small", line))];
    return make(`.placing.rank-${rank}`, status === "finished" && make("b", PLACES[rank - 1]), make("p", make("bdi", player), lines));
  });
  return [placings, ceremony && ceremony.note && make("p.aside", withNames(ceremony.note, players))];
}

// Whose each card was taken to be. A tap on it is a tap on the photo.
function eventSummary({ details, players }) {
  const { event, entries, winner, remarks } = details;
  if (!event) return null;
  const rows = entries.map(({ seat, state, horse, assists, total, terms, tb }) => {
    const cards = [horse, ...assists].filter(Boolean).map(card => card.name).join(" + ");
    const sum = terms.map(({ points }, index) => (index ? `${points < 0 ? "−" : "+"} ${Math.abs(points)}` : points)).join(" ");
    const notes = [terms.length > 1 && sum, tb !== null && `TB ${tb}`].filter(Boolean).join(", ");
    const played = make("span", cards || NO_ENTRY[state], notes && [" ", make("small", `(${notes})`)]);
    return make(seat === winner ? ".entry.won" : ".entry", make("bdi", players[seat]), played, make("b", total));
  });
  const table = make(".entries", make("h2", event.name, " ", make("small", event.type || "dealer’s choice")), rows);
  table.onclick = () => frontView.dialog.pictures.forEach(picture => frontView.choose(picture.tap));
  return [table, remarks.map(remark => make("p.aside", withNames(remark, players)))];
}

function flipSummary({ details, players }) {
  const rows = details.stacks.map(({ seat, card }) =>
    make(seat === details.tap ? ".entry.won" : ".entry", make("bdi", players[seat]), make("span", card ? card.symbols : "…"), make("b"))
  );
  return make(".entries", rows);
}

function pileSummary({ details, players }) {
  const { symbols, cards, unread, advice, seat } = details;
  const whose = players.length > 0 ? [make("bdi", players[seat]), "’s pile"] : "the pile";
  if (!cards.length && !unread.length && !details.photo) {
    return make("p.aside", "Lay up to 20 cards of ", whose, " apart, face up, and fill the picture with them.");
  }
  return [
    make("h2.total", make("b", symbols, unread.length > 0 && "+?"), " in ", whose),
    make("p", `${cards.length} card${cards.length === 1 ? "" : "s"}`, unread.length > 0 && make("em", `, and ${unread.length} not read`)),
    advice && make("p.advice", advice),
  ];
}

const SUMMARIES = {
  "horse-show": eventSummary,
  moonlight: flipSummary,
  leonardo: ({ details }) => details.to_match && make("h2.total", "Match ", make("b", details.to_match.symbols)),
  bella: ({ details }) => details.card && [make("h2.total", details.card.name), make("p.message", details.message)],
  count: pileSummary,
};
