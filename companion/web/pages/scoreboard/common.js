// What the scoreboard and the phone's pages share: building elements, and hearing the game.
"use strict";

const RETRY_MS = 1000;
const SILENCE_MS = 6000; // The laptop sends something every two seconds.

/** @returns {any} Its kind depends on the id. */
function byId(id) {
  return document.getElementById(id);
}

/** @returns {HTMLElement[]} */
function findAll(selector) {
  return Array.from(document.querySelectorAll(selector));
}

// make("p.big.gold", "text", node, [nodes]). Anything that is not a node becomes text, so a name is never markup.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  node.className = classes.join(" ");
  addTo(node, children);
  return node;
}

function addTo(node, child) {
  if (Array.isArray(child)) {
    child.forEach(part => addTo(node, part));
  } else if (child || child === 0) {
    node.appendChild(child instanceof Node ? child : document.createTextNode(child));
  }
}

// Rebuilds a node's contents only when `data` has changed, so that its animations play once. Says whether it did.
function fill(node, data, build) {
  const key = JSON.stringify([data]);
  if (node.filledWith === key) return false;
  node.filledWith = key;
  node.textContent = "";
  addTo(node, build());
  return true;
}

// Text with each name set apart, so that one that is written from right to left does not reorder the words around it.
function withNames(text, players) {
  const names = players.map(name => name.replace(/[^\w\u0080-\uffff]/g, "\\$&")).sort((a, b) => b.length - a.length);
  const parts = names.length ? text.split(new RegExp(`(${names.join("|")})`)) : [text];
  return parts.map((part, index) => (index % 2 ? make("bdi", part) : part));
}

// What stands as a guess, newest first. More than two sentences would crowd out the game.
function showDoubts({ doubts, players }) {
  const sentences = doubts.map(doubt => doubt.text).reverse();
  const text = sentences.slice(0, 2).join(" ") + (doubts.length > 2 ? ` And ${doubts.length - 2} more.` : "");
  fill(byId("doubts"), text, () => text && [make("b", "?"), " ", withNames(text, players)]);
}

// Calls onSnapshot with the whole state of the game, now and at every change. Calls onLost with what to say when the
// laptop has gone. Other scripts hear of both by the document's events "snapshot" and "lost".
function hearTheGame(onSnapshot, onLost) {
  let events = null;
  let timer = null;

  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function lose(isRefused) {
    events.close();
    // Quick retries of an old address would use up the guesses that a new device needs.
    after(isRefused ? SILENCE_MS : RETRY_MS, connect);
    document.dispatchEvent(new CustomEvent("lost"));
    onLost(lostMessage(isRefused));
  }

  // A browser notices neither Wi-Fi that dies silently nor a laptop that sleeps or hangs.
  function expectMore() {
    after(SILENCE_MS, () => lose(false));
  }

  // A browser's own retries stop at the first refusal.
  function connect() {
    if (events) events.close();
    events = new EventSource(document.baseURI + "events");
    events.onmessage = event => {
      expectMore();
      const snapshot = JSON.parse(event.data);
      document.dispatchEvent(new CustomEvent("snapshot", { detail: snapshot }));
      onSnapshot(snapshot);
    };
    events.addEventListener("heartbeat", expectMore);
    events.onerror = () => lose(events.readyState === EventSource.CLOSED);
    expectMore();
  }

  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}

function lostMessage(isRefused) {
  if (isRefused) return "This address is no longer in use. For the new code, choose “Use a phone or TV” on the laptop.";
  return "Play has stopped: the laptop does not answer. This page carries on when the companion is open there again.";
}
