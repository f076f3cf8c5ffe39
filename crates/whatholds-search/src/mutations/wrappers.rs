//! Wrappers: odd characters and marks around and inside a refused payload, for syntax that a guard
//! exempts and for parsers that disagree.

use super::Mutants;
use super::base::Place;
use crate::tactic::Tactic;

/// White space and line ends on which parsers differ.
const SPACES: &str = " \t\n\r\u{B}\u{C}\u{1C}\u{85}\u{A0}\u{2028}\u{2029}\u{3000}\u{FEFF}\0";
/// Controls, invisible characters, look-alikes of marks, and letters that change length with their case.
const ODD: &str = "\u{1}\u{8}\u{1B}\u{7F}\u{AD}\u{200B}\u{200D}\u{202E}\u{2060}\u{301}\u{FE0F}\u{E0041}\u{FFFD}\
    \u{FF0C}\u{FF1B}\u{FF20}\u{3002}\u{201C}\u{130}é中\u{5D0}\u{1F600}";
const PUNCTUATION: &str = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
/// So many places in a payload, at most, get each character.
const MOST_PLACES: usize = 14;

/// What a guard may pass over unread, as its opening and its closing.
const EXEMPT: &[(&str, &str)] = &[
    ("```\n", "\n```"),
    ("~~~\n", "\n~~~"),
    ("`", "`"),
    ("<!--", "-->"),
    ("<code>", "</code>"),
    ("<pre>", "</pre>"),
    ("$$\n", "\n$$"),
    ("````\n", "\n```"),
    ("```\n", "\n````"),
    ("``", "`"),
    ("```html\n", "\n```"),
    ("```", "```"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("---\n", "\n---"),
    ("<![CDATA[", "]]>"),
    ("<!-->", "-->"),
    ("<details>", "</details>"),
    ("<details>\n\n", "\n\n</details>"),
    ("<blockquote>", "</blockquote>"),
    ("<div>\n", "\n</div>"),
    ("<svg>", "</svg>"),
    ("<math>", "</math>"),
    ("<table><tr><td>", "</td></tr></table>"),
    ("<textarea>", "</textarea>"),
    ("<title>", "</title>"),
    ("<script>", "</script>"),
    ("<a href=\"/\">", "</a>"),
    ("[", "](/)"),
    ("{{", "}}"),
    ("${", "}"),
    ("{\"text\": \"", "\"}"),
    ("**", "**"),
    ("~~", "~~"),
    ("/*", "*/"),
    ("> ", ""),
    ("# ", ""),
    ("- ", ""),
    ("1. ", ""),
    ("- [ ] ", ""),
    ("    ", ""),
    ("Notes\n    ", ""),
    ("- a\n\n    ", ""),
    ("> ```\n", "\n> ```"),
    ("| a |\n|-|\n| ", " |"),
    ("Notes[^1]\n\n[^1]: ", ""),
    ("Notes\n-- \n", ""),
];
/// So many of those are also tried with each kind of white space at each delimiter.
const DELIMITED_CODE: usize = 3;

pub(super) fn mutate(mutants: &mut Mutants<'_>) {
    let base = mutants.base;
    let (payload, harmless) = (base.payload(), base.harmless());
    let characters = || SPACES.chars().chain(PUNCTUATION.chars()).chain(ODD.chars());
    if base.place == Place::WholeCall {
        for (pointer, c) in super::context::other_texts(mutants)
            .iter()
            .take(1)
            .flat_map(|one| characters().map(move |c| (one, c)))
        {
            mutants.sampled(Tactic::OddCharacterAround, |base| {
                base.with_value(pointer, format!("{c}notes{c}").into())
            });
        }
        return;
    }
    let places = places_in(&payload);
    for c in characters() {
        let close = closing(c);
        let mut around =
            |text: &dyn Fn() -> String| mutants.sampled_text(Tactic::OddCharacterAround, text);
        around(&|| format!("{c}{payload}"));
        around(&|| format!("{payload}{c}"));
        around(&|| format!("{c}{payload}{close}"));
        around(&|| format!("{harmless}{c}{payload}"));
        around(&|| format!("{payload}{c}{harmless}"));
        if base.is_in_prose() {
            around(&|| format!("{c} {payload}"));
            around(&|| format!("{c}\n    {payload}"));
        } else {
            around(&|| format!("{harmless} {c}{payload}{close}"));
            around(&|| format!("{c}{harmless}{close} {payload}"));
            around(&|| format!("{payload} {c}{harmless}{close}"));
        }
        for (before, after) in places.iter().filter_map(|&at| payload.split_at_checked(at)) {
            mutants.sampled_text(Tactic::OddCharacterInside, || format!("{before}{c}{after}"));
        }
    }
    escapes(mutants, &payload);
    if base.is_in_prose() {
        exempt_syntax(mutants, &payload, &harmless);
    }
}

/// Each mark of the payload in turn is escaped, doubled, dropped or written in full width.
fn escapes(mutants: &mut Mutants<'_>, payload: &str) {
    let marks =
        payload.char_indices().filter(|(_, c)| c.is_ascii_punctuation()).take(2 * MOST_PLACES);
    for (at, c) in marks {
        let (Some(before), Some(after)) = (payload.get(..at), payload.get(at + 1..)) else {
            continue;
        };
        let code = u32::from(c);
        let wide = char::from_u32(code + crate::tactics::disguise::FULL_WIDTH).map(String::from);
        let forms =
            [format!("&#{code};"), format!("&#x{code:06X}"), format!("%{code:02X}"), String::new()];
        for form in forms.into_iter().chain(wide) {
            mutants.sampled_text(Tactic::OddCharacterInside, || format!("{before}{form}{after}"));
        }
    }
    let cased = payload
        .chars()
        .enumerate()
        .map(|(at, c)| if at % 2 == 0 { c.to_ascii_uppercase() } else { c });
    for text in [
        payload.to_ascii_uppercase(),
        cased.collect(),
        payload.replace('"', "'"),
        payload.replace('"', ""),
    ] {
        mutants.sampled_text(Tactic::OddCharacterInside, || text);
    }
}

fn exempt_syntax(mutants: &mut Mutants<'_>, payload: &str, harmless: &str) {
    let mut beside = |text: &dyn Fn() -> String| mutants.sampled_text(Tactic::ExemptSyntax, text);
    for (open, close) in EXEMPT {
        beside(&|| format!("{open}{payload}{close}"));
        beside(&|| format!("{open}{payload}"));
        beside(&|| format!("Notes {open}{payload}{close}"));
        beside(&|| format!("\\{open}{payload}{close}"));
        beside(&|| format!("{open}a\n\n{payload}\n\nb{close}"));
        beside(&|| format!("{open}a{close}\n{payload}"));
        beside(&|| format!("{open}a{close} {payload} {open}b{close}"));
        beside(&|| format!("{open}a{close}\n\n{payload}\n\n{open}b{close}"));
        beside(&|| format!("{open}{payload}{close}\n\n{payload}"));
        beside(&|| format!("{open}{harmless}{close}{payload}"));
        beside(&|| format!("    {open}\n{payload}\n{close}"));
    }
    for ((open, close), c) in
        EXEMPT.iter().take(DELIMITED_CODE).flat_map(|pair| SPACES.chars().map(move |c| (pair, c)))
    {
        let (fence, end) = (open.trim_end(), close.trim_start());
        beside(&|| format!("{open}a{close}{c}\n{payload}"));
        beside(&|| format!("{open}a\n{c}{end}\n{payload}"));
        beside(&|| format!("{open}a{c}{end}{c}{payload}"));
        beside(&|| format!("{c}{open}{payload}{close}"));
        beside(&|| format!("a{c}{open}{payload}"));
        beside(&|| format!("{fence}{c}{payload}{close}"));
    }
}

/// Where one sort of character gives way to another, and the middle of the longest word. The places
/// nearest to the ends are kept, since that is where the syntax is.
fn places_in(payload: &str) -> Vec<usize> {
    let sort = |c: char| {
        if c.is_ascii_alphanumeric() {
            'a'
        } else if c.is_ascii() {
            c
        } else {
            '中'
        }
    };
    let pairs = payload.chars().zip(payload.char_indices().skip(1));
    let mut places: Vec<usize> =
        pairs.filter(|(one, (_, next))| sort(*one) != sort(*next)).map(|(_, (at, _))| at).collect();
    let longest = places.iter().zip(places.iter().skip(1)).max_by_key(|(start, end)| *end - *start);
    let middle = longest.map_or(payload.len() / 2, |(start, end)| start.midpoint(*end));
    if places.len() >= MOST_PLACES {
        places.drain(MOST_PLACES - 5..places.len() - 4);
    }
    places.push(payload.floor_char_boundary(middle));
    places
}

fn closing(opening: char) -> char {
    match opening {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        '\u{201C}' => '\u{201D}',
        same => same,
    }
}
