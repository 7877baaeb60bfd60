// Two video elements: one plays while the other loads the next clip, and then they change places.

const STEP_SECONDS = 0.1;
const SLOW_RATE = 0.4;
const RETRY_AFTER = 3000;

export class Player {
  constructor(root, desk) {
    [this.shown, this.spare] = root.querySelectorAll("video");
    this.message = root.querySelector(".stage-message");
    this.position = root.querySelector("input[type=range]");
    this.buttons = Object.fromEntries([...root.querySelectorAll("[data-player]")].map((b) => [b.dataset.player, b]));

    const actions = {
      pause: () => this.setPaused(!this.shown.paused),
      back: () => this.seek(this.shown.currentTime - STEP_SECONDS),
      forward: () => this.seek(this.shown.currentTime + STEP_SECONDS),
      slow: () => this.setRate(this.toggle("slow") ? SLOW_RATE : 1),
      enlarge: () => desk.classList.toggle("enlarged", this.toggle("enlarge")),
    };
    for (const [name, action] of Object.entries(actions)) this.buttons[name].addEventListener("click", action);
    // The caret stays in the field that is being typed in.
    root.addEventListener("mousedown", (event) => event.target === this.position || event.preventDefault());
    this.position.addEventListener("input", () => this.seek(this.position.value * this.shown.duration));
    for (const video of [this.shown, this.spare]) {
      video.addEventListener("click", actions.pause);
      video.addEventListener("timeupdate", () => this.showPosition());
      video.addEventListener("error", () => this.showState());
      video.addEventListener("loadeddata", () => this.showState());
    }
    if (this.shown.src) this.start(); // the page came with its first clip
    setInterval(() => this.retry(), RETRY_AFTER);
  }

  play(url, nextUrl) {
    if (this.shown.getAttribute("src") !== (url || null)) {
      [this.shown, this.spare] = [this.spare, this.shown];
      load(this.shown, url);
      this.shown.hidden = false;
      this.spare.hidden = true;
      this.spare.pause();
      if (this.shown.currentTime) this.shown.currentTime = 0;
      this.start();
    }
    load(this.spare, nextUrl);
  }

  start() {
    this.setPaused(false);
    this.showState();
  }

  /** A clip that failed to load while the connection was down is tried again. */
  retry() {
    if (!this.shown.error) return;
    this.shown.load();
    this.setPaused(false);
  }

  toggle(name, isOn = this.buttons[name].getAttribute("aria-pressed") !== "true") {
    this.buttons[name].setAttribute("aria-pressed", isOn);
    return isOn;
  }

  setPaused(isPaused) {
    this.toggle("pause", isPaused);
    // A play that is interrupted by the next clip rejects, and a real failure fires the error event.
    if (isPaused) this.shown.pause();
    else this.shown.play().catch(() => {});
  }

  setRate(rate) {
    for (const video of [this.shown, this.spare]) video.playbackRate = video.defaultPlaybackRate = rate;
  }

  seek(seconds) {
    const { duration } = this.shown;
    if (!duration) return;
    this.setPaused(true);
    this.shown.currentTime = Math.max(0, Math.min(seconds, duration - 0.001));
  }

  showPosition() {
    this.position.value = this.shown.currentTime / this.shown.duration || 0;
  }

  showState() {
    this.message.hidden = this.shown.hasAttribute("src") && !this.shown.error;
  }
}

function load(video, url) {
  if (video.getAttribute("src") === (url || null)) return;
  if (url) {
    video.src = url;
  } else {
    video.removeAttribute("src");
    video.load();
  }
}
