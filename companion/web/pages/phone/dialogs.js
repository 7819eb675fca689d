// Draws a menu or a form that the laptop has described, and sends back what is pressed. No choice's logic is here.
//
// One press is one action. Each button is made for one revision of its dialog and sends it with the press, and takes no
// press until it has been on show for a moment.
"use strict";

const MOMENT_MS = 700; // Longer than a slow double tap.
const COMMAND_TIMEOUT_MS = 5000;
const PHOTO_TIMEOUT_MS = 70000;
const LONGEST_LAG_MS = 10000; // A touch that seems older was timed by a clock which stopped while the phone slept.
const OUTLINE_COLOURS = { read: "#7fd470", unread: "#ffc83a", asked: "#ffc83a", seat: "#fff1cf" };

let lastSent = Promise.resolve(true); // Commands go one at a time, so that they arrive in order.

function postJson(path, message, options) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(message), ...options });
}

function abortAfter(ms) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), ms);
  return timeout.signal;
}

// Gives the laptop's answer, which may hold a `dialog`, or else a `refusal` to show.
async function answerTo(request, ifUnanswered) {
  try {
    const answer = await request;
    return answer.ok ? await answer.json() : { refusal: await answer.text(), isStale: answer.status === 409 };
  } catch (error) {
    return { refusal: ifUnanswered };
  }
}

function sendCommand(command) {
  const send = () => postJson("command", command, { signal: abortAfter(COMMAND_TIMEOUT_MS) });
  const answer = lastSent.then(() => answerTo(send(), "The laptop did not answer. Check the Wi-Fi, and try again."));
  lastSent = answer.then(({ refusal }) => !refusal);
  return answer;
}

function sendPhoto(photo, query) {
  const request = fetch(`photo?${new URLSearchParams(query)}`, { method: "POST", body: photo, signal: abortAfter(PHOTO_TIMEOUT_MS) });
  return answerTo(request, "The photo did not get through. Check the Wi-Fi, and take it again.");
}

// Makes these buttons inert for a while. One that does nothing stays so.
function rest(buttons, ms = MOMENT_MS) {
  for (const button of buttons) {
    button.disabled = true;
    clearTimeout(button.restTimer);
    button.restTimer = setTimeout(() => Object.assign(button, { disabled: !button.onclick, wokeAt: performance.now() }), ms);
  }
}

// A busy phone hands a touch over late, when the button under it has woken. So it counts from when the finger landed.
let landedAt = 0;
document.addEventListener("pointerdown", event => (landedAt = event.timeStamp), true);
document.addEventListener("click", dropIfEarly, true);

function dropIfEarly(event) {
  const button = event.target.closest("button");
  const madeAt = event.detail ? landedAt : event.timeStamp; // A key's click has no finger.
  if (button && event.isTrusted && madeAt < button.wokeAt && performance.now() - madeAt < LONGEST_LAG_MS) event.stopPropagation();
}

function actionButton(selector, label, action) {
  return Object.assign(make(`button${selector}`, label), { onclick: action || null, disabled: !action });
}

// Shows one dialog after another in `node`. `owner.answered` hears what came of each press, and `owner.photo` gets one.
class DialogView {
  constructor(node, owner, pictures) {
    this.owner = owner;
    this.dialog = null;
    this.players = [];
    this.entriesUnanswered = 0;
    this.isAwaitingAnswer = false;
    this.text = make("p.asked");
    this.pictures = pictures || make(".photos");
    this.fields = new FieldsView((key, value) => this.enter(key, value), key => this.owner.photo(this, key));
    this.listed = make(".listed");
    this.note = make("p.refusal");
    this.pinned = make(".pinned");
    this.node = node;
    addTo(node, [make(".scrolling", this.text, !pictures && this.pictures, this.fields.node, this.listed), this.note, this.pinned]);
  }

  show(dialog, players = this.players) {
    const isNew = !this.dialog || this.dialog.revision !== dialog.revision;
    Object.assign(this, { dialog, players });
    fill(this.text, dialog.text, () => dialog.text && withNames(dialog.text, players));
    fill(this.pictures, dialog.pictures, () => dialog.pictures.map(picture => this.illustration(picture)));
    if (isNew || !this.entriesUnanswered) this.fields.show(dialog.fields, isNew);
    const offers = [dialog.revision, dialog.choices];
    fill(this.listed, offers, () => this.rows(look => look === "line" || look === "tile" || look === "buzzer"));
    if (fill(this.pinned, offers, () => this.rows(look => look === "answer" || look === "main" || look === "tool"))) this.rest();
    if (isNew && this.note.dataset.lasts !== "yes") this.say("");
  }

  // A refusal goes when the dialog changes, unless it says just that.
  say(text, { lasts = false, isNews = false } = {}) {
    this.note.textContent = text;
    this.note.dataset.lasts = lasts ? "yes" : "";
    this.note.className = isNews ? "refusal news" : "refusal";
    clearTimeout(this.noteTimer);
    if (lasts && !isNews) this.noteTimer = setTimeout(() => this.say(""), COMMAND_TIMEOUT_MS);
  }

  rest() {
    rest(this.node.querySelectorAll("button.choice:not(.buzzer)"), this.isAwaitingAnswer ? PHOTO_TIMEOUT_MS : MOMENT_MS);
  }

