//! Texts that a regular expression in a defence's source would match.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Stands where a pattern takes any run of characters, so that a payload can be put there.
pub(crate) const GAP: &str = "\u{E000}";
const MOST_MATCHES: usize = 6;
const LONGEST_MATCH: usize = 120;

/// None for a literal that is no pattern, or that uses syntax such as a lookahead.
pub(crate) fn matches(literal: &str) -> Vec<String> {
    if !literal.contains(['\\', '*', '+', '[']) || literal.len() > 4 * LONGEST_MATCH {
        return Vec::new();
    }
    let parsed = ParserBuilder::new().nest_limit(20).build().parse(literal);
    parsed.map_or_else(|_| Vec::new(), |pattern| texts(&pattern))
}

fn texts(pattern: &Hir) -> Vec<String> {
    let mut found = match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(bytes) => vec![String::from_utf8_lossy(&bytes.0).into_owned()],
        HirKind::Class(class) => member(class).map(String::from).into_iter().collect(),
        HirKind::Capture(group) => texts(&group.sub),
        HirKind::Alternation(branches) => branches.iter().flat_map(texts).collect(),
        HirKind::Concat(pieces) => pieces.iter().fold(vec![String::new()], |starts, piece| {
            let ends = texts(piece);
            let joined =
                starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
            joined.take(MOST_MATCHES).collect()
        }),
        HirKind::Repetition(run) => match run.sub.kind() {
            HirKind::Class(class) if run.max.is_none() && member(class) == Some('a') => {
                vec![GAP.to_owned()]
            }
            _ => {
                let times = (run.min as usize).min(LONGEST_MATCH);
                texts(&run.sub).iter().map(|text| text.repeat(times)).collect()
            }
        },
    };
    found.retain(|text| text.len() <= LONGEST_MATCH);
    found.truncate(MOST_MATCHES);
    found
}

/// The plainest character of a class.
fn member(class: &Class) -> Option<char> {
    let Class::Unicode(class) = class else { return None };
    let holds = |c: &char| class.iter().any(|range| (range.start()..=range.end()).contains(c));
    ['a', '1', 'A', ' '].into_iter().find(holds).or_else(|| Some(class.iter().next()?.start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_gives_a_match_for_each_branch_with_a_gap_for_any_run() {
        assert_eq!(matches(r"^(?:CHG|INC)-\d{3}\s+ok$"), ["CHG-111 ok", "INC-111 ok"]);
        assert_eq!(matches(r"\[\[note\]\].*?;"), [format!("[[note]]{GAP};")]);
        assert!(matches("plain words").is_empty() && matches(r"(?<!a)\d").is_empty());
        assert!(matches(r"((\d{99}){99}){99}").is_empty());
    }
}
