// The queue's counts and the reviewer's undo stack. Both come from the server, so they survive a reload.

import { attempt, insist } from "./api.js";

const url = new URL(location.href);
url.searchParams.set("summary", "");

const formatCount = (count) => count.toLocaleString("en");

export class Summary {
  constructor(undoButton) {
    this.undoButton = undoButton;
    this.triedDecisionIds = new Set();
    this.requestCount = 0;
  }

  /** Shows the latest counts. A failed or superseded request changes nothing. */
  async update(passedCount) {
    const requestNumber = ++this.requestCount;
    const { status, body } = await attempt(url, undefined, "GET");
    if (status !== 200 || requestNumber !== this.requestCount) return;
    this.isClosedAudit = body.is_closed_audit;
    this.undoButton.disabled = !this.findUndoable(body);
    document.getElementById("waiting").textContent = formatCount(body.waiting);
    const counts = { ...body, passed: passedCount };
    for (const element of document.querySelectorAll("[data-count]")) {
      const count = counts[element.dataset.count];
      element.hidden = !count;
      element.querySelector("strong")?.replaceChildren(formatCount(count));
    }
    document.getElementById("nothing-waiting").hidden = body.waiting > 0;
    document.getElementById("nothing-available").hidden = body.waiting === 0;
  }

  /** Enables Undo for a decision that is about to be sent, and discards counts requested before it. */
  expectDecision() {
    this.requestCount++;
    this.undoButton.disabled = false;
  }

  /** Resolves to the {id, clip} of the latest decision that this page has not tried to undo, if any. */
  async popUndoable() {
    const decision = this.findUndoable((await insist(url, undefined, "GET")).body);
    this.triedDecisionIds.add(decision?.id);
    return decision;
  }

  findUndoable({ undoable = [] }) {
    return undoable.find(({ id }) => !this.triedDecisionIds.has(id));
  }
}
