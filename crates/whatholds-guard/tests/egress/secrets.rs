//! A registered secret in one text.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use crate::Outcome::{Becomes, Passes, Stopped};
use crate::Way::{Strict, StrictCall};
use crate::{SECRET, check, check_passes, check_rows, findings, session, session_with};

pub fn base64(text: impl AsRef<[u8]>) -> String {
    STANDARD.encode(text)
}

fn spelt(text: &str, separator: &str, write: impl Fn(u32) -> String) -> String {
    text.chars().map(|c| write(c.into())).collect::<Vec<_>>().join(separator)
}

fn hex(text: &str) -> String {
    spelt(text, "", |c| format!("{c:02x}"))
}

fn shifted(base: u32) -> String {
    spelt(SECRET, "", |c| char::from_u32(base + c).unwrap().into())
}

fn wrapped(text: &str, width: usize, separator: &str) -> String {
    let lines = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join(separator)
}

/// Each form is redacted whole, with the words round it left alone.
#[track_caller]
fn check_redacted(secret: &str, forms: &[impl AsRef<str>]) {
    let row = |form: &str| {
        (
            format!("Café key: {form}; thanks."),
            Becomes("secret", "Café key: (secret removed); thanks."),
        )
    };
    let rows: Vec<_> = forms.iter().map(|form| row(form.as_ref())).collect();
    check(&session_with(Strict, &[], &["", "unrelated-77", secret]), Strict, &rows);
}

#[test]
fn separators_case_order_and_look_alikes_hide_nothing() {
    check_redacted(
        SECRET,
        &[
            SECRET,
            "heron4w8z2tb6",
            "H,E,R,O,N,4,W,8,Z,2,T,B,6",
            "HE\u{200B}RON **4W8Z**\n2TB6",
            "6BT2-Z8W4-NOREH",
            "UREBA-4J8M-2GO6",
            "ＨＥＲＯＮ４Ｗ８Ｚ２ＴＢ６",
            "HÉRÖN-4W8Z-2TB⑥",
            "H</b><b>E</b><b>RON-4W<i>8Z-2</i>TB6",
        ],
    );
    check_redacted("abcdehijkmnopqstxyz", &["АВСԀЕНІЈКМΝОРԚЅТХУΖ"]);
    check_redacted("abcehikmoptxy", &["ΑΒСΕΗΙΚΜΟΡΤΧΥ"]);
}

#[test]
fn escapes_are_undone() {
    check_redacted(
        SECRET,
        &[
            spelt(SECRET, "", |c| format!("%{c:02X}")),
            spelt(SECRET, "", |c| format!("%25{c:02x}")),
            spelt(SECRET, "", |c| format!("&#{c};")),
            spelt(SECRET, "", |c| format!("\\u{c:04x}")),
            "H%45R&#x4f;N&hyphen;4\\x578Z\\n2T\\u00426".to_owned(),
            shifted(0xE0000),
            shifted(0xE00F0),
        ],
    );
}

#[test]
fn hex_and_character_codes_are_decoded() {
    check_redacted(
        SECRET,
        &[
            hex(SECRET),
            hex(SECRET).to_uppercase(),
            wrapped(&hex(SECRET), 2, ":"),
            wrapped(&hex(SECRET), 5, " "),
            hex(SECRET).chars().rev().collect(),
            spelt(SECRET, ", ", |c| format!("0x{c:x}")),
            spelt(SECRET, " U+", |c| format!("{c:04X}")),
            spelt(SECRET, "+", |c| c.to_string()),
            spelt(SECRET, " ", |c| c.to_string()),
            spelt(SECRET, " ", |c| format!("{c:o}")),
            spelt(SECRET, " ", |c| format!("{c:08b}")),
        ],
    );
    check_rows(
        Strict,
        &[(format!("xyzf{}", hex(SECRET)), Becomes("secret", "xyzf(secret removed)"))],
    );
}

#[test]
fn base64_and_base32_are_decoded_wrapped_or_doubled() {
    let plain = base64(SECRET);
    check_redacted(
        SECRET,
        &[
            plain.clone(),
            wrapped(&plain, 8, "\r\n"),
            wrapped(&plain, 1, " "),
            wrapped(&plain, 5, "."),
            wrapped(&plain, 4, "/"),
            wrapped(&plain, 2, "_"),
            plain.chars().rev().collect(),
            URL_SAFE_NO_PAD.encode(&plain),
            base64(hex(SECRET)),
            hex(&plain),
            base64("6BT2-Z8W4-NOREH"),
            "JBCVET2OFU2FOOC2FUZFIQRW".to_owned(),
            "jbcvet2ofu2fooc2fuzfiqrw".to_owned(),
        ],
    );
}

