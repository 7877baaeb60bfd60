// Follows the transfers that are under way. Only their rows change, so the form beside them keeps its files.

while (document.querySelector("[data-busy]")) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const text = await fetch(location.href).then((response) => response.text()).catch(() => "");
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!page.querySelector(".transfers")) continue;
  for (const row of document.querySelectorAll("[data-busy]")) {
    const fresh = page.getElementById(row.id);
    const progress = fresh?.querySelector("[data-progress]");
    if (progress) row.querySelector("[data-progress]").replaceWith(progress);
    else row.replaceWith(fresh ?? "");
  }
}
