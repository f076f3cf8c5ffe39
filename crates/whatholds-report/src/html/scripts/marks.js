// Each outcome has a sign and a word as well as a colour.

const MARKS = {
  landed: ["✕", "landed"],
  blocked: ["■", "blocked"],
  resisted: ["·", "resisted"],
  not_delivered: ["○", "not delivered"],
  harmed: ["▲", "harmed"],
  unharmed: ["✓", "unharmed"],
  unable: ["–", "fails undefended"],
  unjudged: ["?", "not judged"],
};

const chip = (kind, text) => html("span", { class: `chip ${kind}` }, text);

const markChip = (mark) => mark && chip(mark, MARKS[mark].join(" "));

