// The remote control: answering the referee, undoing, and giving a ribbon. Both of the phone's pages have it.
//
// One press is one action. Each button is made for one revision of the game and sends it with its command, and it takes
// no press until it has been on show for a moment. The rows are stacked from the screen's foot, so that text moves none.
"use strict";

const MOMENT_MS = 800; // Longer than the slowest double tap.
const COMMAND_TIMEOUT_MS = 5000;

const remote = byId("remote") || addRemoteToScoreboard();
const remoteRefusal = remote.appendChild(make("p.refusal"));
const remoteAnswers = remote.appendChild(make(".answers"));
const remoteWinners = remote.appendChild(make(".winners"));
const remoteExtras = remote.appendChild(make(".extras"));

let lastHeard = null;
let chooserOpenAt = null; // The number of moves when Give a ribbon was pressed. The next move closes its list.

function addRemoteToScoreboard() {
  const link = make("a", "Be the camera");
  link.href = document.baseURI;
  document.querySelector("header").before(make("nav", link));
  fetch("camera").catch(() => {}); // The laptop learns that a phone is past the certificate's warning.
  return document.querySelector("footer").appendChild(Object.assign(make(""), { id: "remote" }));
}

function postJson(path, message, options) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(message), ...options });
}

function abortAfter(ms) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), ms);
  return timeout.signal;
}

// Makes these buttons inert for a while. One that does nothing stays so.
function rest(buttons, ms = MOMENT_MS) {
  for (const button of buttons) {
    button.disabled = true;
    clearTimeout(button.restTimer);
    button.restTimer = setTimeout(() => (button.disabled = !button.onclick), ms);
  }
}

function actionButton(label, action) {
  return Object.assign(make("button", label), { onclick: action || null });
}

async function sendCommand(command) {
  remoteRefusal.textContent = "";
  rest(remote.querySelectorAll("button"), COMMAND_TIMEOUT_MS);
  try {
    const answer = await postJson("command", command, { signal: abortAfter(COMMAND_TIMEOUT_MS) });
    remoteRefusal.textContent = await answer.text();
  } catch (error) {
    remoteRefusal.textContent = "The laptop did not answer. Check the Wi-Fi, and try again.";
  }
  rest(remote.querySelectorAll("button"));
}

function showRemote(snapshot) {
  const { revision, game, undo, ribbon_seats: ribbonSeats, players, moves } = snapshot;
  const question = questionIn(snapshot);
  const adding = Boolean(snapshot.details) && snapshot.details.phase === "adding" && !snapshot.stopped;
  const button = (label, command) => actionButton(label, command && (() => sendCommand({ ...command, seen: revision })));

  const offers = [revision, question, adding, undo, ribbonSeats];
  const changed = fill(remoteAnswers, offers, () => [
    question && make("p.asked", withNames(question.text, players)),
    question && question.answers.map((answer, index) =>
      button(answer, { do: "answer", question: question.id, number: index + 1 })
    ),
    adding && button("Show the sums", { do: "reveal" }),
  ]);
  if (!changed) return;
  fill(remoteWinners, offers, () =>
    ribbonSeats.map(seat => button([make("bdi", players[seat]), " won"], { do: "ribbon", seat }))
  );
  fill(remoteExtras, offers, () => [
    button(["Undo ", make("small", undo)], undo && { do: "undo" }),
    game === "horse-show" && actionButton("Give a ribbon", ribbonSeats.length > 0 && (() => toggleChooser(moves))),
  ]);
  showChooser(chooserOpenAt === moves && ribbonSeats.length > 0 && !(question && question.holds_play) ? moves : null);
  remoteAnswers.classList.toggle("awaited", adding || Boolean(question && question.holds_play));
  remoteRefusal.textContent = "";
  rest(remote.querySelectorAll("button"));
}

// With the laptop gone, no press could do anything.
function idleRemote(snapshot) {
  showRemote({ ...snapshot, question: null, undo: "", ribbon_seats: [], stopped: true });
}

// Horse Show's standing offer of a ribbon has a button of its own.
function questionIn({ question, ribbon_seats: ribbonSeats, players }) {
  const offersRibbon = question && !question.holds_play && ribbonSeats.some(seat => question.answers.includes(players[seat]));
  return offersRibbon ? null : question;
}

// The names show only on request, so that a stray finger gives nobody a ribbon. They take the place of the answers.
function toggleChooser(moves) {
  showChooser(chooserOpenAt === null ? moves : null);
  rest(remoteExtras.children);
}

function showChooser(openAt) {
  chooserOpenAt = openAt;
  remoteWinners.hidden = openAt === null;
  remoteAnswers.hidden = openAt !== null;
}

document.addEventListener("snapshot", (/** @type {CustomEvent} */ event) => showRemote((lastHeard = event.detail)));
document.addEventListener("lost", () => lastHeard && idleRemote(lastHeard));
