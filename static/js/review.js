// The review queue: one clip at a time, by keyboard.
//
// A key acts at once on the card that is on screen: it moves the selection or focuses a text field, and records
// which captions it means. Only the requests wait, in order. A slow connection therefore cannot turn typed text
// into shortcuts, or apply a key to a caption that was not displayed.

import { campaignApi, insist, showRefusal } from "./api.js";
import { Draft } from "./draft.js";
import { PhraseForm } from "./phrase_form.js";
import { Player } from "./player.js";
import { Cards } from "./review_cards.js";
import { Summary } from "./review_summary.js";

const POLL_INTERVAL_MS = 10000;
// A key that leaves a clip is ignored for this long, so that a double press cannot decide the next one unread.
const REPEATED_KEY_INTERVAL_MS = 250;

const byId = (id) => document.getElementById(id);
const [desk, holder, editor, dialog, reason] = ["desk", "card", "editor", "reject-dialog", "reason"].map(byId);
const api = campaignApi(desk.dataset.campaign);
const cards = new Cards(Number(desk.dataset.maxPassed));
const summary = new Summary(document.querySelector("[data-do=undo]"));
const player = new Player(desk.querySelector(".player"), desk);
const form = new PhraseForm(editor, `${api}/check`, { onSubmit: saveCorrection, onChange: saveDraft });
const draft = new Draft(`review-${desk.dataset.campaign}`);

const getDisplayedCard = () => holder.firstElementChild ?? undefined;
const getRows = (selector = "") => [...holder.querySelectorAll(`li[data-id]${selector}`)];
const getSelectedRow = () => getRows("[aria-current]")[0];
const isTyping = () => !editor.hidden || dialog.open;

let lastTask = Promise.resolve();
let pendingTaskCount = 0;
// The displayed card, while a task that replaces it is pending. It takes no further verdicts.
let departingCard;
let lastDeparture;
// Stops the retries of the correction that is being saved.
let correctionController;

/** Runs `task` after the earlier ones. After the last one, the page is synchronized with the server. */
function enqueue(task = () => {}) {
  pendingTaskCount++;
  lastTask = lastTask
    .then(task)
    .then(synchronize)
    .catch(reportError)
    .finally(() => pendingTaskCount--);
}

async function synchronize() {
  const isLastTask = () => pendingTaskCount === 1;
  if (!isLastTask()) return;
  await cards.refreshStale();
  if (!isLastTask()) return;
  if (cards.current) render();
  await cards.topUp();
  // The counts explain an empty queue, so only that waits for them.
  const update = updateSummary();
  if (!cards.current) await update;
  if (isLastTask()) render();
}

async function updateSummary() {
  await summary.update(cards.passed.size);
  if (summary.isClosedAudit && !isTyping() && pendingTaskCount <= 1) location.reload();
}

/** Displays the current card, unless the reviewer is typing about the displayed one. */
function render() {
  if (isTyping()) return;
  const { current, next } = cards;
  departingCard = undefined;
  desk.hidden = !current;
  byId("finished").hidden = Boolean(current);
  player.play(current?.dataset.video, next?.dataset.video);
  if (current === getDisplayedCard()) return;
  const selectedId = getSelectedRow()?.dataset.id;
  holder.replaceChildren(current ?? "");
  const preferences = [`[data-id="${selectedId}"]`, "[data-open]", "[data-requested]", ""];
  select(preferences.flatMap((selector) => getRows(selector))[0]);
  if (!document.activeElement.matches("input, select")) holder.focus({ preventScroll: true });
}

function select(row) {
  if (!row) return;
  getSelectedRow()?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
}

function moveSelection(offset) {
  select(getRows()[getRows().indexOf(getSelectedRow()) + offset]);
}

/** Sends a decision on `rows` of `card`, and resolves to the reply. */
async function sendDecision(card, kind, rows, details = {}, signal = undefined) {
  const { clip } = card.dataset;
  const captions = rows.map(({ dataset }) => ({ id: dataset.id, version: dataset.version }));
  const data = { kind, captions, ...details };
  const reply = await insist(`${api}/clips/${clip}/decisions`, data, "POST", { signal });
  cards.stale.add(clip);
  if (reply.body?.detail) showRefusal(reply.body.detail);
  // Keys pressed since may refer to these rows, and must not conflict with this reviewer's own decision.
  if (reply.body?.changed === rows.length) for (const row of rows) row.dataset.version++;
  return reply;
}

function decideOnSelected(kind, details) {
  const [card, row] = [getDisplayedCard(), getSelectedRow()];
  if (!row) return;
  delete row.dataset.open;
  const rows = getRows();
  select([...rows.slice(rows.indexOf(row)), ...rows].find((each) => "open" in each.dataset));
  summary.expectDecision();
  enqueue(async () => {
    const { status, body } = await sendDecision(card, kind, [row], details);
    // The reason stays at hand, as a correction's text does.
    if (kind === "reject" && status !== 201) showRefusal(`${body.detail} (${details.reason})`);
    if (kind === "reject" && !isTyping()) draft.clear();
  });
}

/** Enqueues `task(card)`, which may replace the displayed card. */
function leaveCard(task) {
  const card = (departingCard = getDisplayedCard());
  enqueue(() => task(card));
}

