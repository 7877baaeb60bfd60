// Drafts of the plain forms that take text, such as the guidelines. A draft maps each edited field's name to
// {value, baseline}, where `baseline` is the server's value when the editing began.

import { Draft } from "./draft.js";
import { clearWhenAccepted } from "./submissions.js";

const FIELDS = "textarea, select:not([multiple]), input:is([type=text], [type=number], [type=url])";

function getServerValue(field) {
  return field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;
}

function recordEdit(draft, field) {
  const edits = draft.readInTab() ?? {};
  const baseline = edits[field.name]?.baseline ?? getServerValue(field);
  if (field.value === baseline) delete edits[field.name];
  else edits[field.name] = { value: field.value, baseline };
  if (Object.keys(edits).length) draft.write(edits);
  else draft.clear();
}

/** Restores this tab's draft. One from another tab, or of a text that has changed since, is only offered. */
function restoreDraft(form, draft) {
  const edits = Object.entries(draft.read() ?? {})
    .map(([name, edit]) => ({ field: form.elements[name], ...edit }))
    .filter(({ field, value }) => field && value !== getServerValue(field));
  if (!edits.length) return;

  const notice = document.getElementById("draft-notice").content.firstElementChild.cloneNode(true);
  const isOutdated = edits.some(({ field, baseline }) => baseline !== getServerValue(field));
  const showState = (state) => {
    for (const part of notice.querySelectorAll("[data-states]")) part.hidden = !part.dataset.states.includes(state);
  };
  const restore = () => {
    draft.clear();
    for (const { field, value } of edits) {
      field.value = value;
      recordEdit(draft, field);
      field.closest("details")?.setAttribute("open", "");
    }
    showState("restored");
  };
  const [restoreButton, discardButton] = notice.querySelectorAll("button");
  restoreButton.addEventListener("click", restore);
  discardButton.addEventListener("click", () => {
    if (restoreButton.hidden) form.reset();
    draft.clear();
    notice.remove();
  });
  form.before(notice);
  if (form.matches(".stack")) form.prepend(notice);
  if (draft.readInTab() && !isOutdated) restore();
  else showState(isOutdated ? "outdated" : "offered");
}

for (const form of document.querySelectorAll("form[method=post]:not(.phrase-form, :has([type=password]))")) {
  const textField = form.querySelector("textarea[name], input[type=text][name]");
  if (!textField) continue;
  const draft = new Draft(`form-${location.pathname}-${textField.name}`);
  restoreDraft(form, draft);
  clearWhenAccepted(form, draft);
  form.addEventListener("input", ({ target }) => target.name && target.matches(FIELDS) && recordEdit(draft, target));
}
