// Building elements. Every string becomes a text node, so none can become markup.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const INVISIBLE = "(?![\\n\\t])[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\p{Default_Ignorable_Code_Point}]";
const EACH_INVISIBLE = new RegExp(INVISIBLE, "gu");

/** Writes out what would not show, or would reorder the text around it. */
function visible(text) {
  return String(text).replace(EACH_INVISIBLE, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
}

const isAbsent = (value) => value === null || value === undefined || value === false;

function nodes(children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter((child) => !isAbsent(child))) {
    fragment.append(child instanceof Node ? child : visible(child));
  }
  return fragment;
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (!isAbsent(value)) node.setAttribute(name, value === true ? "" : visible(value));
  }
  node.append(nodes(children));
  return node;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const refill = (node, ...children) => node.replaceChildren(nodes(children));

const note = (...children) => html("p", { class: "note" }, children);

/** A labelled menu of `[value, text]` pairs. */
function menu(label, options, chosen, choose) {
  const items = options.map(([value, text]) => html("option", { selected: value === chosen }, text));
  const change = (event) => choose(options[event.target.selectedIndex][0]);
  return html("label", { class: "menu" }, html("span", {}, label), html("select", { change, "aria-label": label }, items));
}

/** Refills a node, and gives the focus back to the control that had it. */
function refillKeepingFocus(node, ...children) {
  const controls = () => [...node.querySelectorAll("input, select")];
  const place = controls().indexOf(document.activeElement);
  refill(node, children);
  controls()[place]?.focus();
}

/** The run's folder, quoted for a shell, if the page was opened from it. */
function runFolder() {
  if (location.protocol !== "file:") return "DIR";
  const path = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  if (/^\/[A-Za-z]:/.test(path)) return `"${path.slice(1)}"`;
  return /^[\w/.-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
