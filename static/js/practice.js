// One clip with the three questions, sent as a plain form: a practice question, or a manager's model answer.

import { campaignApi, insist } from "./api.js";
import { Draft } from "./draft.js";
import { PhraseForm } from "./phrase_form.js";
import { Player } from "./player.js";
import { clearWhenAccepted } from "./submissions.js";

const desk = document.getElementById("desk");
const { campaign, video } = desk.dataset;
new Player(desk.querySelector(".player"), desk).play(video);

const element = document.getElementById("answer");
if (element) {
  const checkUrl = `${campaignApi(campaign)}/check`;
  const draft = new Draft(`answer-${location.pathname}`);
  clearWhenAccepted(element, draft);
  const form = new PhraseForm(element, checkUrl, {
    onSubmit: async () => {
      form.lock(true);
      const { findings = [] } = (await insist(checkUrl, form.phrases)).body;
      form.lock(false);
      if (findings.some(({ level }) => level === "error")) form.showRefused(findings);
      else element.submit();
    },
    onChange: () => draft.write(form.phrases),
  });
  form.fill(draft.read());
}
