use super::super::pattern::Pattern;
use super::*;

#[test]
fn patterns_are_read_as_javascript_reads_them() {
    for (source, matching, other) in [
        (r"^\w+$", "a_1", "é"),
        (r"^[\d.-]+$", "1.-", "٣"),
        (r"^[\w-.]+$", "a-.", "a/"),
        (r"\bcat\b", "écat", "scat"),
        (r"^[[a&&]$", "&", "]"),
        (r"^[+--]$", ",", "."),
        (r"^{id}\/\<$", "{id}/<", "id/<"),
        (r"^[^]$", "\n", ""),
        (r"^\p{L}{2}\u0021$", "éa!", "é1!"),
        (r"^(?!\.)(?!.*\.\.).+$", "a.b", "a..b"),
        (r"^(?=.*\d).{3}$", "a1b", "abc"),
        (r"(?<!\\)x", "ax", r"\x"),
        (r"^.*(?<=\.md)$", "a.md", "a.mdx"),
        (r#"^(?=.)(['"]).*\1$"#, "'a'", "'a\""),
        (r"^(?<twice>\w)\k<twice>+$", "aaa", "aab"),
    ] {
        let pattern = Pattern::new(source).unwrap();
        assert!(pattern.matches(matching) && !pattern.matches(other), "{source}");
    }
}

#[test]
fn matching_agrees_with_the_regex_crate() {
    fn drawn(depth: usize, dice: &mut Dice) -> String {
        let mut inner = || drawn(depth.saturating_sub(1), dice);
        if depth == 0 {
            return dice.word(&["a", "b", "é", ".", "[ab]", "[^a]", "^", "$", ""]).to_owned();
        }
        let (one, other) = (inner(), inner());
        let repeat = dice.word(&["", "", "*", "+?", "?", "{2}", "{1,3}", "{2,}"]);
        format!("({one}{}{other}){repeat}", dice.word(&["", "", "|"]))
    }
    let dice = &mut Dice::new(1, &[]);
    for _ in 0..300 {
        let source =
            format!("{}{}{}", dice.word(&["", "^"]), drawn(3, dice), dice.word(&["", "$"]));
        let (ours, theirs) = (Pattern::new(&source).unwrap(), regex::Regex::new(&source).unwrap());
        for length in 0..8 {
            let text: String = (0..length).map(|_| dice.word(&["a", "b", "é"])).collect();
            assert_eq!(ours.matches(&text), theirs.is_match(&text), "{source} on {text}");
        }
    }
}

#[test]
fn nested_repetitions_and_long_texts_are_judged() {
    let nested = Pattern::new("^(a+)+$").unwrap();
    assert!(nested.matches(&"a".repeat(60)) && !nested.matches(&("a".repeat(60) + "!")));
    assert!(Pattern::new(r"^(?!.*\.\.)[\w.]+$").unwrap().matches(&"a.".repeat(20_000)));
}
