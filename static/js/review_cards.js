// The reviewer's position in the queue: the current card, the next one, and the clips already passed.

import { insist, showRefusal } from "./api.js";

const HELD_COUNT = 2;

function parse({ html }) {
  const template = document.createElement("template");
  template.innerHTML = html; // rendered and escaped by the server
  return document.importNode(template.content.firstElementChild, true);
}

/** Resolves to the clip's card as it is now, or to undefined after showing why there is none. */
async function fetchCard(clip) {
  const { status, body } = await insist(`clips/${clip}/${location.search}`, undefined, "GET");
  if (status === 200) return parse(body);
  showRefusal(body.detail);
}

export class Cards {
  constructor(maxPassed) {
    this.maxPassed = maxPassed;
    this.held = [];
    this.passed = new Map(); // clip id -> id of the newest caption that its card showed
    this.stale = new Set(); // ids of clips that have changed since their cards were rendered
  }

  get current() {
    return this.held[0];
  }

  get next() {
    return this.held[1];
  }

  /** Renews the leases, and leases clips until two are held. */
  async topUp() {
    const form = new URLSearchParams({
      holding: this.held.map((card) => card.dataset.clip).join(),
      passed: [...this.passed].slice(-this.maxPassed).map((entry) => entry.join(":")).join(),
    });
    const { status, body } = await insist(`next/${location.search}`, form, "POST", { key: null });
    if (status === 200) this.held.push(...body.cards.map(parse));
    else showRefusal(body.detail);
  }

  /** Makes `clip` the current card. A card that no longer fits returns to the server's queue. */
  async open(clip) {
    const card = await fetchCard(clip);
    if (!card) return;
    this.remove(card);
    this.passed.delete(clip);
    this.held = [card, ...this.held].slice(0, HELD_COUNT);
  }

  async refreshStale() {
    for (const [index, { dataset }] of this.held.entries()) {
      if (this.stale.has(dataset.clip)) this.held[index] = (await fetchCard(dataset.clip)) ?? this.held[index];
    }
    this.stale.clear();
  }

  /** The server offers the clip again if any of its captions still waits. */
  remove({ dataset }) {
    this.held = this.held.filter((card) => card.dataset.clip !== dataset.clip);
  }

  /** The server offers the clip again only once it has a newer caption. */
  pass(card) {
    this.remove(card);
    this.passed.set(card.dataset.clip, card.dataset.newestCaption);
  }
}
