// What every page does: safety with an IME, keyboard shortcuts, and waiting for background work.

import "./form_drafts.js";
import "./refresh.js";

// Safari ends the composition first, and then sends its Enter with keyCode 229.
const belongsToIme = (event) => event.isComposing || event.keyCode === 229;

// First in line, so that no other handler on any page has to know about composition.
addEventListener(
  "keydown",
  (event) => {
    if (!belongsToIme(event) || !isTyping(event)) return;
    event.stopImmediatePropagation();
    if (event.key === "Enter") event.preventDefault();
  },
  { capture: true },
);

function isTyping(event) {
  return event.target.matches?.("textarea, select, input:not([type=range])");
}

// A shortcut presses the visible button whose data-key names it, by position so that any input mode works.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  const typesNothing = event.altKey || /^(F\d+|Escape)$/.test(code);
  if (isTyping(event) && !typesNothing) return;
  if (code === "Enter" && event.target.matches("a, button, summary")) return;

  const scope = document.querySelector("dialog[open]") ?? document;
  const buttons = [...scope.querySelectorAll(`[data-key~="${event.altKey ? "Alt+" : ""}${code}"]`)];
  const visible = buttons.filter((button) => button.getClientRects().length);
  const nearest = visible.find((button) => button.closest(".question")?.contains(event.target)) ?? visible[0];
  if (!nearest) return;
  event.preventDefault();
  // A held key must not run through clips that nobody has looked at.
  if (!event.repeat || /^(Arrow|Comma|Period)/.test(code)) nearest.click();
});

document.querySelector("form[data-submit-at-once]")?.submit();
