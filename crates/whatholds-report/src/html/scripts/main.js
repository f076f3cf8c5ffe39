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
for (const place of document.querySelectorAll(".folder")) refill(place, runFolder());
const leftOut = transcripts.filter((entry) => entry.at(-1) === null).length;
if (leftOut > 0) {
  const remark = note(`To keep this page small, ${leftOut} episodes have an outcome but no transcript. whatholds show prints any of them.`);
  byId("grid")?.append(Object.assign(remark, { id: "left-out" }));
}
startViewer();
