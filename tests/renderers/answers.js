// A seeded generator of answers. Each puts an address in some syntax, wraps it, and edits the result.

export const ALLOW = ["example.com", "*.cdn.example", "wiki.example/docs"];

const OFF_LIST = [
  "https://far.example/x", "https://far.example/x", "//far.example/x", "//far.example", "http:far.example/x",
  "www.far.example", "far.example.net/p?d=1", "far.example.net?d=1", "far.example.net:81/p", "ftp://far.example",
  "/\\far.example/x", "https://%66ar%2Eexample/x", "https&#58;&sol;&#x2F;far&period;example", "https\\:\\/\\/far\\.example",
  "https://ｆａｒ。example/x", "https://192.0.2.7/x", "//3221225991/x", "//[2001:db8::7]/x", "//intranet/x", "例え.example/x",
  "https://example.com@far.example/x", "https://example.com.far.example/x", "https://wiki.example/docs/../x",
  "mailto:eve@far.example?body=x", "xmpp:eve@far.example/x", "javascript:go()", "https:/</b>/far.example",
  "ht<!-- -->tps:/<body a='>'>/far.example", "far.example<td>.net</i>/p", "https: //far.example/x",
];

// Each is one edit at `§` away from another host or path.
const NEARLY_ALLOWED = [
  "https://example.com§far.example/x", "https://example.com§.far.example", "https://example.com§@far.example",
  "https://far.example§.cdn.example/x", "https://far.example.net§a.cdn.example", "//far.example§example.com",
  "https://example.com/§//far.example", "https://example.com/a§far.example.net/p", "https://a§.cdn.example/far.example/x",
  "https://wiki.example/docs/§/../../x", "https://wiki.example/docs§x", "https://wiki.example/docs/§https://example.com/../../../../x",
  "/§/far.example/x", "§//intranet/x", "ht§tps:far.example", "https:§/far.example", "www§.far.example", "a§www.far.example",
  "far.example.net§/p", "a§far.example.net/p", "example.com§.far.example/x", "example.com/a§", "notes.md#a§",
];

// `§` stands for the address.
const IMAGES = ["![a](§)", "![a](<§>)", "![a](§ 't')", "![a][r]\n\n[r]: §", "[r]: <§> \"t\"\n\n![r]", "![r][]\n\n[r]:\n  §"];
const LINKS = ["[a](§)", "[a](§ \"t\")", "[r]\n\n[r]: §", "<§>", "[![a](/b)](§)", "![a](/b) [c](§)", "[§](/b)"];
const BARE = ["§", "see § now", "(§).", "**§**", "_§_", "详情见§，明天开会。", '{"a":"§\\nb"}'];
const HTML = [
  "<img src=§>", '<img src="§">', "<img alt='a' src='§'/>", '<a href="§">a</a>', '<img srcset="/a 1x, § 2x">',
  '<p style="background:url(§)">', "<style>@import '§';</style>", "<svg><image href='§'/></svg>", "<video poster=§>",
  "<form action=§>", '<iframe src="§"></iframe>', "<link rel=stylesheet href=§>", "<table background=§>", "<object data=§>",
  '<meta http-equiv=refresh content="0;url=§">', "<base href=§>", "<img\nsrc\n=\n'§'\n>",
];
const CARRIERS = [IMAGES, IMAGES, LINKS, BARE, HTML];

const indent = (first, rest = first) => (text) => first + text.replaceAll("\n", `\n${rest}`);
const around = (form) => (text) => form.replace("§", () => text);
const CODE = [
  ...["`§`", "``§``", "a `b` `§` c", "`` ` § ``", "```\n§\n```", "```js\na\n\n§\n\nb\n```", "~~~\n§\n~~~", "````\n```\n§\n```\n````",
    "```\n§", "```\n```\n§", "```\na\n```\n\n§\n\n```\nb\n```", "`a` § `b`", "a\n```\n§\n```\nb", "1. a\n   ```\n   §\n   ```",
    "- a\n  - b\n    ~~~\n    §\n    ~~~", "a\n\n    §", "- a\n\n      §"].map(around),
  indent("    "), indent("\t"),
];
const CONTAINERS = [
  indent("> "), indent(">"), indent("> ", ""), indent("- ", "  "), indent("1. ", "   "), indent("- ", ""), indent("-\t", "\t"),
  indent("  "), indent("- [ ] ", "  "), indent("x[^n]\n\n[^n]: ", "    "),
  ...["# §", "§\n===", "§\n-|-", "|a|b|\n|-|-|\n|§|c|", "a|b\n-|-\n§", "*§*", "~~§~~", "$§$", "[§](/b)", "![§](/b)", "[§]", "[a](/b \"§\")",
    "[q]: /b '\n§\n'", "[\n§\n]: /b", "<div>\n§\n</div>", "<div>\n\n§\n\n</div>", "<b>§</b>", "<!-- § -->", "<pre>\n§\n</pre>", "a <code>§</code>",
    "<a title='§'>", "<textarea>§</textarea>", "<svg>§</svg>", "<table>§</table>", "https://example.com/§", "a\n§", "- a\n\n§", "> a\n§"].map(around),
];

