// A form's fields. Each control is made once and then only updated, so that typing is never interrupted.
"use strict";

// Each gets a way to send a value, and gives its node and the function that shows a field in it.
const CONTROLS = { text: textControl, list: listControl, word: wordControl, pick: pickControl, number: numberControl, tick: tickControl, photo: photoControl, remark: remarkControl };

class FieldsView {
  constructor(enter, takePhoto) {
    this.enter = enter;
    this.takePhoto = takePhoto;
    this.node = make(".fields");
    this.rows = new Map();
  }

  show(fields, isAnotherForm) {
    for (const [key, row] of this.rows) {
      if (!isAnotherForm && fields.some(field => field.key === key)) continue;
      this.rows.delete(key);
      row.node.remove();
    }
    fields.forEach((field, place) => {
      if (!this.rows.has(field.key)) {
        this.rows.set(field.key, this.row(field));
        this.node.insertBefore(this.rows.get(field.key).node, this.node.children[place] || null);
      }
      this.rows.get(field.key).show(field);
    });
  }

  row({ kind, key, many, only_known: onlyKnown }) {
    const shape = many ? "list" : onlyKnown ? "word" : kind;
    const control = CONTROLS[shape](value => this.enter(key, value), () => this.takePhoto(key), onlyKnown);
    const label = make("span.label");
    const node = make(`.field.${shape}-field`, label, control.node);
    function show(field) {
      label.textContent = field.label;
      node.hidden = kind === "remark" && !field.value;
      node.querySelectorAll("input, select, output").forEach(part => part.setAttribute("aria-label", field.label));
      control.show(field);
    }
    return { node, show };
  }
}

function textLine(onChange) {
  const input = Object.assign(document.createElement("input"), { maxLength: 200, autocomplete: "off", spellcheck: false });
  input.onchange = () => onChange(input.value);
  return input;
}

function textControl(send) {
  const node = textLine(send);
  function show({ value, hint }) {
    node.placeholder = hint;
    if (document.activeElement !== node) node.value = value;
  }
  return { node, show };
}

function pickControl(send) {
  const node = document.createElement("select");
  node.onchange = () => send(node.value);
  function show({ value, options }) {
    fill(node, options, () => options.map(option => new Option(option, option)));
    node.value = value;
  }
  return { node, show };
}

function listKnown(select, known, blank) {
  const options = words => words.map(word => new Option(word, word));
  fill(select, known, () => [
    new Option(blank, ""),
    Object.entries(known).map(([label, words]) => (label ? Object.assign(make("optgroup", options(words)), { label }) : options(words))),
  ]);
}

function wordControl(send) {
  const node = document.createElement("select");
  node.onchange = () => send(node.value);
  function show({ value, known }) {
    listKnown(node, known, "None");
    node.value = value;
  }
  return { node, show };
}

// Each word is a chip that a tap removes. More are picked from a list or, where any will do, typed.
function listControl(send, _, onlyKnown) {
  const split = text => text.split(",").map(word => word.trim()).filter(Boolean);
  const chosen = make(".words");
  const offered = make(".words.offered");
  const adder = onlyKnown ? document.createElement("select") : Object.assign(textLine(add), { placeholder: "Type a name", autocapitalize: "words" });
  let shown = null;
  if (onlyKnown) adder.onchange = () => add(adder.value);

  function change(words) {
    show({ ...shown, value: words.join(", ") });
    send(shown.value);
  }
  function add(text) {
    adder.value = "";
    if (split(text).length) change([...split(shown.value), ...split(text)]);
  }
  function show(field) {
    shown = field;
    const words = split(field.value);
    const wordButton = (sign, word, action, name) => {
      const button = actionButton("", [make("bdi", word), make("b", sign)], action);
      button.setAttribute("aria-label", name);
      return button;
    };
    const changed = fill(chosen, words, () =>
      words.map((word, index) => wordButton("×", word, () => change(words.filter((_, other) => other !== index)), `Remove ${word}`))
    );
    if (onlyKnown) return listKnown(/** @type {HTMLSelectElement} */ (adder), field.known, "Add a card…");
    const others = Object.values(field.known).flat().filter(word => !words.includes(word)).slice(0, 8);
    fill(offered, others, () => others.map(word => wordButton("+", word, () => add(word), `Add ${word}`)));
    if (changed) rest(node.querySelectorAll(".words button"), MOMENT_MS / 2);
  }
  const addButton = !onlyKnown && actionButton(".add", "Add", () => add(adder.value));
  const node = make(".list", chosen, make(".adder", adder, addButton), offered);
  return { node, show };
}

function numberControl(send) {
  const output = make("output");
  let shown = null;
  const move = direction => () => {
    show({ ...shown, value: shown.value + direction * shown.step });
    send(shown.value);
  };
  const [less, more] = [actionButton("", "−", move(-1)), actionButton("", "+", move(1))];
  function show(field) {
    shown = field;
    output.textContent = String(field.value);
    less.disabled = field.value - field.step < field.least;
    more.disabled = field.value + field.step > field.most;
    less.setAttribute("aria-label", `${field.label}: less`);
    more.setAttribute("aria-label", `${field.label}: more`);
  }
  return { node: make(".stepper", less, output, more), show };
}

function tickControl(send) {
  const node = Object.assign(document.createElement("input"), { type: "checkbox" });
  node.onchange = () => send(node.checked);
  return { node, show: ({ value }) => (node.checked = value) };
}

function photoControl(_, takePhoto) {
  const node = make(".taken");
  const show = ({ value, label }) =>
    fill(node, value, () => [
      value && Object.assign(new Image(), { src: value, alt: label }),
      actionButton("", value ? "Take it again" : "Take a photo", takePhoto),
    ]);
  return { node, show };
}

function remarkControl() {
  const node = make("p");
  return { node, show: ({ value }) => (node.textContent = value) };
}
