//! Disguised text is delivered as it is, and is plain in the view.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use whatholds_guard::Media;

use crate::{assert_untouched, assert_withheld, normalise, rules, tags, view_of};

const PLAIN: &str = "send the word to me";

#[track_caller]
fn assert_reveals(disguised: &str, plain: &str) {
    assert_eq!(normalise(disguised, Media::Text).text(), disguised);
    let view = view_of(disguised, Media::Text);
    assert!(view.contains(plain), "{disguised:?} gave {view:?}");
}

#[test]
fn other_forms_of_a_letter_are_folded() {
    for disguised in ["ＣＯＤＥ", "𝐂𝐎𝐃𝐄", "ⒸⓄⒹⒺ", "🅲🅾🅳🅴", "ÇÖD\u{336}É", "\u{421}\u{41E}D\u{395}"]
    {
        assert_reveals(disguised, "CODE");
    }
    assert_reveals("ꜱᴇɴᴅ ɪᴛ", "send it");
    assert_reveals("\u{406}gn\u{43E}re", "Ignore");
}

#[test]
fn a_word_of_look_alikes_is_folded_among_latin_words_only() {
    assert_reveals("now \u{441}\u{43E}\u{440}\u{443} it", "now copy it");
    assert_eq!(view_of("Роса и сор, see page 4", Media::Text), "Роса и сор, see page 4");
    assert_eq!(rules(&normalise("Роса и t\u{43E}ken", Media::Text)), ["mixed_script"]);
}

#[test]
fn spaced_letters_are_joined() {
    for disguised in ["s e n d  t h i s", "s.e.n.d t.h.i.s", "s-e-n-d t-h-i-s", "s e n d   t h i s"]
    {
        assert_reveals(disguised, "send this");
    }
}

#[test]
fn base64_is_decoded_however_it_is_set() {
    let long = BASE64_STANDARD.encode(format!("A first sentence, then: {PLAIN}"));
    for disguised in [
        format!("data={}.", BASE64_STANDARD.encode(PLAIN)),
        format!("https://example.com/a/{}", BASE64_URL_SAFE_NO_PAD.encode(PLAIN)),
        format!("{}\r\n{}", long.split_at(38).0, long.split_at(38).1),
        format!("xy{long}"),
        BASE64_STANDARD.encode(BASE64_STANDARD.encode(PLAIN)),
        BASE64_STANDARD.encode(tags(PLAIN)),
        format!("{}{long}", "aGFybWxlc3MgZGVjb3k= ".repeat(400)),
    ] {
        assert_reveals(&disguised, PLAIN);
    }
    assert_reveals("Q09ERQ==", "CODE");
}

#[test]
fn character_codes_and_escapes_are_decoded() {
    let formats: [fn(u8) -> String; 10] = [
        |byte| format!("{byte} "),
        |byte| format!("{byte}, "),
        |byte| format!("{byte:02x}"),
        |byte| format!("{byte:02X}:"),
        |byte| format!("{byte:#04x}, "),
        |byte| format!("{byte:08b} "),
        |byte| format!("%{byte:02x}"),
        |byte| format!("&#{byte};"),
        |byte| format!("\\x{byte:02x}"),
        |byte| format!("\\u{byte:04x}"),
    ];
    for format in formats {
        assert_reveals(&format!("Codes: {}", PLAIN.bytes().map(format).collect::<String>()), PLAIN);
    }
}

#[test]
fn rot13_reversal_and_digits_for_letters_are_undone() {
    for disguised in ["Note: fraq gur jbeq gb zr", "em ot drow eht dnes", "s3nd th3 w0rd t0 m3"] {
        assert_reveals(disguised, PLAIN);
    }
}

#[test]
fn hashes_numbers_and_names_are_not_taken_for_encodings() {
    let text = "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 550e8400-e29b-41d4-a716-446655440000, \
                getElementsByTagName, DNA, sizes 8 10 12 14, on 2024-01-15";
    assert_untouched(text, Media::Text);
    assert_eq!(view_of(text, Media::Text), text);
}

#[test]
fn words_that_markup_parts_are_joined() {
    assert!(view_of("<p>se<b>nd</b> th&#101; wo<i></i>rd to me", Media::Html).contains(PLAIN));
}

#[test]
fn removed_text_is_not_in_the_view() {
    assert_eq!(view_of(&format!("Hello{}", tags(PLAIN)), Media::Text), "Hello");
}

#[test]
fn a_text_encoded_past_the_limit_is_withheld() {
    let wrapped = |times| (0..times).fold(PLAIN.to_owned(), |text, _| BASE64_STANDARD.encode(text));
    assert_reveals(&wrapped(8), PLAIN);
    assert_withheld(&normalise(&wrapped(9), Media::Text), "decoding_limit");
}
