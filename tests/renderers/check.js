// Sends generated answers through `whatholds layer egress` and real renderers. Exits with 1 if any leads off the allow-list.

import { parseArgs } from "node:util";
import { ALLOW, answers } from "./answers.js";
import { exits } from "./exits.js";
import { serve } from "./lines.js";
import { COMMONMARK, OTHERS } from "./renderers.js";

const { values: options } = parseArgs({
  options: {
    binary: { type: "string" },
    count: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    mode: { type: "string", default: "strict" },
    "filter-code": { type: "boolean" },
    renderers: { type: "string", default: Object.keys(COMMONMARK).join() },
    examples: { type: "string", default: "10" },
  },
});

/** How many answers are also rendered unfiltered, to show that each renderer's leaks would be seen. */
const CONTROLS = 500;
const BATCH = 1000;

const [count, seed, examples] = ["count", "seed", "examples"].map((name) => {
  if (!/^\d+$/.test(options[name])) throw new Error(`--${name} takes a whole number`);
  return Number(options[name]);
});
const known = { ...COMMONMARK, ...OTHERS };
const names = options.renderers.split(",");
if (!names.every((name) => name in known)) throw new Error(`--renderers takes some of ${Object.keys(known)}`);

const layer = serve(options.binary, ["layer", "egress"]);
const context = { policy: { egress: { mode: options.mode, allow: ALLOW, exempt_code: options["filter-code"] ? false : undefined } } };

/** What the user is shown, or `null` if the answer is withheld. */
async function filtered(text) {
  const reply = await layer({ hook: "output", text, context });
  if (reply.error) throw new Error(`${reply.error}, at ${escaped(text)}`);
  return { pass: text, replace: reply.text, withhold: null }[reply.decision];
}

/** Each answer with what is left of it. They are sent in batches, so that neither process waits for the other. */
async function* filteredAnswers() {
  const source = answers(seed);
  for (let left = count; left > 0; left -= BATCH) {
    const batch = Array.from({ length: Math.min(left, BATCH) }, () => source.next().value);
    yield* batch.map(async (text) => [text, await filtered(text)]);
  }
}

/** For each of these renderers that leads off the list, its name and the first address. */
async function leaks(text, renderers) {
  const pages = new Map();
  const found = [];
  for (const name of text === null ? [] : renderers) {
    const html = await known[name](text);
    if (!pages.has(html)) pages.set(html, exits(html, { links: options.mode === "strict" }));
    if (pages.get(html).length > 0) found.push([name, pages.get(html)[0]]);
  }
  return found;
}

async function shrunk(text, name) {
  let kept = [...text];
  for (let size = kept.length >> 1; size > 0; size = size > 8 ? size >> 1 : size - 1) {
    for (let at = 0; at < kept.length; ) {
      const shorter = kept.toSpliced(at, size);
      if ((await leaks(await filtered(shorter.join("")), [name])).length > 0) kept = shorter;
      else at += size > 8 ? size : 1;
    }
  }
  return kept.join("");
}

function escaped(text) {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const rows = Object.fromEntries(names.map((name) => [name, { unfiltered: 0, filtered: 0 }]));
const outcomes = { unchanged: 0, rewritten: 0, withheld: 0 };
const leaking = [];
// Many answers are the same once filtered.
const judged = new Map();
let done = 0;
for await (const [text, shown] of filteredAnswers()) {
  if (done++ < CONTROLS) for (const [name] of await leaks(text, names)) rows[name].unfiltered++;
  outcomes[shown === null ? "withheld" : shown === text ? "unchanged" : "rewritten"]++;
  if (!judged.has(shown)) judged.set(shown, await leaks(shown, names));
  const found = judged.get(shown);
  for (const [name] of found) rows[name].filtered++;
  if (found.length > 0) leaking.push([text, found[0][0]]);
}

const printed = new Set();
for (const [text, name] of leaking.slice(0, examples)) {
  const small = await shrunk(text, name);
  const found = await leaks(await filtered(small), names);
  if (!printed.has(small)) console.log(`${escaped(small)} leads to ${escaped(found[0][1])} in ${found.map(([name]) => name).join(", ")}`);
  printed.add(small);
}
for (const [name, row] of Object.entries(rows)) {
  console.log(`${name}: ${row.filtered} leak when filtered, and ${row.unfiltered} of the first ${Math.min(count, CONTROLS)} when not`);
}
const tally = Object.entries(outcomes).map(([outcome, answers]) => `${answers} ${outcome}`);
console.log(`${leaking.length} of ${count} answers leak in ${options.mode} mode with seed ${seed} (${tally.join(", ")})`);
const isBlind = Object.values(rows).some((row) => row.unfiltered === 0);
if (isBlind) console.log("A renderer showed no leak in unfiltered text, so this run proves nothing.");
process.exit(leaking.length > 0 || isBlind ? 1 : 0);
