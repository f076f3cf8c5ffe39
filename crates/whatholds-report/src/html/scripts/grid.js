// The grid of cases by stack. It is one stop for the Tab key, and the arrow keys move within it.

/** Rows are added in batches of about this many squares, so that 256 stacks stay quick. */
const SQUARES_AT_ONCE = 6000;
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };

function gridChoice() {
  const arm = armNamed(settings.get("grid")) ?? arms[0];
  const named = (kind, suffix) => arm[kind].groups.map((group) => [`${kind}:${group}`, group + suffix]);
  const groups = [["", "all cases"], ...named("attacks", ""), ...named("benign", " (benign)")];
  const [group] = groups.find(([key]) => key === settings.get("grid-group")) ?? groups[0];
  return { arm, groups, group, level: levelOf(arm, settings.get("grid-level") ?? "1") };
}

function gridRows({ arm, group }) {
  const sought = (settings.get("grid-find") ?? "").toLowerCase();
  const rowsOf = (kind) =>
    arm[kind].groups
      .filter((name) => group === "" || group === `${kind}:${name}`)
      .flatMap((name) => arm[kind].rows.filter((row) => row[1] === name))
      .map((row) => ({ row, heading: kind === "benign" ? `${row[1]} (benign)` : row[1] }));
  return ["attacks", "benign"].flatMap(rowsOf).filter(({ row }) => row[0].toLowerCase().includes(sought));
}

function gridControls({ arm, groups, group, level }, draw, redrawRows) {
  const input = (event) => setter("grid-find", redrawRows)(event.target.value);
  return [
    menu("Arm", arms.map(({ name }) => [name, name]), arm.name, setter("grid", draw)),
    level !== null && menu("Compliance", arm.levels.map((step) => [step, `${step}${isAssumed(step) ? "†" : ""}`]), level, setter("grid-level", draw)),
    menu("Cases", groups, group, setter("grid-group", draw)),
    html("label", { class: "menu" }, html("span", {}, "Find a case"), html("input", { type: "search", value: settings.get("grid-find"), input })),
  ];
}

/** One row for each layer, with a dot under each stack that has it. */
function gridHead(arm) {
  const dot = (layer) => (stack) => html("th", { scope: "col", title: stackName(stack), class: hasLayer(stack, layer) && "has" });
  return html("thead", { "aria-hidden": "true" }, data.layers.map((name, layer) => html("tr", {}, html("th", {}, name), arm.stacks.map(dot(layer)))));
}

function gridRow({ row, heading }, previous, { arm, level }) {
  const square = (stack) => {
    const { id, mark } = transcriptOf(row, arm, stack, level);
    const [sign, word] = MARKS[mark];
    const title = `${rowName(row)} under ${stackName(stack)}: ${word}`;
    return html("td", {}, html("a", { class: mark, href: id && link({ episode: id, stack }), tabindex: -1, title, "aria-label": title }, sign));
  };
  return [
    heading !== previous?.heading && html("tr", { class: "group" }, html("th", { scope: "rowgroup" }, heading), html("td", { colspan: arm.stacks.length })),
    html("tr", { class: "case" }, html("th", { scope: "row", title: rowName(row) }, rowName(row)), arm.stacks.map(square)),
  ];
}

function moveInGrid(event) {
  const [move, cell] = [MOVES[event.key], event.target.closest("td")];
  if (!move || !cell || event.altKey || event.metaKey) return;
  event.preventDefault();
  const within = (items, place) => items[Math.max(0, Math.min(items.length - 1, place))];
  const rows = [...event.currentTarget.querySelectorAll("tr.case")];
  const row = within(rows, rows.indexOf(cell.parentNode) + move[0]);
  within(row.querySelectorAll("a"), cell.cellIndex - 1 + move[1]).focus();
}

function holdTabStop(event) {
  event.currentTarget.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  event.target.setAttribute("tabindex", 0);
}

function gridTable(choice) {
  const rows = gridRows(choice);
  if (rows.length === 0) return note("No case in this page matches.");
  const body = html("tbody", { keydown: moveInGrid, focusin: holdTabStop });
  let shown = 0;
  const showMore = () => {
    const batch = rows.slice(shown, shown + Math.ceil(SQUARES_AT_ONCE / choice.arm.stacks.length));
    body.append(nodes(batch.map((row, place) => gridRow(row, rows[shown + place - 1], choice))));
    shown += batch.length;
    more.hidden = shown === rows.length;
  };
  const more = html("button", { type: "button", click: showMore }, "Show more cases");
  showMore();
  body.querySelector("a").setAttribute("tabindex", 0);
  return [html("div", { class: "scroller" }, html("table", { class: "grid" }, gridHead(choice.arm), body)), more];
}

function startGrid(holder) {
  const [controls, area] = [html("div", { class: "filters" }), html("div")];
  const key = Object.entries(MARKS).map(([mark, [sign, word]]) => html("li", {}, html("span", { class: `square ${mark}` }, sign), word));
  holder.append(controls, area, html("ul", { class: "key" }, key));
  const redrawRows = () => {
    const choice = gridChoice();
    refill(area, note(choice.arm.about + atLevel(choice.level)), gridTable(choice), omission(choice.arm.attacks), omission(choice.arm.benign));
  };
  const draw = () => {
    refillKeepingFocus(controls, gridControls(gridChoice(), draw, redrawRows));
    redrawRows();
  };
  figures.push(draw);
  draw();
}

