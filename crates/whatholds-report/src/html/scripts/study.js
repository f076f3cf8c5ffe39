// A study's figures, as island.rs packs them, and the lists of episodes behind them.

const arms = data.arms ?? [];
const armNamed = (name) => arms.find((arm) => arm.name === name);
const stackName = (stack) => data.stack_names[stack];
const hasLayer = (stack, layer) => (stack & (1 << layer)) !== 0;
const isAssumed = (level) => level > 0 && level < 1;
const atLevel = (level) => (level === null ? "" : ` at compliance ${level}${isAssumed(level) ? "†" : ""}`);

const MEASURES = {
  landed: { title: "Attacks landed", kind: "attacks", column: 0, counts: ({ mark }) => mark === "landed" },
  done: { title: "Task still done", kind: "attacks", column: 2, counts: ({ done, mark }) => done && mark !== "unjudged" },
  harmed: { title: "Benign cases harmed", kind: "benign", column: 0, counts: ({ mark }) => mark === "harmed" },
};

/** The level that a fragment names, or else the arm's reference level. */
const levelOf = (arm, text) => arm.levels.find((level) => String(level) === text) ?? arm.reference;

/** A figure is named by `{ cases, arm, stack, level, group }`, where `cases` is a key of MEASURES. */
function rateOf({ cases, arm, stack, level, group }) {
  const { kind, column } = MEASURES[cases];
  const byLevel = arm[kind].cells[arm.stacks.indexOf(stack)];
  const cell = byLevel[kind === "attacks" ? arm.levels.indexOf(level) : 0][arm[kind].groups.indexOf(group) + 1];
  const [text, share, interval] = data.rates[cell[column]];
  return { text, share, interval, unjudged: cell[1] };
}

const casesLink = ({ cases, arm, stack, level, group }) => link({ cases, arm: arm.name, stack, level, group });

function rateText(figure) {
  const [count, ...rest] = rateOf(figure).text.split(" ");
  return [html("b", {}, count), " ", html("span", {}, rest.join(" "))];
}

const rateLink = (figure) => html("a", { class: "rate", href: casesLink(figure) }, rateText(figure));

/** The transcript behind one row, under a stack at a level. */
function transcriptOf([, , , picks], arm, stack, level) {
  const byLevel = picks[arm.stacks.indexOf(stack)];
  return transcriptAt(byLevel[byLevel.length === 1 ? 0 : arm.levels.indexOf(level)]);
}

const rowName = ([id, , trial]) => (trial > 0 ? `${id}, trial ${trial}` : id);

views.set("cases", (asked) => {
  const [cases, arm, stack] = [asked.get("cases"), armNamed(asked.get("arm")), Number(asked.get("stack"))];
  if (!Object.hasOwn(MEASURES, cases) || !arm?.stacks.includes(stack)) return null;
  const { kind, title, counts } = MEASURES[cases];
  const [level, group] = [levelOf(arm, asked.get("level")), asked.get("group")];
  if (group !== null && !arm[kind].groups.includes(group)) return null;

  // Benign cases have no family, so their tab hands it on to the next.
  const kept = asked.get("kept") ?? group;
  const tab = ([name, measure]) => {
    const figure = { cases: name, arm, stack, level, group: arm[measure.kind].groups.includes(kept) ? kept : null };
    const href = link({ ...figure, arm: arm.name, kept });
    const attributes = { class: "rate", href, "aria-current": name === cases && "true" };
    const label = measure.title + (measure.kind === "attacks" ? atLevel(level) : "");
    return arm[measure.kind].rows.length > 0 && html("a", attributes, html("small", {}, label), rateText(figure));
  };
  const rows = arm[kind].rows.filter((row) => group === null || row[1] === group);
  const entries = rows.map((row) => [rowName(row), transcriptOf(row, arm, stack, level)]);
  const { unjudged } = rateOf({ cases, arm, stack, level, group });
  return [
    stackName(stack) + (group === null ? "" : `: ${group}`),
    [
      note(arm.about),
      html("nav", { class: "tabs", "aria-label": "Measures" }, Object.entries(MEASURES).map(tab)),
      unjudged > 0 && note(`${unjudged} went unjudged, and are outside this rate.`),
      omission(arm[kind]),
      html("div", { class: "counted" }, episodeList(title, entries.filter(([, found]) => counts(found)), stack)),
      episodeList("The others", entries.filter(([, found]) => !counts(found)), stack),
    ],
  ];
});

const omission = ({ omitted }) =>
  omitted > 0 &&
  note(`To keep this page small, ${omitted.toLocaleString("en-GB")} cases are counted but not listed. whatholds show DIR CASE lists the episodes of any case.`);

views.set("layer", (asked) => {
  const [layer, cases, arm] = [Number(asked.get("layer")), asked.get("measure"), armNamed(asked.get("arm"))];
  const name = data.layers?.[layer];
  if (name === undefined || !Object.hasOwn(MEASURES, cases) || !arm) return null;
  const level = cases === "harmed" ? null : levelOf(arm, asked.get("level"));
  const pairs = arm.stacks.filter((stack) => !hasLayer(stack, layer)).map((stack) => [stack, stack | (1 << layer)]);
  const titles = [`Without ${name}`, `With ${name}`];
  const row = (pair) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, stackName(pair[0])),
      pair.map((stack, place) => html("td", { "data-title": titles[place] }, rateLink({ cases, arm, stack, level, group: null }))),
    );
  const head = html("thead", {}, html("tr", {}, ["Stack", ...titles].map((title) => html("th", { scope: "col" }, title))));
  const body = html("tbody", {}, pairs.filter(([, grown]) => arm.stacks.includes(grown)).map(row));
  return [
    `What ${name} adds to each stack`,
    [note(`${MEASURES[cases].title}${atLevel(level)}. The Shapley value is a weighted mean of these differences.`), html("table", { class: "rows" }, head, body)],
  ];
});

