// A button that copies the link or code beside it.

for (const button of document.querySelectorAll("[data-copied]")) {
  const input = button.previousElementSibling;
  input.addEventListener("focus", () => input.select());
  button.addEventListener("click", () => {
    input.select();
    // Unlike navigator.clipboard, this also works on a lab's network without HTTPS.
    if (document.execCommand("copy")) button.textContent = button.dataset.copied;
  });
}
