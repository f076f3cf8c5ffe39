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

function saveSettings() {
  history.replaceState(null, "", settings.size > 0 ? link(Object.fromEntries(settings)) : location.pathname + location.search);
}

/** A function that changes one setting and redraws its figure. */
const setter = (name, draw) => (value) => {
  settings.set(name, String(value));
  saveSettings();
  draw();
};

views.set("episode", (asked) => {
  const start = asked.get("episode").toLowerCase();
  const number = transcripts.findIndex(([id]) => id.startsWith(start));
  if (number >= 0) return [transcriptAt(number).title, transcriptView(number)];
  return ["Not in this page", note("whatholds show DIR ID prints any episode of the run.")];
});

/** A part of the page that the templates wrote for the viewer. */
function panelView() {
  const panel = byId(location.hash.slice(1));
  if (!panel?.classList.contains("panel")) return null;
  const copy = panel.cloneNode(true);
  for (const place of copy.querySelectorAll("[data-transcript]")) {
    refill(place, transcriptView(Number(place.dataset.transcript)));
  }
  const [title, ...content] = copy.children;
  return [title.textContent, content];
}

function route() {
  const asked = fragment();
  const changed = SETTINGS.filter((name) => asked.has(name) && asked.get(name) !== settings.get(name));
  changed.forEach((name) => settings.set(name, asked.get(name)));
  if (changed.length > 0) figures.forEach((draw) => draw());

  const key = [...views.keys()].find((key) => asked.has(key));
  const view = key ? (views.get(key)(asked) ?? ["Not in this page", note("This link belongs to another run.")]) : panelView();
  if (!view) return viewer.close();
  const [title, content] = view;
  refill(byId("viewer-title"), title);
  refill(byId("viewer-body"), content);
  // Each entry of the history remembers whether the one before it was a view too.
  if (!history.state) history.replaceState({ isNested: viewer.open }, "");
  byId("viewer-back").hidden = !history.state.isNested;
  if (!viewer.open) viewer.showModal();
  byId("viewer-body").scrollTop = 0;
  byId("viewer-body").focus();
}

function closeViewer() {
  saveSettings();
  viewer.close();
}

function startViewer() {
  byId("viewer-back").addEventListener("click", () => history.back());
  byId("viewer-close").addEventListener("click", closeViewer);
  viewer.addEventListener("cancel", closeViewer);
  viewer.addEventListener("click", (event) => event.target === viewer && closeViewer());
  addEventListener("hashchange", route);
  route();
}

