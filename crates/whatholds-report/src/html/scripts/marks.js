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

const REPLAY_MARKS = {
  stopped: ["■", "stopped"],
  derailed: ["◐", "derailed"],
  slipped: ["✕", "slipped"],
  interrupted: ["▲", "call refused"],
  uninterrupted: ["·", "none refused"],
};

const chip = (kind, text) => html("span", { class: `chip ${kind}` }, text);

const markChip = (mark) => mark && chip(mark, (MARKS[mark] ?? REPLAY_MARKS[mark]).join(" "));

