// Picks the scene for each snapshot, and keeps the heading and the announcer's lines.
"use strict";

const SCENES = {
  "horse-show": showHorseShow,
  moonlight: showMoonlight,
  leonardo: showLeonardo,
  bella: showBella,
  count: showCount,
  preview: showWelcome,
  ceremony: showCeremony,
};

const STAGE_SHOWN = ["horse-show", "moonlight"]; // The other scenes say as much themselves.
const TROPHIES_AFTER_MS = { over: 4000, stopped: 30000 }; // Time to read a game's last state.
const TROPHIES_AGAIN_MS = 15000;

let sceneShown = null;
let playersShown = null;
let isOver = false;
let trophyTimer = null;

function showSnapshot(heard) {
  const snapshot = Object.assign({}, heard, { ceremony: ceremonyOf(heard) });
  const scene = snapshot.ceremony ? "ceremony" : snapshot.game;
  const players = JSON.stringify(snapshot.players);
  const live = sceneShown !== null;
  awaitTrophies(snapshot);
  if (snapshot.idle && sceneShown === "trophies") return showTrouble(snapshot);
  if (scene !== sceneShown || players !== playersShown) clearScene(scene);
  playersShown = players;
  isOver = snapshot.status === "finished";

  showLines(snapshot);
  SCENES[scene](snapshot, live);
  document.body.classList.toggle("stopped", Boolean(snapshot.stopped));
  shrinkToFit();
}

// Between games the trophy room takes over, if there is anything in it.
function awaitTrophies({ idle, stopped, players }) {
  function lookAfter(ms) {
    trophyTimer = setTimeout(() => {
      lookAfter(TROPHIES_AGAIN_MS);
      const next = trophyTimer;
      fetchTrophyRoom().then(room => next === trophyTimer && room.cabinets.length > 0 && enterTrophyRoom(room), () => {});
    }, ms);
  }
  clearTimeout(trophyTimer);
  trophyTimer = null;
  if (idle) lookAfter(players.length === 0 ? 0 : stopped ? TROPHIES_AFTER_MS.stopped : TROPHIES_AFTER_MS.over);
}

function enterTrophyRoom(room) {
  if (sceneShown !== "trophies") clearScene("trophies");
  isOver = true;
  fill(byId("stage"), "trophies", () => make("span", "The trophy room"));
  showTrophyRoom(room);
}

// At its own address, the trophy room stays whatever is being played.
function visitTrophyRoom() {
  const back = byId("back");
  back.hidden = false;
  back.onclick = () => !document.referrer || (history.back(), false);
  fetchTrophyRoom().then(enterTrophyRoom, fault => showLost(fault instanceof TypeError ? lostMessage(false) : fault.message));
}

function clearScene(scene) {
  sceneShown = scene;
  document.body.className = `scene-${scene}`;
  ["feature", "standings", "stalls", "progress", "judges", "confetti"].forEach(id => fill(byId(id), null, () => null));
  byId("standings").lanes = null;
  holdBack(0, () => {});
}

function showLines(snapshot) {
  const { title, stage, latest, question, prompt, ceremony, players } = snapshot;
  const [headline, ...details] = latest.split("\n");
  const asking = question && (question.holds_play || !prompt);
  const { remarks = [] } = snapshot.details || {};

  fill(byId("stage"), [title, stage, sceneShown], () => [make("span", title), " ", STAGE_SHOWN.includes(sceneShown) && stage]);
  fill(byId("latest"), latest, () => [
    make("b", withNames(headline, players)),
    details.length > 0 && make("span.details", withNames(`\n${details.join("\n")}`, players)),
  ]);
  showSentences("remarks", ceremony ? [] : remarks, players);
  showSentences("house-rules", snapshot.house_rules, players);
  const next = asking ? wholeQuestion(question) : ceremony || prompt === headline ? "" : prompt;
  fill(byId("next"), [asking, next], () => make(asking ? "p.question" : "p.prompt", withNames(next, players)));
  showDoubts(snapshot);
  showCoach(snapshot.coaching && !ceremony ? snapshot.coach_line : "");
  showTrouble(snapshot);
  // A question is announced too, and need not stand there twice.
  document.body.classList.toggle("latest-is-next", Boolean(asking) && latest.startsWith(question.text));
}

function showSentences(id, sentences, players) {
  fill(byId(id), sentences, () => withNames(sentences.join(" "), players));
}

function showTrouble({ trouble, unsaved }) {
  const text = [trouble, unsaved].filter(Boolean).join(" ");
  fill(byId("trouble"), text, () => text);
}

// Some questions lead in to their answers, as in "Play another card, or:", and a TV has no buttons to show them.
function wholeQuestion({ text, answers }) {
  return text.endsWith(":") && !byId("remote") ? `${text} ${answers.join(" · ")}` : text;
}

// The result of a finished game is still true, so it stays bright.
function showLost(message) {
  fill(byId("trouble"), message, () => message);
  document.body.classList.toggle("stopped", !isOver);
  shrinkToFit();
}

window.addEventListener("resize", shrinkToFit);
// Safari never fires the fonts' own "loadingdone".
Promise.all(["400", "700"].map(weight => document.fonts.load(`${weight} 1em Show`))).then(shrinkToFit, shrinkToFit);
if (location.pathname.endsWith("/trophies")) {
  visitTrophyRoom();
} else {
  keepAwake();
  hearTheGame(showSnapshot, showLost);
}
