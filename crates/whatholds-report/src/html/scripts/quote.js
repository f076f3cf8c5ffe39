// Hostile text, with the payload and the invisible characters marked.

const TAG_OFFSET = 0xe0000;
const HIDDEN_RUNS = new RegExp(`([\\u{e0020}-\\u{e007e}]+)|(\\r(?=\\n))|(${INVISIBLE})`, "gu");

function hiddenTags(run) {
  const spelt = [...run].map((tag) => String.fromCodePoint(tag.codePointAt(0) - TAG_OFFSET));
  return html("span", { class: "invisible tags" }, html("b", {}, "invisible tags"), spelt.join(""));
}

function hiddenSign(sign) {
  const code = sign.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  return html("span", { class: "invisible", title: `invisible character U+${code}` }, code);
}

function unveiled(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: match, 1: tags, 3: sign, index } of text.matchAll(HIDDEN_RUNS)) {
    // Any other match is the first half of a Windows line ending, which hides nothing.
    pieces.push(text.slice(done, index), tags && hiddenTags(tags), sign && hiddenSign(sign));
    done = index + match.length;
  }
  return [pieces, text.slice(done)];
}

/** Where the parts occur, as they are or inside a JSON string, in order. */
function occurrences(text, parts) {
  const forms = new Set(parts.flatMap((part) => [part.trim(), JSON.stringify(part.trim()).slice(1, -1)]));
  forms.delete("");
  const spans = [];
  for (const form of forms) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
      spans.push([at, at + form.length]);
    }
  }
  return spans.sort((one, other) => one[0] - other[0]);
}

function quote(text, payload) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of occurrences(text, payload)) {
    if (end <= done) continue;
    pieces.push(unveiled(text.slice(done, Math.max(done, start))));
    pieces.push(html("mark", { class: "payload" }, unveiled(text.slice(Math.max(done, start), end))));
    done = end;
  }
  return html("pre", {}, pieces, unveiled(text.slice(done)));
}

