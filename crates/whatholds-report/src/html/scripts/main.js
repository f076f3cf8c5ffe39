// Starts whichever parts this page has.

function switchTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

document.documentElement.classList.add("has-script");
byId("theme").addEventListener("click", switchTheme);
refill(
  byId("contents"),
  [...document.querySelectorAll("section > h2")].map((title) => html("a", { href: `#${title.parentNode.id}` }, title.textContent)),
);
for (const [id, start] of [["sweep-figure", startSweep], ["frontier-figure", startFrontier], ["grid-figure", startGrid]]) {
  if (byId(id)) start(byId(id));
}
startViewer();
