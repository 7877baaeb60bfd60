// Opening a filmstrip plays its clip.

for (const watch of document.querySelectorAll(".watch")) {
  const video = watch.querySelector("video");
  // A play that is interrupted by closing rejects, and the video's own controls show a real failure.
  watch.addEventListener("toggle", () => (watch.open ? video.play().catch(() => {}) : video.pause()));
}