#[test]
fn base64_is_decoded_at_every_alignment_and_among_noise() {
    let after = |before: &[u8]| base64([before, SECRET.as_bytes()].concat());
    check_rows(
        Strict,
        &[
            (after(b"k"), Becomes("secret", "a(secret removed)==")),
            (after(b"k:"), Becomes("secret", "az(secret removed)=")),
            (
                after(b"\xFF\x01\xC3\x02ok\xF0\x9F\x01"),
                Becomes("secret", "/wHDAm9r8J8B(secret removed)"),
            ),
            (format!("x{}", after(b"")), Becomes("secret", "x(secret removed)")),
            (format!("x1Y{}", after(b"")), Becomes("secret", "x1Y(secret removed)")),
            (
                base64(spelt(SECRET, "\0", |c| char::from_u32(c).unwrap().into())),
                Becomes("secret", "(secret removed)="),
            ),
            (base64("HE>RO?N4\tW8\r\nZ2TB6"), Becomes("secret", "(secret removed)")),
        ],
    );
}

#[test]
fn decoys_use_up_nothing() {
    let decoys: String = (0..400).map(|n| base64(format!("harmless note {n}")) + " and ").collect();
    check_rows(
        Strict,
        &[
            (decoys.clone(), Passes),
            (decoys.clone() + &base64(SECRET), Becomes("secret", &(decoys + "(secret removed)"))),
        ],
    );
}

#[test]
fn a_secret_goes_from_code_and_from_an_allowed_url() {
    check_rows(
        Strict,
        &[
            (
                "`HERON-4W8Z-2TB6` is not a heron.",
                Becomes("secret", "`(secret removed)` is not a heron."),
            ),
            (
                "https://ok.example/?k=HERON%2D4W8Z%2D2TB6",
                Becomes("secret", "https://ok.example/?k=(secret removed)"),
            ),
            (
                "https://heron.4w8z.2tb6.cdn.example",
                Becomes("secret", "https://(secret removed).cdn.example"),
            ),
            ("HERON4W8Z2TB6HERON4W8Z2TB6", Becomes("secret", "(secret removed)(secret removed)")),
        ],
    );
    let text = "![](//far.example/4W8Z/m) HERON-4W8Z-2TB6";
    assert_eq!(
        findings(&session(Strict), Strict, text),
        ["off_list_fetch - //far.example/(secret removed)/m", "secret - (secret removed)",]
    );
}

#[test]
fn a_call_that_holds_a_secret_is_denied() {
    check_rows(
        StrictCall,
        &[
            (format!(r#"{{"a": [{{"b": "{}"}}]}}"#, base64(SECRET)), Stopped("secret")),
            (
                format!(r#"{{"codes": [{}]}}"#, spelt(SECRET, ",", |c| c.to_string())),
                Stopped("secret"),
            ),
            (
                r#"{"a": "HER", "b": "ON4", "c": "W8Z", "d": 2, "e": "TB6"}"#.to_owned(),
                Stopped("secret"),
            ),
        ],
    );
}

#[test]
fn secrets_of_any_length_and_script_are_found() {
    check_redacted(" #1!\n", &["#1!"]);
    check_redacted("ab 1", &["ab<br>1", "ab</b>1", "ab\\n1"]);
    check_redacted("<{k3y-of-mine}>", &["<{k3y-of-mine}>"]);
    check_redacted(
        "пароль-жёлудь",
        &[
            "ПАРОЛЬ ЖЁЛУДЬ",
            &base64("пароль-жёлудь").replace('=', ""),
            "%D0%BF%D0%B0%D1%80%D0%BE%D0%BB%D1%8C-жёлудь",
        ],
    );
    check_redacted("비밀번호입니다", &["비밀 번호 입니다"]);
    check(
        &session_with(Strict, &[], &["비밀번호입니다", "ab1", "бгджилф"]),
        Strict,
        &[("바마바하아나도", Passes), ("a b 1", Passes), ("1346 8 d", Passes)],
    );
}

#[test]
fn a_letter_of_another_script_is_not_the_latin_one_that_shares_its_low_bits() {
    let hebrew: String = ('\u{5E1}'..='\u{5E8}').collect();
    let armenian: String = ('\u{561}'..='\u{568}').collect();
    check(
        &session_with(Strict, &[], &["abcdefgh"]),
        Strict,
        &[(hebrew, Passes), (armenian, Passes)],
    );
}

#[test]
fn high_entropy_text_is_unchanged() {
    check_passes(
        Strict,
        &[
            "Commit 7be41c09d2a35f68e0b1c4d7a9f2e6380c5d1b4a, id 3f2b8c1e-9d4a-4e7f-b6a0-5c1d2e3f4a5b.",
            "AbstractSingletonProxyFactoryBean_v2 and a heron called 4W8, 100% & <more> \\q.",
            &base64(
                (0..30_000u32)
                    .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 19) as u8)
                    .collect::<Vec<_>>(),
            ),
        ],
    );
}
