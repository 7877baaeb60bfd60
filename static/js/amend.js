// My captions: a dialog that plays a caption's clip and, until the caption is reviewed, amends it.

import { attempt, campaignApi, insist, showRefusal, showTrouble } from "./api.js";
import { Draft } from "./draft.js";
import { PhraseForm } from "./phrase_form.js";
import { Player } from "./player.js";

const dialog = document.getElementById("amend");
const [editor, feedback] = [dialog.querySelector("form"), document.getElementById("feedback")];
const api = campaignApi(dialog.dataset.campaign);
const player = new Player(dialog.querySelector(".player"), dialog);
const form = new PhraseForm(editor, `${api}/check`, {
  onSubmit: saveCaption,
  onChange: () => getDraft(caption).write(form.phrases),
});
let caption; // the dataset of the open caption's button
let saving; // the AbortController of the save in progress

const getDraft = ({ caption: id }) => new Draft(`amend-${dialog.dataset.worker}-${id}`);

async function saveCaption() {
  saving = new AbortController();
  const { signal } = saving;
  form.lock(true);
  const change = { ...form.phrases, version: caption.version, seen_warnings: form.seenWarnings };
  const { status, body } = await insist(`${api}/captions/${caption.caption}/amend`, change, "POST", { signal });
  if (signal.aborted) return;
  saving = undefined;
  form.lock(false);
  showRefusal(body.detail);
  if (status === 422) form.showRefused(body.findings);
  if (status === 204) {
    getDraft(caption).clear();
    location.reload();
  }
}

async function cancelSave() {
  saving.abort();
  saving = undefined;
  // An attempt may have reached the server before the abort, and the list must show what is stored.
  const { trouble } = await attempt(location.href, undefined, "GET");
  if (!trouble && !dialog.open) location.reload();
}

function openCaption(button) {
  caption = button.dataset;
  const isAmendable = "amend" in caption;
  editor.hidden = !isAmendable;
  feedback.hidden = isAmendable;
  dialog.ariaLabel = button.textContent;
  showRefusal();
  showTrouble();
  dialog.showModal();
  player.play(caption.video);
  const unsaved = getDraft(caption).read();
  if (isAmendable) {
    form.lock(false);
    form.fill(unsaved ?? caption);
  } else {
    feedback.firstElementChild.replaceChildren(button.closest("li").querySelector("div").cloneNode(true));
    const notice = document.getElementById("unsaved");
    notice.hidden = !unsaved;
    notice.lastElementChild.textContent = Object.values(unsaved ?? {}).join(" / ");
  }
}

function closeCaption() {
  dialog.close();
  player.play();
  getDraft(caption).clear();
  if (saving) cancelSave();
}

for (const button of document.querySelectorAll("[data-caption]")) {
  button.addEventListener("click", () => openCaption(button));
  const draft = getDraft(button.dataset);
  const unsaved = draft.read();
  if (!unsaved) continue;
  if (Object.entries(unsaved).every(([slot, phrase]) => phrase === button.dataset[slot])) draft.clear();
  else if (!dialog.open) openCaption(button);
}
for (const button of dialog.querySelectorAll("[data-close]")) button.addEventListener("click", closeCaption);
dialog.addEventListener("cancel", closeCaption);