  // Buttons that news brings meanwhile rest too. Otherwise they would wake, and the answer would dim them under a finger.
  async restUntil(answering) {
    this.isAwaitingAnswer = true;
    this.rest();
    const answer = await answering;
    this.isAwaitingAnswer = false;
    this.rest();
    return answer;
  }

  // Neighbours that look alike share a row.
  rows(isWanted) {
    const rows = [];
    this.dialog.choices.forEach((choice, number) => {
      if (!isWanted(choice.look)) return;
      if (!rows.length || !rows[rows.length - 1].matches(`.${choice.look}s`)) rows.push(make(`.row.${choice.look}s`));
      rows[rows.length - 1].append(this.button(choice, number));
    });
    return rows;
  }

  button({ label, detail, look, does, link }, number) {
    const words = [make("span", withNames(label, this.players)), detail && [" ", make("small", withNames(detail, this.players))]];
    if (does === "link") return Object.assign(make(`a.button.${look}`, words), { href: link });
    const command = { seen: this.dialog.revision, choice: number };
    if (look === "buzzer") return buzzerButton(words, number, () => sendCommand(command).then(({ refusal }) => this.say(refusal || "")));
    const actions = { press: () => this.press(command), photo: () => this.owner.photo(this, label) };
    return actionButton(`.choice.${look}.${does || "inert"}${detail ? ".detailed" : ""}`, words, actions[does]);
  }

  async press(command) {
    /** @type {HTMLElement} */ (document.activeElement).blur(); // A line that is being typed is entered first.
    if (this.entriesUnanswered && !(await this.restUntil(lastSent))) return;
    this.say("");
    const isSubmitted = this.dialog.fields.length > 0 && command.choice === 0;
    this.settle({ ...(await this.restUntil(sendCommand(command))), isSubmitted });
  }

  settle(answer) {
    this.say(answer.refusal || "", { lasts: answer.isStale });
    this.owner.answered(this, answer);
  }

  async enter(field, value) {
    this.entriesUnanswered += 1;
    const answer = await sendCommand({ seen: this.dialog.revision, field, value });
    this.entriesUnanswered -= 1;
    this.say(answer.refusal || "");
    const isStillShown = answer.dialog && answer.dialog.revision === this.dialog.revision;
    this.show(isStillShown ? Object.assign(this.dialog, answer.dialog) : this.dialog);
  }

  illustration({ url, description, outlines, tap }) {
    const image = Object.assign(new Image(), { src: url });
    const canvas = document.createElement("canvas");
    image.onload = () => {
      Object.assign(canvas, { width: image.naturalWidth, height: image.naturalHeight });
      const pen = canvas.getContext("2d");
      pen.drawImage(image, 0, 0);
      drawOutlines(pen, outlines);
    };
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", description);
    canvas.onclick = () => this.choose(tap);
    return canvas;
  }

  choose(label) {
    const buttons = Array.from(this.node.querySelectorAll("button.choice"));
    const button = buttons.find(each => each.firstChild.textContent === label);
    if (button) button.click();
  }
}

// It fires as the finger lands, and several may be pressed at once.
function buzzerButton(words, seat, send) {
  const button = actionButton(`.choice.buzzer.buzzer-${seat}`, words, event => event.detail === 0 && buzz());
  function buzz() {
    if (button.classList.contains("pressed")) return;
    button.classList.add("pressed");
    setTimeout(() => button.classList.remove("pressed"), MOMENT_MS);
    send();
  }
  button.onpointerdown = buzz;
  return button;
}

// The corners are shares of the picture. The labels come last, so that no outline crosses one.
function drawOutlines(pen, outlines) {
  const placed = [];
  outlines.map(outline => drawOutline(pen, outline)).forEach(label => label.text && drawLabel(pen, label, placed));
}

function drawOutline(pen, { corners, label, tone }) {
  const { width, height } = pen.canvas;
  const points = corners.map(([x, y]) => [x * width, y * height]);
  const diagonal = Math.hypot(points[0][0] - points[2][0], points[0][1] - points[2][1]);
  const [x, y] = [0, 1].map(axis => (points[0][axis] + points[2][axis]) / 2);
  const colour = OUTLINE_COLOURS[tone];
  Object.assign(pen, { strokeStyle: colour, lineWidth: diagonal / (tone === "asked" ? 18 : 32), lineJoin: "round" });
  pen.beginPath();
  points.forEach(point => pen.lineTo(...point));
  pen.closePath();
  pen.stroke();
  const size = Math.max(label.length > 2 ? 0 : diagonal / 3.5, Math.max(width, height) / 28);
  return { text: label, x, y, size, colour };
}

// It moves up or down to the nearest place that no earlier label has.
function drawLabel(pen, { text, x, y: middle, size, colour }, placed) {
  Object.assign(pen, { font: `700 ${size}px Show, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const across = Math.min(pen.measureText(text).width, 6 * size);
  const isFree = at => placed.every(other => Math.abs(other.y - at) > 1.25 * size || Math.abs(other.x - x) > (other.across + across + size) / 2);
  const y = [0, 1, -1, 2, -2, 3, -3, 4, -4].map(steps => middle + 0.65 * size * steps).find(isFree) || middle;
  placed.push({ x, y, across });
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.25 * size, lineCap: "round" });
  pen.beginPath();
  pen.moveTo(x - across / 2 + size / 4, y);
  pen.lineTo(x + across / 2 - size / 4, y);
  pen.stroke();
  pen.fillStyle = "#14173a";
  pen.fillText(text, x, y + size / 20, across);
}
