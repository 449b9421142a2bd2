"use strict";
// Keeps the page live: fetches it again, and changes only what differs, so that focus and scrolling stay.

const POLL_MS = 2000;
const TIMEOUT_MS = 15000;
// Each unit, its length, and the span from which it is used.
const UNITS = [["day", 86400, 172800], ["hour", 3600, 7200], ["minute", 60, 60], ["second", 1, 2]];
const relative = new Intl.RelativeTimeFormat("en");
const connection = document.getElementById("connection");

let version = null;
let heardAt = new Date();

// Whether details are open is the reader's choice, and a time's words are this script's.
function update(shown, served) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.data !== served.data) {
      shown.data = served.data;
    }
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...served.getAttributeNames()])) {
    const value = served.getAttribute(name);
    if (name !== "open" && value !== shown.getAttribute(name)) {
      value === null ? shown.removeAttribute(name) : shown.setAttribute(name, value);
    }
  }
  if (shown.nodeName !== "TIME") {
    updateChildren(shown, served);
  }
}

// A child is matched by its id, or else with the next one of its kind.
function updateChildren(shown, served) {
  const kind = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const spare = new Map();
  for (const node of [...shown.childNodes].reverse()) {
    spare.has(kind(node)) ? spare.get(kind(node)).push(node) : spare.set(kind(node), [node]);
  }
  const wanted = [...served.childNodes].map((node) => {
    const match = spare.get(kind(node))?.pop();
    if (match) {
      update(match, node);
    }
    return match ?? node;
  });
  [...spare.values()].flat().forEach((node) => node.remove());
  let next = shown.firstChild;
  for (const node of wanted) {
    node === next ? (next = next.nextSibling) : shown.insertBefore(node, next);
  }
}

function show(page) {
  // An element that changes its place loses both.
  const focused = document.activeElement;
  const scrolled = [...document.querySelectorAll(".scroll")].map((box) => [box, box.scrollLeft]);
  for (const part of ["#source", "main"]) {
    update(document.querySelector(part), page.querySelector(part));
  }
  scrolled.filter(([box, left]) => box.scrollLeft !== left).forEach(([box, left]) => (box.scrollLeft = left));
  if (focused !== document.activeElement) {
    focused?.focus({ preventScroll: true });
  }
  document.title = page.title;
  document.querySelector("link[rel=icon]").href = page.querySelector("link[rel=icon]").href;
}

// Over plain HTTP a browser offers only the older way to its clipboard.
async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), POLL_MS);
}

function rewordTimes() {
  for (const time of document.querySelectorAll("time")) {
    const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
    const [unit, length] = UNITS.find(([, , least]) => Math.abs(seconds) >= least) ?? [];
    const words = unit ? relative.format(Math.trunc(seconds / length), unit) : "just now";
    if (time.textContent !== words) {
      time.textContent = words;
    }
  }
}

function report(live) {
  const words = live ? "Live" : `No connection since ${heardAt.toLocaleTimeString()}`;
  if (connection.textContent !== words) {
    connection.textContent = words;
  }
  document.body.className = live ? "live" : "stale";
}

async function refresh() {
  const response = await fetch(location.href, {
    cache: "no-store",
    headers: version ? { "If-None-Match": version } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 304) {
    return;
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.status >= 500 || !page.getElementById("headline")) {
    throw new Error(`no status page in an answer of ${response.status}`);
  }
  version = response.headers.get("ETag");
  show(page);
}

async function poll() {
  try {
    await refresh();
    heardAt = new Date();
    report(true);
  } catch {
    report(false);
  }
  rewordTimes();
  setTimeout(poll, POLL_MS);
}

// Behind a path prefix, relative links need the slash that /prefix lacks.
if ("home" in document.documentElement.dataset && !location.pathname.endsWith("/")) {
  history.replaceState(null, "", `${location.pathname}/${location.search}${location.hash}`);
}
document.addEventListener("click", ({ target }) => target.matches(".command button") && copy(target));
report(true);
rewordTimes();
setTimeout(poll, POLL_MS);
