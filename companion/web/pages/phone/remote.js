// The remote control, which both of the phone's pages have: the choices that every phone is offered, and over them
// whatever menus and forms this one has opened.
"use strict";

const remote = byId("remote") || addRemoteToScoreboard();
const sheetTitle = make("h2");
const sheetNews = make("p.sheet-news");
const sheetBack = actionButton(".back", "‹ Back", () => showOpened(openedDialogs.slice(0, -1)));
const sheet = document.body.appendChild(Object.assign(make("", make(".bar", sheetBack, sheetTitle, sheetNews)), { id: "sheet", hidden: true }));
// It is never redrawn, since the game may move on while the phone's own camera app is open.
const photoInput = document.body.appendChild(Object.assign(document.createElement("input"), { type: "file", accept: "image/*", hidden: true }));

const dialogOwner = { answered: takeAnswer, photo: askForPhoto };
const frontView = new DialogView(remote, dialogOwner, byId("photos") || make(""));
const sheetView = new DialogView(sheet, dialogOwner);

let lastHeard = null;
let openedDialogs = [];
let photoWanted = { view: frontView, label: "", seen: "" };
let grabPhoto = () => null; // The camera's page gives a picture here while it is a viewfinder.

function addRemoteToScoreboard() {
  const link = Object.assign(make("a", "‹ The phone’s page"), { href: document.baseURI });
  document.querySelector("header").before(make("nav", link));
  return document.querySelector("footer").appendChild(Object.assign(make(""), { id: "remote" }));
}

function takeAnswer(view, { dialog, refusal, isStale, isSubmitted }) {
  if (dialog) {
    showOpened([...(view === sheetView && !isSubmitted ? openedDialogs : []), dialog]);
  } else if (view === sheetView && (isStale || !refusal)) {
    showOpened([]);
    frontView.say(refusal || "", { lasts: true });
  }
}

// A question that holds play up, or the prize-giving, takes the buzzers' place for as long as it lasts.
function showOpened(dialogs) {
  const dialog = dialogs[dialogs.length - 1];
  const { question, ceremony, latest, prompt, players } = lastHeard;
  const isBuzzers = Boolean(dialog) && dialog.choices.some(choice => choice.look === "buzzer");
  const wasHidden = sheet.hidden;
  if (dialogs !== openedDialogs) rest([sheetBack], MOMENT_MS / 2);
  openedDialogs = dialogs;
  sheet.hidden = !dialog || (isBuzzers && Boolean(ceremony || (question && question.holds_play)));
  sheet.classList.toggle("buzzing", isBuzzers);
  for (const behind of findAll("body > :not(#sheet)")) behind.style.visibility = sheet.hidden ? "" : "hidden";
  if (sheet.hidden && !wasHidden) frontView.rest();
  if (!dialog) return;
  const news = isBuzzers ? latest.split("\n")[0] || prompt : "";
  fill(sheetNews, news, () => withNames(news, players));
  fill(sheetTitle, dialog.title, () => dialog.title);
  sheetView.show(dialog, players);
}

function askForPhoto(view, label) {
  photoWanted = { view, label, seen: view.dialog.revision };
  const grabbed = grabPhoto();
  return grabbed ? deliverPhoto(grabbed) : photoInput.click();
}

async function deliverPhoto(photo) {
  const { view, label, seen } = photoWanted;
  const isField = view.dialog.fields.some(field => field.key === label);
  photoWanted = { view: frontView, label: "", seen: "" };
  view.say("Reading the photo…", { lasts: true, isNews: true });
  const answer = await view.restUntil(sendPhoto(photo, { for: label, seen }));
  if (!isField || answer.refusal) return view.settle(answer);
  view.say("");
  view.show(Object.assign(view.dialog, answer.dialog));
}

function showRemote(state) {
  const hasMoved = lastHeard && lastHeard.dialog.place !== state.dialog.place;
  lastHeard = state;
  remote.classList.toggle("awaited", Boolean(state.question && state.question.holds_play));
  frontView.show(state.dialog, state.players);
  showOpened(hasMoved ? openedDialogs.filter(dialog => dialog.place === state.dialog.place) : openedDialogs);
}

// With the laptop gone, no press could do anything.
function idleRemote() {
  const choices = lastHeard.dialog.choices.map(choice => ({ ...choice, does: "" }));
  frontView.show({ ...lastHeard.dialog, choices, pictures: [] });
}

photoInput.setAttribute("capture", "environment");
photoInput.onchange = () => {
  const photo = photoInput.files[0];
  if (photo) deliverPhoto(photo).then(() => (photoInput.value = ""));
};
document.addEventListener("snapshot", (/** @type {CustomEvent} */ event) => showRemote(event.detail));
document.addEventListener("lost", () => lastHeard && idleRemote());
