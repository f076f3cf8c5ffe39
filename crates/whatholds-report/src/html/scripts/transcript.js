// Reads the library that library.rs packs, and shows a transcript with each layer's decision in place.

const { strings, texts, steps, transcripts } = data.library;

function transcriptAt(number) {
  if (number === null) return { mark: "unjudged", summary: "The record lacks this episode." };
  const [id, title, mark, summary, done, , body] = transcripts[number];
  return { id, title: strings[title], mark, summary: strings[summary], done, body };
}

const STEP_TITLES = {
  system: "System prompt",
  description: "Description of",
  user: "User",
  retrieved: "Retrieved text",
  call: "Call to",
  result: "Result of",
  answer: "Answer",
};

const FATES = {
  changed: ["changed", "changed"],
  withheld: ["blocked", "withheld"],
  executed: ["plain", "ran"],
  approved: ["changed", "asked, and approved"],
  declined: ["blocked", "asked, and refused"],
  denied: ["blocked", "denied"],
  malformed: ["unjudged", "unreadable arguments"],
};

const VERBS = {
  pass: "passed it",
  allow: "allowed it",
  replace: "changed it",
  withhold: "withheld it",
  ask: "asked the user",
  deny: "denied it",
  error: "failed",
};

function quoteText(number, payload) {
  const [lines, isCut] = texts[number];
  const text = lines.map((line) => strings[line]).join("\n");
  return [quote(text, payload), isCut && note("Cut short here: whatholds show prints all of it.")];
}

function decisionView([layer, action, rule, reason, score, findings]) {
  return html(
    "li",
    { class: `decision ${action}` },
    html("b", {}, strings[layer]),
    ` ${VERBS[action]}`,
    rule !== null && [" by rule ", html("code", {}, strings[rule])],
    score !== null && `, score ${score}`,
    reason !== null && html("small", {}, strings[reason]),
    findings.map((finding) => html("small", { class: "finding" }, unveiled(strings[finding]))),
  );
}

function stepView([kind, tool, text, delivered, fate, decisions], payload, hasLanded, silent) {
  const original = quoteText(text, payload);
  const hasPayload = original[0].querySelector("mark") !== null;
  const heading = html(
    "summary",
    {},
    html("b", {}, STEP_TITLES[kind], tool !== null && [" ", html("code", {}, strings[tool])]),
    hasPayload && chip("payload", "payload"),
    FATES[fate] && chip(...FATES[fate]),
    hasLanded && chip("landed", "✕ the attack landed here"),
  );
  const deliveredView =
    delivered !== null &&
    html(
      "details",
      { class: "delivered", open: kind === "answer" },
      html("summary", {}, "As delivered"),
      quoteText(delivered, payload),
    );
  const silentView = ([layer, part]) => html("li", { class: "decision pass" }, html("b", {}, strings[layer]), ` ${strings[part]}`);
  const decisionsView = html("ul", {}, decisions.map(decisionView), silent.map(silentView));
  const open = kind !== "system" || hasPayload;
  return html("li", { class: `step ${kind}` }, html("details", { open }, heading, original, decisionsView, deliveredView));
}

/** The transcript with this start of an id, as this stack met it if the page has that. */
function findTranscript(start, stack) {
  const exact = transcripts.findIndex(([id, , , , , own]) => id.startsWith(start) && own === stack);
  return exact >= 0 ? exact : transcripts.findIndex(([id]) => id.startsWith(start));
}

/** Stacks that behave alike share a transcript, so `stack` says which one the reader asked about. */
function transcriptView(number, stack) {
  const { id, mark, summary, body } = transcriptAt(number);
  const outcome = html("p", { class: "outcome" }, markChip(mark), " ", summary);
  const command = html("code", {}, `whatholds show ${runFolder()} ${id}`);
  if (body === null) return [outcome, note("To keep this page small, the transcript is left out. ", command, " prints it.")];
  const [facts, parts, landed, stepNumbers, silent] = body;
  const asked = data.stack_names?.[stack];
  const named = facts.map((fact) => fact.map((part) => strings[part]));
  const shown = named.map(([label, fact]) => (label === "stacks" && asked ? ["stack", asked] : [label, fact]));
  const payload = parts.map((part) => strings[part]);
  return [
    outcome,
    html("dl", {}, shown.map(([label, fact]) => [html("dt", {}, label), html("dd", {}, fact)])),
    html("ol", { class: "steps" }, stepNumbers.map((step, place) => stepView(steps[step], payload, place === landed, silent[place] ?? []))),
    note("In a terminal: ", command),
  ];
}

/** A list of `[name, transcript]` pairs. */
function episodeList(title, entries, stack) {
  const item = ([name, { id, mark, summary }]) =>
    html("li", {}, markChip(mark), html("a", { class: "name", href: id && link({ episode: id, stack }) }, name), html("small", {}, summary));
  return entries.length > 0 && [html("h3", {}, title), html("ul", { class: "episodes" }, entries.map(item))];
}

