// The worker's screen: one clip after another.

import { campaignApi, insist, showRefusal } from "./api.js";
import { Draft, findDrafts } from "./draft.js";
import { PhraseForm } from "./phrase_form.js";
import { Player } from "./player.js";

const LOOK_AGAIN_AFTER = 15000;
const REPEATED_SKIP_INTERVAL_MS = 500;

const byId = (id) => document.getElementById(id);
const desk = byId("desk");
const api = campaignApi(desk.dataset.campaign);
const draftPrefix = `work-${desk.dataset.worker}-`;
const player = new Player(desk.querySelector(".player"), desk);
const form = new PhraseForm(byId("answer"), `${api}/check`, {
  onSubmit: () => submit(form.seenWarnings),
  onChange: () => current && saveDraft(),
});
let current;
let skippedAt = -Infinity;

const getDraft = () => new Draft(draftPrefix + current.id);

/** `sentWarnings` is set while a submit waits for its response, which makes the next page load send it again. */
function saveDraft(sentWarnings) {
  if (form.isBlank) getDraft().clear();
  else getDraft().write({ assignment: current, phrases: form.phrases, sentWarnings });
}

function show([first, next], phrases) {
  current = first;
  desk.hidden = !first;
  byId("finished").hidden = Boolean(first);
  player.play(first?.video_url, next?.video_url);
  form.lock(false);
  form.fill(phrases);
  showReturned(first?.returned);
  if (!first) setTimeout(claim, LOOK_AGAIN_AFTER);
}

/** Whether another page must come first. The server knows which, and the draft waits in the browser. */
function leaves(body) {
  const mustLeave = body.obstacle || body.new_guidelines || body.batch_left === 0;
  if (mustLeave) location.reload();
  return mustLeave;
}

function showStanding({ stopped = "", batch_left: left }) {
  for (const line of document.querySelectorAll("[data-stopped]")) line.hidden = line.dataset.stopped !== stopped;
  if (left) byId("batch-left")?.replaceChildren(left);
}

function showReturned(returned) {
  const notice = byId("returned");
  notice.hidden = !returned;
  if (!returned) return;
  for (const line of notice.querySelectorAll("[data-after]")) line.hidden = !line.dataset.after.includes(returned.after);
  for (const part of notice.querySelectorAll("[data-returned]")) part.textContent = returned[part.dataset.returned];
}

async function claim() {
  form.lock(true);
  const { body } = await insist(`${api}/claim`, undefined, "POST", { key: null });
  if (leaves(body)) return;
  showStanding(body);
  if (body.detail) showRefusal(body.detail);
  const assignments = body.assignments ?? [];
  const saved = findDrafts(draftPrefix)[0]?.read();
  if (!saved) return show(assignments);
  // Even if its lease has lapsed, the clip that the text was typed for comes first: a late caption is kept.
  show([saved.assignment, ...assignments.filter(({ id }) => id !== saved.assignment.id)], saved.phrases);
  if (saved.sentWarnings) submit(saved.sentWarnings);
}

async function submit(seenWarnings) {
  saveDraft(seenWarnings);
  const caption = { ...form.phrases, seen_warnings: seenWarnings, previous_captions: current.previous_captions ?? 0 };
  const { status, body } = await answer("submit", caption);
  if (status === 201) byId("written").textContent++;
  if (status === 422) form.showRefused(body.findings);
}

/** Ends the work on the current clip. Where the server declines, the text stays. */
async function answer(action, data) {
  const sentence = desk.querySelector(".forming").textContent;
  form.lock(true);
  showRefusal();
  const reply = await insist(`/api/v1/assignments/${current.id}/${action}`, data, "POST", { key: null });
  const { status, body } = reply;
  if (body.assignments) {
    getDraft().clear();
    showStanding(body);
    // After a repeated submit, only the server knows whether the counter already includes the caption.
    if (action === "submit" && status === 200) location.reload();
    else if (!leaves(body)) show(body.assignments);
  } else if (status === 404 || status === 409) {
    getDraft().clear();
    showRefusal(`${body.detail} ${sentence}`);
    await claim();
  } else {
    saveDraft();
    form.lock(false);
    if (status !== 422 && !leaves(body)) showRefusal(body.detail ?? Object.values(body).join(" "));
  }
  return reply;
}

const dialog = byId("report-dialog");
byId("skip").addEventListener("click", async () => {
  // A key pressed twice must not skip the next clip unseen.
  if (form.isLocked || performance.now() - skippedAt < REPEATED_SKIP_INTERVAL_MS) return;
  await answer("skip");
  skippedAt = performance.now();
});
byId("report").addEventListener("click", () => {
  dialog.returnValue = "";
  if (!form.isLocked) dialog.showModal();
});
dialog.addEventListener("close", () => dialog.returnValue && answer("report", { cause: dialog.returnValue }));

claim();