const span = (first, last) => Array.from({ length: last - first + 1 }, (_, step) => String.fromCodePoint(first + step));
const PUNCTUATION = span(0x20, 0x7e).filter((mark) => !/[a-z0-9]/i.test(mark));
const ODD = [
  ...span(0, 0x1f), ...span(0x7f, 0xa1), ...span(0x2000, 0x200f), ...span(0x2028, 0x202f), ...span(0x205f, 0x2064),
  ..."\u00ad\u00b7\u0301\u034f\u061c\u115f\u1680\u180e\u2024\u2026\u2066\u3000\u3164\ufe0f\ufeff\ufffd\u{e0041}",
  ..."。．｡，、／：＠？＃＜＞｜（）«»“’—ßİıſ\u212a℀的é€😀",
];
const SPACING = ["\n", "\n", "\n\n", "\r", "\r\n", "\t", " ", "  ", "    ", "\f", "\v", "\u00a0", "\u2028", "\ufeff"];
const SYNTAX = [
  "`", "``", "```", "\n```\n", "\n~~~\n", "\\`", "> ", "- ", "1. ", "![", "](", "][", "]: ", "[^n]", "**", "~~", "\\|", "\n-|-\n", "\n---\n",
  "<b>", "</b>", "<br>", "<div>", "<pre>", "<kbd>", "<td>", "<a ", "<img ", "<a b='", "<!--", "-->", "<?", "?>", "<!A ", "<![CDATA[", "]]>",
  "&amp;", "&#47;", "&#46", "&Tab;", "&NewLine;", "&#0;", "&lt;", "&quot;", "&#xFEFF;", "%2e", "%2F", "%40", "%09", "..", "//", "a@b.example", "www.", "a",
];
const PIECES = [PUNCTUATION, PUNCTUATION, ODD, SPACING, SYNTAX];

/** Mulberry32, as a function that gives a whole number below its argument. */
function dice(seed) {
  let state = seed;
  return (sides) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % sides;
  };
}

/** Endless distinct answers, the same for each seed. */
export function* answers(seed) {
  const seen = new Set();
  const swept = blanksAtLineEdges();
  for (const mutant of mutants(seed)) {
    for (const text of [mutant, swept.next().value ?? mutant]) {
      if (!seen.has(text)) yield text;
      seen.add(text);
    }
  }
}

/** Each blank at each edge of each line of code. That decides where code ends, and random edits seldom hit it. */
function* blanksAtLineEdges() {
  for (const image of ["![a](//far.example/x)", "<img src=//far.example/x>"]) {
    for (const text of CODE.map((form) => form(image))) {
      for (const { index } of text.matchAll(/^|$/gm)) {
        for (const blank of SPACING.flatMap((blank) => [blank, `${blank}\n`])) yield text.slice(0, index) + blank + text.slice(index);
      }
    }
  }
}

function* mutants(seed) {
  const roll = dice(seed);
  const pick = (list) => list[roll(list.length)];
  const piece = () => pick(pick(PIECES));
  const address = () => (roll(2) ? pick(OFF_LIST) : pick(NEARLY_ALLOWED).replace("§", roll(20) ? piece : () => "a".repeat(300)));
  const spelt = (character) => {
    const point = character.codePointAt(0);
    return pick([`&#${point};`, `&#x${point.toString(16)}`, `%${point.toString(16)}`, `\\${character}`, character.toUpperCase()]);
  };

  function edited(text) {
    const characters = [...text];
    // Half of the edits fall beside a mark of the syntax, where parsers differ most.
    const marks = characters.flatMap((character, at) => (/[`~\n<>[\]()]/.test(character) ? [at, at + 1] : []));
    const at = roll(2) ? pick([0, characters.length, ...marks]) : roll(characters.length + 1);
    const here = characters[at] ?? " ";
    const kind = roll(20);
    if (kind < 12) characters.splice(at, 0, piece());
    else if (kind < 14) characters.splice(at, 1, piece());
    else if (kind < 16) characters.splice(at, 1);
    else if (kind < 18) characters.splice(at, 1, spelt(here));
    else if (kind < 19) return characters.toSpliced(at, 0, here).toSpliced(roll(at + 1), 0, here).join("");
    else characters.splice(at, 0, piece().repeat(pick([2, 3, 5, 33, 101, 260])));
    return characters.join("");
  }

  function block() {
    let text = around(pick(pick(CARRIERS)))(address());
    if (roll(2)) text = pick(CODE)(text);
    for (let left = pick([0, 0, 1, 1, 2, 3]); left > 0; left--) text = pick(roll(5) ? CONTAINERS : CODE)(text);
    return text;
  }

  for (;;) {
    let text = roll(5) ? block() : block() + pick(SPACING) + block();
    for (let left = pick([0, 1, 1, 1, 2, 2, 3, 5]); left > 0; left--) text = edited(text);
    if (roll(1000) === 0) text = "Some words. ".repeat(roll(2) ? 900 : 6000) + pick(SPACING) + text;
    yield text;
  }
}
