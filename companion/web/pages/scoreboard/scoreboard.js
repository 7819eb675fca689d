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
const SIZES = [1, 0.94, 0.88, 0.8, 0.7, 0.6];
const UPRIGHT_SIZES = [1, 0.9, 0.8]; // Past that, a phone had better scroll.

let sceneShown = null;
let playersShown = null;
let isOver = false;

function showSnapshot(snapshot) {
  const scene = snapshot.ceremony ? "ceremony" : snapshot.game;
  const players = JSON.stringify(snapshot.players);
  const live = sceneShown !== null;
  if (scene !== sceneShown || players !== playersShown) clearScene(scene);
  sceneShown = scene;
  playersShown = players;
  isOver = snapshot.status === "finished";

  showLines(snapshot);
  SCENES[scene](snapshot, live);
  document.body.classList.toggle("stopped", Boolean(snapshot.stopped));
  shrinkToFit();
}

// A TV cannot scroll, so when long lines leave a scene too little room, the whole page gets a little smaller.
function shrinkToFit() {
  const parts = findAll("header, #top, #stalls, footer");
  const room = document.documentElement.clientHeight + 2;
  const upright = window.matchMedia("(orientation: portrait)").matches;
  const overflows = () => parts.reduce((sum, part) => sum + part.offsetHeight, 0) > room;
  for (const size of upright ? UPRIGHT_SIZES : SIZES) {
    document.documentElement.style.setProperty("--shrink", String(size));
    if (!overflows()) break;
  }
  fitNames();
}

function clearScene(scene) {
  document.body.className = `scene-${scene}`;
  ["feature", "standings", "stalls", "progress", "confetti"].forEach(id => fill(byId(id), null, () => null));
  byId("standings").lanes = null;
  holdBack(0, () => {});
}

function showLines(snapshot) {
  const { title, stage, latest, question, prompt, ceremony, players } = snapshot;
  const [headline, ...details] = latest.split("\n");
  const asking = question && (question.holds_play || !prompt);
  const trouble = [snapshot.trouble, snapshot.unsaved].filter(Boolean).join(" ");

  fill(byId("stage"), [title, stage, sceneShown], () => [make("span", title), " ", STAGE_SHOWN.includes(sceneShown) && stage]);
  fill(byId("latest"), latest, () => [
    make("b", withNames(headline, players)),
    details.length > 0 && make("span", withNames(`\n${details.join("\n")}`, players)),
  ]);
  const next = asking ? wholeQuestion(question) : ceremony || prompt === headline ? "" : prompt;
  fill(byId("next"), [asking, next], () => make(asking ? "p.question" : "p.prompt", withNames(next, players)));
  showDoubts(snapshot);
  showCoach(snapshot.coaching && !ceremony ? snapshot.coach_line : "");
  fill(byId("trouble"), trouble, () => trouble);
  // A question is announced too, and need not stand there twice.
  document.body.classList.toggle("latest-is-next", Boolean(asking) && latest.startsWith(question.text));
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
keepAwake();
hearTheGame(showSnapshot, showLost);
