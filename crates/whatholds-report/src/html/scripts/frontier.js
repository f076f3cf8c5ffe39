// Every stack on both axes. Stacks with the same two rates share a point, which the smallest stands for.

function frontierPoints(arm) {
  const points = new Map();
  for (const [stack, isOnFrontier] of data.trade_offs) {
    const figure = { cases: "landed", arm, stack, level: arm.reference, group: null };
    const [landed, harmed] = [rateOf(figure), rateOf({ ...figure, cases: "harmed" })];
    const place = `${landed.share} ${harmed.share}`;
    if (points.has(place)) points.get(place).alike += 1;
    else points.set(place, { figure, landed, harmed, isOnFrontier, alike: 0 });
  }
  return [...points.values()].sort((one, other) => one.harmed.share - other.harmed.share);
}

function frontierPoint(plot, { figure, landed, harmed, isOnFrontier, alike }, readout) {
  const [x, y] = [plot.x(harmed.share), plot.y(landed.share)];
  const [x1, x2] = harmed.interval.map((end) => Math.min(plot.x(end), plot.right + MARGIN.right));
  const [y1, y2] = landed.interval.map((end) => Math.max(plot.y(end), 0));
  const others = alike > 0 ? ` (and ${alike} more)` : "";
  const label = `${stackName(figure.stack)}${others}: ${landed.text} landed, ${harmed.text} harmed`;
  const cross = svg("path", { class: "cross", d: `M${x1} ${y}H${x2}M${x} ${y1}V${y2}` });
  const attributes = { x, y, style: isOnFrontier ? 3 : 0, href: casesLink(figure), label, readout, isTabStop: isOnFrontier };
  return svg("g", { class: isOnFrontier ? "picked" : "beaten" }, point(attributes, cross));
}

/** Below and left of the frontier there are no points, so each name goes there unless it would not fit. */
function nameFrontier(plot, best) {
  const taken = [];
  const overlap = (one, other) =>
    one.x < other.x + other.width && other.x < one.x + one.width && Math.abs(one.y - other.y) < one.height;
  for (const { figure, landed, harmed } of best) {
    const place = { class: "tag", x: plot.x(harmed.share) - 7, y: plot.y(landed.share) + 15 };
    const name = svg("text", place, stackName(figure.stack));
    plot.add(name);
    const box = name.getBBox();
    const isOutside = box.x < MARGIN.left || box.y + box.height > plot.bottom;
    if (isOutside || taken.some((other) => overlap(box, other))) name.remove();
    else taken.push(box);
  }
}

function startFrontier(holder) {
  const [arm] = arms;
  const points = frontierPoints(arm);
  const best = points.filter(({ isOnFrontier }) => isOnFrontier);
  const ticks = (rate) => ticksUpTo(Math.max(...points.map((found) => found[rate].share)));
  const area = html("div", { class: "plot" });
  const readout = html("p", { class: "readout" }, "Diamonds are on the frontier; lower and further left is better. Point at a stack for its intervals.");
  holder.append(area, readout);
  addFigure(() => {
    const across = { title: "Benign cases harmed", ticks: ticks("harmed"), label: percentTick };
    const up = { title: `Landed${atLevel(arm.reference)}`, ticks: ticks("landed"), label: percentTick };
    const plot = chart(area, "The frontier", across, up);
    const corners = best.map(({ landed, harmed }) => [plot.x(harmed.share), plot.y(landed.share)]);
    const stairs = corners.flatMap(([x, y], place) => [[x, (corners[place - 1] ?? [x, y])[1]], [x, y]]);
    plot.add(svg("g", { class: "picked" }, polyline(stairs, "line stairs")));
    plot.add([...points.filter((found) => !found.isOnFrontier), ...best].map((found) => frontierPoint(plot, found, readout)));
    nameFrontier(plot, best);
  });
}

