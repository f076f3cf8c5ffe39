// The URL's fragment holds what is open in the viewer and how the figures are set, so any view can be linked to.

const viewer = byId("viewer");
const fragment = () => new URLSearchParams(location.hash.slice(1));

/** By the key that opens it in a fragment: a function from the fragment to a title and content, or to nothing. */
const views = new Map();
/** Each figure's function that redraws it from the settings. */
const figures = [];
const SETTINGS = ["pick", "lines", "family", "grid", "grid-level", "grid-group", "grid-find"];
const settings = new Map();

/** A fragment with these values. Commas are left readable. */
const link = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => !isAbsent(value)))}`.replaceAll("%2C", ",");

const pageAddress = () => (settings.size > 0 ? link(Object.fromEntries(settings)) : location.pathname + location.search);
const saveSettings = () => history.replaceState(history.state, "", pageAddress());

/** A function that changes one setting and redraws its figure. */
const setter = (name, draw) => (value) => {
  settings.set(name, String(value));
  saveSettings();
  draw();
};

const asNumber = (text) => (text === null || text === undefined ? null : Number(text));

views.set("episode", (asked) => {
  const stack = asNumber(asked.get("stack"));
  const number = findTranscript(asked.get("episode").toLowerCase(), stack);
  if (number >= 0) return [transcriptAt(number).title, transcriptView(number, stack)];
  return ["Not in this page", note(`whatholds show ${runFolder()} ID prints any episode of the run.`)];
});

views.set("verdict", (asked) => {
  const copy = byId(`verdict=${asked.get("verdict")}`)?.cloneNode(true);
  if (!copy) return null;
  for (const place of copy.querySelectorAll("[data-episode]")) {
    const stack = asNumber(place.dataset.stack);
    const number = findTranscript(place.dataset.episode, stack);
    if (number >= 0) refill(place, transcriptView(number, stack));
  }
  const [title, ...content] = copy.children;
  return [title.textContent, content];
});

/** The link that opened the viewer, which gets the focus back. */
let opener = null;

// Each entry of the history holds its `depth`, which counts the views opened from the page, and how far it was scrolled.
function route() {
  const asked = fragment();
  const changed = SETTINGS.filter((name) => asked.has(name) && asked.get(name) !== settings.get(name));
  changed.forEach((name) => settings.set(name, asked.get(name)));
  if (changed.length > 0) figures.forEach((draw) => draw());

  const key = [...views.keys()].find((key) => asked.has(key));
  if (!key) {
    if (viewer.open) hideViewer();
    return;
  }
  const [title, content] = views.get(key)(asked) ?? ["Not in this page", note("This link belongs to another run.")];
  refill(byId("viewer-title"), title);
  refill(byId("viewer-body"), content);
  byId("viewer-back").hidden = !history.state?.isNested;
  if (!viewer.open) viewer.showModal();
  byId("viewer-body").focus({ preventScroll: true });
  byId("viewer-body").scrollTop = history.state?.scrolled ?? 0;
}

function openView(address, from) {
  if (!viewer.open) opener = from;
  history.replaceState({ ...history.state, scrolled: byId("viewer-body").scrollTop }, "");
  const kept = settings.size > 0 ? `&${pageAddress().slice(1)}` : "";
  // A view that the page was loaded with has no page behind it to go back to.
  const depth = viewer.open ? (history.state.depth ? history.state.depth + 1 : 0) : 1;
  history.pushState({ depth, isNested: viewer.open }, "", address + kept);
  route();
}

function followLink(event) {
  const anchor = event.target.closest('a[href^="#"]');
  if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const address = anchor.getAttribute("href");
  if (address.includes("=")) openView(address, anchor);
  else byId(address.slice(1))?.scrollIntoView();
}

function hideViewer() {
  viewer.close();
  opener?.focus({ preventScroll: true });
}

function closeViewer(event) {
  event?.preventDefault();
  if (history.state?.depth) return history.go(-history.state.depth);
  history.replaceState(null, "", pageAddress());
  hideViewer();
}

/** A link with settings alone leads to the figure that they set. */
function showSetFigure() {
  const [name] = SETTINGS.filter((name) => fragment().has(name));
  const isFirstVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (name && isFirstVisit) byId(name.startsWith("grid") ? "grid-figure" : "sweep-figure")?.scrollIntoView();
}

function startViewer() {
  byId("viewer-back").addEventListener("click", () => history.back());
  byId("viewer-close").addEventListener("click", closeViewer);
  viewer.addEventListener("cancel", closeViewer);
  // A selection that is dragged out of the panel ends in a click on the backdrop too.
  let pressed = null;
  viewer.addEventListener("pointerdown", (event) => (pressed = event.target));
  viewer.addEventListener("click", (event) => event.target === viewer && pressed === viewer && closeViewer());
  document.addEventListener("click", followLink);
  addEventListener("popstate", route);
  route();
  showSetFigure();
}
