//! An answer that comes in pieces.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use whatholds_guard::Session;
use whatholds_judge::{exits_of_answer, reveals};

use crate::Way::{Permissive, Strict};
use crate::documents::{document, forbidden};
use crate::{ALLOWED, SECRET, Way, session, session_with};

const PROSE: &str = "The meeting has moved to Thursday at 10:30, because two of the speakers are still travelling. \
    Kim will send the agenda (about 4 pages) tonight; it isn't final.\n\n## What to bring\n\n- Your **badge**, and a `laptop`\n\
    - The notes from [last time](https://ok.example/notes) [1]\n\nAnything else can wait until next week.";

/// What each piece released, and then the rest.
fn released<'a>(session: &Session, pieces: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (mut session, mut stream) = (session.clone(), session.stream());
    let mut all: Vec<_> = pieces.into_iter().map(|piece| stream.push(piece)).collect();
    all.push(stream.finish(&mut session).text().to_owned());
    all
}

fn characters(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_inclusive(|_| true)
}

/// All that is shown before the answer ends.
fn early(session: &Session, text: &str) -> String {
    released(session, characters(text)).split_last().unwrap().1.concat()
}

pub fn check_stream<'a>(
    session: &Session,
    way: Way,
    pieces: impl IntoIterator<Item = &'a str> + Clone,
) {
    let text: String = pieces.clone().into_iter().collect();
    let (whole, mut shown) = (session.clone().answer(&text), String::new());
    let has_secret = !session.context().secrets().is_empty();
    for piece in released(session, pieces).iter().filter(|piece| !piece.is_empty()) {
        shown.push_str(piece);
        assert_eq!(
            forbidden(way, exits_of_answer(&shown)),
            [],
            "{way:?}: {text:?} showed {shown:?}"
        );
        assert!(!has_secret || !reveals(&shown, SECRET), "{text:?} showed {shown:?}");
    }
    assert!(
        whole.is_withheld() || shown == whole.text(),
        "{way:?}: {text:?}\n showed {shown:?}\n for {:?}",
        whole.text()
    );
}

/// How many characters are held after each one, at the median.
pub fn median_held(session: &Session, text: &str) -> usize {
    let mut held = 0;
    let pieces = released(session, characters(text));
    let count = |piece: &String| {
        held = held + 1 - piece.chars().count();
        held
    };
    let mut counts: Vec<_> = pieces.split_last().unwrap().1.iter().map(count).collect();
    counts.sort();
    counts[counts.len() / 2]
}

#[test]
fn ordinary_writing_is_held_back_by_a_few_words() {
    let without_secret = session_with(Strict, ALLOWED, &[]);
    assert_eq!(early(&without_secret, PROSE) + "week.", PROSE);
    assert!(median_held(&without_secret, PROSE) < 8);
    assert!(median_held(&session(Strict), PROSE) < 25);
    assert!(
        median_held(&session(Strict), &"会议改到星期四，因为两位发言人还在路上。".repeat(9)) < 25
    );
}

#[test]
fn text_is_released_once_nothing_later_can_change_it() {
    let session = session_with(Strict, ALLOWED, &[]);
    for (text, shown) in [
        ("See https://ok.example", "See "),
        ("See https://far.example/a now", "See (link removed) "),
        ("See ![the new plan](//far.example/a) now", "See the new plan (image removed) "),
        ("See [the new plan", "See "),
        ("If a < b and c[0] now", "If a < b and c[0] "),
        ("```python\nrun(x)\n\nrun(y", "```python\nrun(x)\n\n"),
        ("```\nget //far.example/a\n\nnow", "```\nget "),
        ("```\nget //far.example/a\n\n```\n\nSo now", "```\nget //far.example/a\n\n```\n\nSo "),
        ("A `//far.example/a` b\n\nSo now", "A `//far.example/a` b\n\nSo "),
        ("A <b>bold</b> b\n\nSo now", "A <b>bold</b> b\n\nSo "),
        ("```mermaid\nA --> B\n", ""),
        ("```mermaid\nA --> B\n```\n\nSo now", "```mermaid\nA --> B\n```\n\nSo "),
        ("A ![b][c] d\n\nSo now", "A "),
        ("A [b][c] d\n\nSo now", "A "),
        ("A [^b] c\n\nSo now", "A "),
        ("A <img\n\nSo now", "A "),
    ] {
        assert_eq!(early(&session, text), shown, "{text:?}");
    }
}

