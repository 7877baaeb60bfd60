// The browser's half of "one action, one effect" for plain forms. annotation/idempotency.py is the server's.

import { Draft } from "./draft.js";

const CLICK_KEY = "dokodare-last-click";
const SUBMISSION_KEY = "dokodare-last-submission";
const LOST_TOKEN_PREFIX = "dokodare-lost-token:";
const TOKEN_FIELD = "csrfmiddlewaretoken";
const SINGLE_CLICK_BUTTONS = "form:is([method=post], [method=dialog]) button:not([type=button]), [data-once]";
// For a device that does not count clicks in `event.detail`.
const UNCOUNTED_CLICK_INTERVAL_MS = 300;
const LOST_SUBMISSION_LIFETIME_MS = 10 * 60 * 1000;

const describeClick = (event) => ({ position: `${event.clientX},${event.clientY}`, time: Date.now() });

function isSecondClick(event) {
  const [last, click] = [JSON.parse(sessionStorage.getItem(CLICK_KEY)), describeClick(event)];
  const isImmediate = last?.position === click.position && Math.abs(click.time - last.time) < UNCOUNTED_CLICK_INTERVAL_MS;
  return Boolean(last) && (event.detail > 1 || isImmediate);
}

// The second click must not move the focus either, or Enter would press its button again.
addEventListener("mousedown", (event) => isSecondClick(event) && event.preventDefault(), { capture: true });

// The second click of a double click can land on whatever the first one loaded, so it is dropped anywhere.
addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // from the keyboard
    if (isSecondClick(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.target.closest(SINGLE_CLICK_BUTTONS)) {
      sessionStorage.setItem(CLICK_KEY, JSON.stringify(describeClick(event)));
    } else {
      sessionStorage.removeItem(CLICK_KEY);
    }
  },
  { capture: true },
);

// After new input, a click is deliberate however soon it comes.
addEventListener("input", () => sessionStorage.removeItem(CLICK_KEY), { capture: true });

// A page from the back-forward cache has old figures, and a token whose requests would be replayed.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const { user, method } = document.body.dataset;
const getLostTokenKey = (url) => `${LOST_TOKEN_PREFIX}${user}:${new URL(url).pathname}`;
const draftsByForm = new WeakMap();
const submittedDrafts = new Set();

/** Clears `draft` when the server accepts a submission of `form`. */
export function clearWhenAccepted(form, draft) {
  draftsByForm.set(form, draft);
}

// Unlike "submit", this event also fires for form.submit().
addEventListener(
  "formdata",
  ({ target: form, formData }) => {
    if (!formData.has(TOKEN_FIELD)) return;
    if (draftsByForm.has(form)) submittedDrafts.add(draftsByForm.get(form).name);
    const submission = { user, url: location.href, token: formData.get(TOKEN_FIELD), drafts: [...submittedDrafts] };
    sessionStorage.setItem(SUBMISSION_KEY, JSON.stringify(submission));
    if (new URL(form.getAttribute("action") ?? "", location.href).pathname === location.pathname) {
      sessionStorage.removeItem(getLostTokenKey(location.href));
    }
  },
  { capture: true },
);

/** Determines from this page load what became of the tab's last submission. */
function resolveSubmission() {
  const submission = JSON.parse(sessionStorage.getItem(SUBMISSION_KEY));
  sessionStorage.removeItem(SUBMISSION_KEY);
  if (submission?.user !== user || method === "POST") return;
  const [navigation] = performance.getEntriesByType("navigation");
  // A typed or bookmarked URL can redirect too, but has no referrer.
  if (navigation.redirectCount && document.referrer) {
    if (!document.querySelector("main > .notice.error")) for (const name of submission.drafts) new Draft(name).clear();
    return;
  }
  const lost = { token: submission.token, lostAt: Date.now() };
  sessionStorage.setItem(getLostTokenKey(submission.url), JSON.stringify(lost));
}

/** If a submission from this page got no response, its old token makes the same input a repeat. */
function restoreLostToken() {
  const lost = JSON.parse(sessionStorage.getItem(getLostTokenKey(location.href)));
  if (!lost || Date.now() - lost.lostAt > LOST_SUBMISSION_LIFETIME_MS) return;
  // The language form must not replay an earlier switch. A form with a baseline sets a value, so it is idempotent.
  const fields = document.querySelectorAll(`main form:not(:has([name=baseline])) [name=${TOKEN_FIELD}]`);
  for (const field of fields) field.value = lost.token;
}

resolveSubmission();
restoreLostToken();
