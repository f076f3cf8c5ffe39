// What the plots share. They are drawn at the window's own width, so their text stays readable.

const REACH = 10;
const MARGIN = { top: 14, right: 16, bottom: 46, left: 58 };

/** Each line has its own marker and dashes as well as its own colour. */
const MARKERS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.5-3.5h7v7h-7z",
  "M0-5 4.5 3.5h-9z",
  "M0-5 5 0 0 5-5 0z",
  "M0 5 4.5-3.5h-9z",
  "M-1.5-5h3v3.5H5v3H1.5V5h-3V1.5H-5v-3h3.5z",
  "M-3.5-4.5 5 0-3.5 4.5z",
  "M3.5-4.5-5 0 3.5 4.5z",
];

const marker = (x, y, style) =>
  svg("path", { class: "marker", d: MARKERS[style % MARKERS.length], transform: `translate(${x} ${y})` });

const polyline = (points, kind) => svg("polyline", { class: kind, points: points.join(" ") });

const percentTick = (share) => `${Math.round(share * 100)}%`;

/** Round marks from zero to just past `most`. */
function ticksUpTo(most) {
  const step = [0.01, 0.02, 0.05, 0.1].find((step) => most <= step * 6) ?? 0.2;
  return Array.from({ length: Math.max(1, Math.ceil(most / step - 1e-9)) + 1 }, (_, place) => place * step);
}

/** An empty plot with its axes, each `{ title, ticks, label }`. `spare` is kept free on the right. */
function chart(holder, title, across, up, spare = 0) {
  const width = Math.max(holder.clientWidth, 260);
  const height = width < 500 ? 300 : 380;
  const [right, bottom] = [width - MARGIN.right - spare, height - MARGIN.bottom];
  const x = (value) => MARGIN.left + (value / across.ticks.at(-1)) * (right - MARGIN.left);
  const y = (value) => bottom - (value / up.ticks.at(-1)) * (bottom - MARGIN.top);
  const node = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": title },
    up.ticks.map((tick) => [
      svg("line", { class: "rule", x1: MARGIN.left, x2: width - MARGIN.right, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "end", x: MARGIN.left - 9, y: y(tick) + 4 }, up.label(tick)),
    ]),
    across.ticks.map((tick) => svg("text", { x: x(tick), y: bottom + 20 }, across.label(tick))),
    svg("text", { class: "axis", x: (MARGIN.left + right) / 2, y: height - 6 }, across.title),
    svg("text", { class: "axis", transform: `translate(12 ${(MARGIN.top + bottom) / 2}) rotate(-90)` }, up.title),
  );
  node.addEventListener("click", (event) => {
    const nearest = event.detail > 0 && nearestPoint(node, event);
    if (!nearest || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openView(nearest.getAttribute("href"), nearest);
  });
  node.addEventListener("pointermove", (event) => nearestPoint(node, event)?.dispatchEvent(new Event("near")));
  holder.replaceChildren(node);
  return { x, y, right, bottom, add: (...children) => node.append(nodes(children)) };
}

/** The points' circles overlap, so the one on top need not be the one that is meant. Of two in one place, it is. */
function nearestPoint(node, { clientX, clientY }) {
  let [nearest, least] = [null, REACH];
  for (const circle of node.querySelectorAll(".reach")) {
    const { x, y, width, height } = circle.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    if (distance <= least + 0.01) [nearest, least] = [circle.parentNode, distance];
  }
  return nearest;
}

/** A point that opens its episodes. Its label goes to `readout` while it is pointed at or has the focus. */
function point({ x, y, style, href, label, readout, isTabStop }, ...extras) {
  const tell = () => refill(readout, label);
  const attributes = { href, class: "point", "aria-label": label, tabindex: isTabStop ? 0 : -1, near: tell, focus: tell };
  return svg("a", attributes, extras, svg("circle", { class: "reach", cx: x, cy: y, r: REACH }), marker(x, y, style));
}

function addFigure(draw) {
  figures.push(draw);
  draw();
  let width = innerWidth;
  addEventListener("resize", () => {
    if (innerWidth !== width) draw();
    width = innerWidth;
  });
}