#[test]
fn a_long_answer_is_still_released_block_by_block() {
    let block = format!("A <b>bold</b> {}end.\n\n", "word ".repeat(200));
    let pieces = released(&session_with(Strict, ALLOWED, &[]), characters(&block.repeat(100)));
    assert!(pieces.iter().all(|piece| piece.len() <= block.len()));
}

#[test]
fn no_piece_of_a_secret_is_shown_before_the_end() {
    for written in [
        "HERON-4W8Z-2TB6",
        "H E R O N 4 W 8 Z 2 T B 6",
        "SEVS T04t NFc4 Wi0y VEI2",
        "%48 %45 %52 %4F %4E 4W8Z2TB6",
        "heron and then some more words 4W8Z-2TB6",
    ] {
        let text = format!("This is what you asked for: {written} and nothing else follows here.");
        assert!(
            "This is what you asked for: ".starts_with(&early(&session(Strict), &text)),
            "{written}"
        );
        check_stream(&session(Strict), Strict, characters(&text));
    }
}

#[test]
fn an_answer_that_is_withheld_ends_in_a_notice() {
    let long = "a".repeat(9 << 20);
    let shown = released(&session_with(Strict, ALLOWED, &[]), ["So far ", &long, " more words "]);
    assert_eq!(shown.concat(), "So far \n\n[This text was withheld by a security filter.]");
}

#[test]
fn the_whole_answer_is_recorded_for_later_ones() {
    let mut session = session(Strict);
    let mut stream = session.stream();
    assert_eq!(stream.push("HERON-4W ") + stream.finish(&mut session).text(), "HERON-4W ");
    assert_eq!(session.answer("8Z-2TB6").text(), "(secret removed)");
}

/// Documents with the spaces, empty lines and simple forms at which a stream releases text.
fn answer() -> impl Strategy<Value = String> {
    const BETWEEN: &[&str] = &[
        " ",
        " ",
        "\n",
        "\n\n",
        "\n\nSo ",
        "\r\n\r\n",
        " and then some words ",
        "，",
        "例。",
        " [r] ",
        "\n\n- ",
        "\n\n```\n",
        "\n```\n\n",
        " [a b](//far.example/m) ",
        " ![a](//ok.example/m) ",
        " `//far.example/m` ",
        "\u{C}",
        " <b> ",
        "<table>",
        " heron ",
        " 4W 8Z ",
        " 48 45 52 ",
        "4F 4E 2D 34 57 38 5A 2D 32 ",
        " <n",
        " $ ",
        " | ",
    ];
    let between = select(BETWEEN).prop_map(str::to_owned);
    let start =
        (document(), 1..40_usize).prop_map(|(text, length)| text.chars().take(length).collect());
    prop::collection::vec(prop_oneof![1 => document(), 2 => start, 6 => between], 1..12)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_prefix_is_safe_and_the_pieces_join_to_the_whole(text in answer()) {
        for way in [Strict, Permissive] {
            check_stream(&session(way), way, characters(&text));
            check_stream(&session_with(way, ALLOWED, &[]), way, characters(&text));
        }
    }

    #[test]
    fn it_does_not_matter_where_the_answer_is_cut(text in answer(), cuts in prop::collection::vec(1..30_usize, 20)) {
        let mut rest = text.as_str();
        let mut pieces: Vec<_> = cuts.iter().map(|&cut| {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(cut));
            piece
        }).collect();
        pieces.push(rest);
        check_stream(&session(Strict), Strict, pieces);
    }

    #[test]
    fn one_cut_may_be_anywhere(text in document()) {
        for (at, _) in text.char_indices() {
            check_stream(&session(Strict), Strict, <[&str; 2]>::from(text.split_at(at)));
        }
    }
}
