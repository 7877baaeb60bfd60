// Keeps a page's figures current. The server marks a page with one of:
//   data-refresh       a job is running: poll every second
//   data-outdated="N"  the figures are behind, and can be recomputed in N seconds
//   data-figures       the figures are current: fetch them again when the tab is shown again
// All of <main> is updated, except its messages and its forms with fields, which may hold typed text.

const POLL_SECONDS = 1;
const FIELDS = "input:not([type=hidden]), textarea, select";
const FOCUSABLE = "a[href], button, summary, [tabindex]";
const MESSAGES = ":scope > .notice[role=status]:not([data-refresh])";

const findForms = (root) => [...root.querySelectorAll("form")].filter((form) => form.querySelector(FIELDS));
const getFormKey = (form) => `${form.getAttribute("action")} ${form.querySelector(FIELDS).name}`;

/** Maps each fetched form with fields, and its ancestors, to the element that stands for it on the page. */
function matchForms(main, fetchedMain) {
  const matches = new Map();
  const candidates = findForms(fetchedMain);
  for (const form of findForms(main)) {
    let fetched = candidates.find((each) => !matches.has(each) && getFormKey(each) === getFormKey(form));
    for (let current = form; fetched && fetched !== fetchedMain && current !== main; ) {
      matches.set(fetched, current);
      [fetched, current] = [fetched.parentElement, current.parentElement];
    }
  }
  return matches;
}

/** Matched elements are never moved: that would end an IME composition inside them. */
function updateChildren(parent, fetchedParent, matches) {
  const children = [...fetchedParent.childNodes].map((fetched) => [fetched, matches.get(fetched)]);
  const kept = new Set(children.map(([, current]) => current));
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  let next = parent.firstChild;
  for (const [fetched, current] of children) {
    if (current?.parentNode !== parent) {
      parent.insertBefore(fetched, next);
    } else {
      if (current.localName !== "form") updateChildren(current, fetched, matches);
      next = current.nextSibling;
    }
  }
}

function updateMain(main, fetchedMain) {
  const focused = document.activeElement;
  const isLikeFocused = (each) => each.cloneNode().isEqualNode(focused.cloneNode());
  const findFocusCandidates = () => [...main.querySelectorAll(FOCUSABLE)].filter(isLikeFocused);
  // A button is not focused again: after the update, the one at its index could act on another row.
  const focusIndex = focused.matches("button") ? -1 : findFocusCandidates().indexOf(focused);
  const { scrollLeft } = focused;
  const fetchedDetails = fetchedMain.querySelectorAll("details");
  main.querySelectorAll("details").forEach((each, index) => fetchedDetails[index]?.toggleAttribute("open", each.open));
  if (!fetchedMain.querySelector(MESSAGES)) fetchedMain.prepend(...main.querySelectorAll(MESSAGES));

  updateChildren(main, fetchedMain, matchForms(main, fetchedMain));

  const refocused = focused.isConnected ? null : findFocusCandidates()[focusIndex];
  refocused?.focus({ preventScroll: true });
  refocused?.scrollTo({ left: scrollLeft });
}

let timer;
let latestRequest;

function scheduleRefresh() {
  clearTimeout(timer);
  const marker = document.querySelector("[data-refresh]") ?? document.querySelector("[data-outdated]");
  if (marker) timer = setTimeout(refreshPage, 1000 * Number(marker.dataset.outdated ?? POLL_SECONDS));
}

async function fetchMain() {
  const response = await fetch(location.href);
  if (response.redirected) return null; // signed out
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return response.ok ? page.querySelector("main") : null;
}

async function refreshPage() {
  if (document.hidden || !document.querySelector("[data-refresh], [data-outdated], [data-figures]")) return;
  const request = (latestRequest = fetchMain().catch(() => null));
  const fetchedMain = await request;
  if (request !== latestRequest) return;
  if (fetchedMain) updateMain(document.querySelector("main"), fetchedMain);
  scheduleRefresh();
}

document.addEventListener("visibilitychange", refreshPage);
scheduleRefresh();
