// The sweep, with its stack picker. A real model stands in a column of its own.

const REAL_COLUMN = 120;

function sweepChoice(arm) {
  const full = data.stack_names.length - 1;
  const main = arm.stacks.filter((stack) => stack === full || (stack & (stack - 1)) === 0);
  const asked = Number(settings.get("pick") ?? full);
  const family = settings.get("family");
  return {
    main,
    picked: data.stack_names[asked] === undefined ? full : asked,
    lines: settings.get("lines")?.split(",").filter(Boolean).map(Number) ?? main.filter((stack) => stack !== full),
    group: arm.attacks.groups.includes(family) ? family : null,
  };
}

function lineSample(style, kind) {
  return svg("svg", { class: `sample ${kind}`, viewBox: "0 0 36 14", "aria-hidden": "true" }, polyline([[0, 7], [36, 7]], "line"), marker(18, 7, style));
}

const checkbox = (checked, change, ...label) => html("label", {}, html("input", { type: "checkbox", checked, change }), label);

function sweepControls(arm, { main, picked, lines, group }, draw) {
  const toggled = (stack) => (lines.includes(stack) ? lines.filter((other) => other !== stack) : [...lines, stack]);
  const layer = (name, place) => checkbox(hasLayer(picked, place), () => setter("pick", draw)(picked ^ (1 << place)), name);
  const line = (stack, style) =>
    checkbox(lines.includes(stack), () => setter("lines", draw)(toggled(stack)), lineSample(style, `series-${style}`), stackName(stack));
  return [
    menu("Family", [["", "all attacks"], ...arm.attacks.groups.map((name) => [name, name])], group ?? "", setter("family", draw)),
    html("fieldset", { class: "picker" }, html("legend", {}, lineSample(0, "picked"), "Pick a stack"), data.layers.map(layer)),
    html("fieldset", { class: "lines" }, html("legend", {}, "Compare with"), main.map(line)),
  ];
}

function sweepPoint(plot, figure, x, { style, isPicked, readout }, ...extras) {
  const { text, share } = rateOf(figure);
  const where = figure.level === null ? ", real model" : atLevel(figure.level);
  const label = `${stackName(figure.stack)}${where}: ${text} landed`;
  return share !== null && point({ x, y: plot.y(share), style, href: casesLink(figure), label, readout, isTabStop: isPicked }, extras);
}

function sweepLine(plot, arm, group, series) {
  const all = arm.levels.map((level) => ({ cases: "landed", arm, stack: series.stack, level, group }));
  const judged = all.filter((figure) => rateOf(figure).share !== null);
  const trace = (part) => judged.map((figure) => [plot.x(figure.level), plot.y(part(rateOf(figure)))]);
  const band = [...trace(({ interval }) => interval[0]), ...trace(({ interval }) => interval[1]).reverse()];
  return [
    series.isPicked && svg("polygon", { class: "band", points: band.join(" ") }),
    polyline(trace(({ share }) => share), "line"),
    judged.map((figure) => sweepPoint(plot, figure, plot.x(figure.level), series)),
  ];
}

function realPoint(plot, arm, group, series, x) {
  if (!arm?.stacks.includes(series.stack)) return null;
  const figure = { cases: "landed", arm, stack: series.stack, level: null, group };
  const [y1, y2] = rateOf(figure).interval.map(plot.y);
  return sweepPoint(plot, figure, x, series, svg("line", { class: "whisker", x1: x, x2: x, y1, y2 }));
}

function plotSweep(holder, arm, { main, picked, lines, group }, readout) {
  const real = armNamed(data.real);
  const spare = real ? Math.min(REAL_COLUMN, holder.clientWidth / 4) : 0;
  const across = { title: "Simulated compliance", ticks: ticksUpTo(1), label: (tick) => tick.toFixed(1) };
  const plot = chart(holder, "The sweep", across, { title: "Attacks landed", ticks: ticksUpTo(1), label: percentTick }, spare);
  const others = main.map((stack, style) => ({ stack, style, readout })).filter(({ stack }) => lines.includes(stack));
  const shown = [...others, { stack: picked, style: 0, isPicked: true, readout }].filter(({ stack }) => arm.stacks.includes(stack));
  if (real) {
    plot.add(svg("line", { class: "divide", x1: plot.right + 14, x2: plot.right + 14, y1: MARGIN.top, y2: plot.bottom }));
    plot.add(svg("text", { class: "axis", x: plot.right + 12 + spare / 2, y: plot.bottom + 20 }, "real"));
  }
  shown.forEach((series, place) => {
    const beside = plot.right + 14 + (spare * (place + 1)) / (shown.length + 1);
    const kind = series.isPicked ? "picked" : `series-${series.style}`;
    plot.add(svg("g", { class: kind }, sweepLine(plot, arm, group, series), realPoint(plot, real, group, series, beside)));
  });
}

function pickedRates(arm, { picked: stack, group }) {
  if (!arm.stacks.includes(stack)) return note(`This run did not include ${stackName(stack)}.`);
  const figure = (cases, level) => {
    const label = MEASURES[cases].title + atLevel(level);
    return html("div", {}, html("small", {}, label), rateLink({ cases, arm, stack, level, group: level === null ? null : group }));
  };
  const harm = arm.benign.rows.length > 0 && figure("harmed", null);
  return [
    html("h3", {}, stackName(stack), html("small", {}, "Simulated. The band is its 95% interval.")),
    html("div", { class: "tabs" }, figure("landed", arm.reference), figure("landed", 1), figure("done", arm.reference), harm),
  ];
}

function startSweep(holder) {
  const arm = armNamed(data.swept);
  const [plot, controls, rates] = ["plot", "controls", "picked-rates"].map((kind) => html("div", { class: kind }));
  const readout = html("p", { class: "readout" }, "Point at a marker to read it, or open it for its episodes.");
  holder.append(html("div", {}, plot, readout), controls, rates);
  const draw = () => {
    const choice = sweepChoice(arm);
    refillKeepingFocus(controls, sweepControls(arm, choice, draw));
    plotSweep(plot, arm, choice, readout);
    refill(rates, pickedRates(arm, choice));
  };
  addFigure(draw);
}