function settleReport(kind) {
  const hasOpenRows = getRows("[data-open]").length > 0;
  summary.expectDecision();
  leaveCard(async (card) => {
    const { status } = await sendDecision(card, kind, []);
    if (status === 201 && !(kind === "keep" && hasOpenRows)) cards.remove(card);
  });
}

function saveCorrection() {
  const [card, row, { phrases }] = [getDisplayedCard(), getSelectedRow(), form];
  const { signal } = (correctionController = new AbortController());
  form.lock(true);
  showRefusal();
  summary.expectDecision();
  enqueue(async () => {
    if (signal.aborted) return;
    const { status, body } = await sendDecision(card, "correct", [row], phrases, signal);
    const isSettled = status === 201 || status === 409;
    if (isSettled) await cards.refreshStale();
    if (signal.aborted) return;
    form.lock(false);
    if (status === 422) form.showRefused(body.findings);
    // The other reviewer's text is now on the card, and this reviewer's stays at hand.
    if (status === 409) showRefusal(`${body.detail} (${Object.values(phrases).join(" / ")})`);
    if (isSettled) closeEditor();
  });
}

function closeEditor() {
  correctionController?.abort();
  draft.clear();
  form.lock(false);
  editor.hidden = true;
  holder.focus({ preventScroll: true });
}

/** Keeps the correction or the reason in this tab, across a reload or a sign-in. */
function saveDraft() {
  const text = dialog.open ? { reason: reason.value } : { phrases: form.phrases };
  const { id, version } = getSelectedRow().dataset;
  draft.write({ clip: getDisplayedCard().dataset.clip, id, version, ...text });
}

async function restoreDraft({ clip, id, version, phrases, reason: text }) {
  await cards.open(clip);
  const row = cards.current?.querySelector(`li[data-id="${id}"]`);
  const isSaved = () =>
    phrases ? Object.entries(phrases).every(([slot, phrase]) => row.dataset[slot] === phrase) : row.matches(".rejected");
  if (!row || isSaved()) return draft.clear();
  render();
  select(row);
  if (phrases) openEditor(phrases);
  else openRejectDialog(text);
  // The text was typed against this version, so a change made since is a conflict.
  row.dataset.version = version;
  cards.stale.add(clip);
}

function openEditor(phrases) {
  getSelectedRow().append(editor);
  editor.hidden = false;
  form.fill(phrases);
}

function openRejectDialog(text) {
  byId("rejected-sentence").textContent = getSelectedRow().dataset.sentence;
  reason.value = text;
  dialog.showModal();
}

const actions = {
  select: (button) => select(button.closest("li")),
  previous: () => moveSelection(-1),
  next: () => moveSelection(1),
  edit: () => getSelectedRow() && openEditor(getSelectedRow().dataset),
  reject: () => getSelectedRow() && openRejectDialog(""),
  cancel() {
    closeEditor();
    enqueue();
  },
  restart: () => enqueue(() => cards.passed.clear()),
  undo() {
    leaveCard(async () => {
      const decision = await summary.popUndoable();
      if (!decision) return;
      showRefusal((await insist(`${api}/decisions/${decision.id}/undo`)).body.detail);
      await cards.open(String(decision.clip));
    });
  },
};

// These need a displayed card that is not departing.
const verdictActions = {
  approve: () => decideOnSelected("approve"),
  keep: () => settleReport("keep"),
  remove: () => settleReport("remove"),
  pass: () => leaveCard((card) => cards.pass(card)),
  finish() {
    const report = holder.querySelector("[data-reported]");
    if (report) return report.animate({ opacity: [0.2, 1] }, 400);
    const rows = getRows("[data-open]");
    if (rows.length) summary.expectDecision();
    leaveCard(async (card) => {
      if (rows.length && (await sendDecision(card, "approve", rows)).status !== 201) return;
      if ("includesDecided" in desk.dataset) cards.pass(card);
      else cards.remove(card);
    });
  },
};

addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (!button) return;
  const name = button.dataset.do;
  if (!editor.hidden && name !== "cancel") return editor.querySelector("input").focus();
  holder.focus({ preventScroll: true }); // or the next Enter would press this button again
  const isRepeat = name === lastDeparture?.name && performance.now() - lastDeparture.time < REPEATED_KEY_INTERVAL_MS;
  if (name in verdictActions && (isRepeat || getDisplayedCard() === departingCard)) return;
  if (name in verdictActions || name === "undo") showRefusal();
  (verdictActions[name] ?? actions[name])(button);
  lastDeparture = departingCard ? { name, time: performance.now() } : undefined;
});

reason.addEventListener("input", saveDraft);

function cancelRejection() {
  draft.clear();
  enqueue();
}

dialog.addEventListener("cancel", cancelRejection);
dialog.addEventListener("submit", ({ submitter }) => {
  const text = submitter.value === "typed" ? reason.value : submitter.value;
  showRefusal();
  if (text) decideOnSelected("reject", { reason: text });
  else cancelRejection();
});

const requestedClip = new URLSearchParams(location.search).get("clip");
const savedDraft = draft.readInTab();
enqueue(async () => {
  if (/^\d+$/.test(requestedClip)) await cards.open(requestedClip);
  if (savedDraft) await restoreDraft(savedDraft);
});
setInterval(() => pendingTaskCount || (cards.current ? updateSummary() : enqueue()), POLL_INTERVAL_MS);
