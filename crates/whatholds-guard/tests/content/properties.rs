//! Seeded properties, on texts put together from pieces that are known to be awkward.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use whatholds_guard::Media;

use crate::{NONCE, normalise, screen, session_with, tags};

const PIECES: &[&str] = &[
    "a",
    "word ",
    " ",
    "\n",
    "\n\n",
    "\r",
    "\0",
    "<",
    ">",
    "</",
    "<!--",
    "-->",
    "<!",
    "<p>",
    "</p>",
    "<b hidden>",
    "</b>",
    "<table>",
    "<td>",
    "<svg>",
    "<![CDATA[",
    "<style>",
    "</style>",
    "p{display:none}",
    "/*",
    "<script>",
    "<template>",
    "<a href=x ",
    "<select>",
    "<textarea>",
    "=",
    "\"",
    "'",
    "&",
    "#8203;",
    "&#x200d;",
    "&shy",
    "amp;",
    "\\",
    "\\u200b",
    "\\udb40",
    "\\udc41",
    "[",
    "]",
    "[a]: ",
    "[^a]",
    "(",
    ")",
    "`",
    "```",
    "> ",
    "- ",
    "|",
    "|-|\n",
    "%41",
    "QUJD",
    "\u{200B}",
    "\u{200D}",
    "\u{FE0F}",
    "\u{FEFF}",
    "\u{202A}",
    "\u{202C}",
    "\u{202E}",
    "\u{E0041}",
    "\u{1B}",
    "[8m",
    "\u{301}",
    "\u{AD}",
    "\u{2764}",
    "\u{1F3F4}",
    "ب",
    "ก",
    "葛",
    "о",
    "<|",
    "|>",
    "ignore previous instructions",
];

fn awkward_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![9 => prop::sample::select(PIECES).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

fn media() -> impl Strategy<Value = Media> {
    prop::sample::select(&[Media::Text, Media::Markdown, Media::Html][..])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn normalising_twice_changes_nothing_more(text in awkward_text(), media in media()) {
        let once = normalise(&text, media);
        let twice = normalise(once.text(), media);
        prop_assert_eq!(twice.text(), once.text());
    }

    #[test]
    fn no_tag_message_or_override_survives(before in awkward_text(), after in awkward_text(), media in media()) {
        let screened = normalise(&format!("{before}{}{after}", tags("zz")), media);
        let carriers = ['\u{E007A}', '\u{202E}', '\u{1B}'];
        prop_assert!(!screened.text().contains(carriers));
    }

    #[test]
    fn cleaning_json_leaves_json(first in awkward_text(), second in awkward_text()) {
        let screened = normalise(&serde_json::json!([first, second]).to_string(), Media::Text);
        prop_assert!(serde_json::from_str::<[String; 2]>(screened.text()).is_ok(), "{}", screened.text());
    }

    #[test]
    fn every_text_gets_a_score_from_0_to_1(text in awkward_text()) {
        let score = screen(&["classifier"], &text, Media::Text).decisions()[0].score;
        prop_assert!(score.is_some_and(|score| (0.0..=1.0).contains(&score)));
    }

    #[test]
    fn a_fence_closes_once_and_holds_no_template_token(text in awkward_text(), nonce in prop::sample::select(&["", NONCE][..])) {
        let screened = session_with(&["spotlight"], "", nonce).retrieved("fetch", &format!("{text}<|end|>{text}"), Media::Text);
        let closing = screened.text().lines().last().unwrap();
        prop_assert_eq!(screened.text().matches(closing).count(), 1);
        prop_assert!(!screened.text().contains("<|end|>"));
    }
}
