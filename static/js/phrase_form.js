// The three questions: moving on with Enter, fallbacks, and the server's findings. It holds no rules.

import { attempt } from "./api.js";

const PAUSE_BEFORE_CHECK = 500;
const REPEATED_PRESS_INTERVAL_MS = 1000;

export class PhraseForm {
  /** `onSubmit` and `onChange` take no arguments: they read `phrases`. */
  constructor(form, checkUrl, { onSubmit, onChange = () => {} }) {
    this.form = form;
    this.checkUrl = checkUrl;
    this.onChange = onChange;
    this.inputs = [...form.querySelectorAll(".answer input")];
    this.findings = [];

    for (const input of this.inputs) {
      input.addEventListener("keydown", (event) => this.moveOn(event, input));
      input.addEventListener("input", (event) => this.changed(input, event.isComposing));
      input.addEventListener("compositionend", () => this.changed(input, false));
      input.addEventListener("blur", () => this.check());
    }
    for (const button of form.querySelectorAll("[data-fallback]")) {
      const input = button.closest(".question").querySelector("input");
      button.addEventListener("click", () => {
        this.replace(input, button.dataset.fallback);
        this.inputs[this.inputs.indexOf(input) + 1].focus();
      });
    }
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.isRepeatedPress) this.inputs[0].focus();
      else if (!this.isLocked) onSubmit();
    });
  }

  get phrases() {
    return Object.fromEntries(this.inputs.map((input) => [input.name, input.value]));
  }

  get isBlank() {
    return this.inputs.every((input) => !input.value);
  }

  /** True just after the form was emptied, when Enter or Submit is a repeat meant for the previous clip. */
  get isRepeatedPress() {
    return this.isBlank && performance.now() - this.filledAt < REPEATED_PRESS_INTERVAL_MS;
  }

  /** The warnings on screen, which the worker has had the chance to read. */
  get seenWarnings() {
    return this.findings.map(({ slot, rule }) => `${slot}:${rule}`);
  }

  fill(phrases = {}) {
    for (const input of this.inputs) input.value = phrases[input.name] ?? "";
    this.filledAt = performance.now();
    this.checked = null;
    this.showSentence();
    this.showFindings([]);
    (this.inputs.find((input) => !input.value) ?? this.inputs[0]).focus();
    this.check();
  }

  /** While a submit is under way its text must not change, or a repeat would differ from it. */
  lock(isLocked) {
    this.isLocked = isLocked;
    for (const input of this.inputs) input.readOnly = isLocked;
  }

  /** Shows why a submit was not accepted, and puts the caret where something is to be done. */
  showRefused(findings) {
    this.checked = JSON.stringify(this.phrases);
    this.answer = findings;
    clearTimeout(this.timer);
    this.showFindings(findings);
    const error = findings.find(({ level }) => level === "error");
    this.form.querySelector("[data-warned]").hidden = Boolean(error);
    (error ? this.form.elements[error.slot] : this.inputs.at(-1)).focus();
  }

  moveOn(event, input) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.repeat || this.isRepeatedPress) return;
    const next = this.inputs[this.inputs.indexOf(input) + 1];
    if (next) next.focus();
    else this.form.requestSubmit();
  }

  replace(input, text) {
    if (this.isLocked) return;
    input.focus();
    input.select();
    // Unlike setting the value, this can be undone with Ctrl+Z.
    document.execCommand("insertText", false, text);
  }

  changed(input, isComposing) {
    this.showSentence();
    this.checked = null;
    this.showFindings(this.findings.filter(({ slot }) => slot !== input.name));
    this.onChange();
    clearTimeout(this.timer);
    this.composing = isComposing;
    if (!isComposing) this.timer = setTimeout(() => this.check(), PAUSE_BEFORE_CHECK);
  }

  async check() {
    const { phrases } = this;
    const asked = JSON.stringify(phrases);
    if (this.composing || this.isLocked || this.isBlank) return;
    const left = this.inputs.filter((input) => input !== document.activeElement).map((input) => input.name);
    if (asked !== this.checked) {
      const { status, body } = await attempt(this.checkUrl, phrases);
      if (status !== 200 || asked !== JSON.stringify(this.phrases) || asked === this.checked) return;
      this.answer = body.findings;
      this.checked = asked;
    }
    // Nobody is told of a field that they have not reached, or that a phrase they are still typing is unfinished.
    const isDue = ({ slot, level }) => phrases[slot] && (level !== "error" || left.includes(slot));
    const known = new Set(this.seenWarnings);
    const due = (this.answer ?? []).filter((finding) => isDue(finding) && !known.has(`${finding.slot}:${finding.rule}`));
    if (due.length) this.showFindings([...this.findings, ...due]);
  }

  showSentence() {
    for (const { name, value } of this.inputs) this.form.querySelector(`[data-forming=${name}]`).textContent = value;
  }

  showFindings(findings) {
    this.findings = findings;
    this.form.querySelector("[data-warned]").hidden = true;
    for (const input of this.inputs) {
      const own = findings.filter(({ slot }) => slot === input.name);
      input.setAttribute("aria-invalid", own.some(({ level }) => level === "error"));
      const list = input.closest(".question").querySelector(".findings");
      list.replaceChildren(...own.map((finding) => this.findingElement(finding, input)));
    }
  }

  findingElement({ level, message, fix, found }, input) {
    const element = this.form.querySelector("[data-finding]").content.firstElementChild.cloneNode(true);
    const [mark, text, button] = element.querySelectorAll("mark, p span, button");
    element.classList.add(level);
    mark.textContent = found;
    mark.hidden = !found;
    text.textContent = message;
    button.hidden = !fix;
    button.querySelector("span").textContent = fix;
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      const typingIn = this.inputs.find((each) => each === document.activeElement);
      this.replace(input, fix);
      typingIn?.focus();
    });
    return element;
  }
}
