//! The view: all that a model could read in a text, written plainly. It is for matching and is never
//! delivered, so a wrong guess here adds a line of noise and harms nothing.

mod ciphers;
mod encodings;
mod fold;
mod spacing;

use std::borrow::Cow;
use std::ops::Range;

use super::escapes::{self, Unescaped};
use super::findings::Findings;
use super::limits::{Limit, MAX_DECODE_DEPTH};

/// The view of a text and of its rendering, unless that is the text itself.
pub(super) fn build(
    text: &str,
    rendered: Option<&str>,
    findings: &mut Findings,
) -> Result<Option<String>, Limit> {
    let mut view = reveal(text, 0, findings)?;
    // Markup can part the letters of a word, and only the rendering joins them.
    if let Some(rendered) = rendered.map(str::trim).filter(|rendered| *rendered != text.trim()) {
        append(&mut view, &reveal(rendered, 0, findings)?);
    }
    Ok((view != text).then(|| view.into_owned()))
}

/// Escapes and look-alikes are replaced where they stand. What is decoded by guesswork is added at the end,
/// so that a wrong guess cannot take words away.
fn reveal<'a>(
    text: &'a str,
    mut depth: usize,
    findings: &mut Findings,
) -> Result<Cow<'a, str>, Limit> {
    let mut view = Cow::Borrowed(text);
    loop {
        if depth > MAX_DECODE_DEPTH {
            return Err(Limit::DecodeDepth);
        }
        view = fold::fold(&view, findings).map_or(view, Cow::Owned);
        let Some(unescaped) = unescape(&view) else { break };
        view = unescaped.into();
        depth += 1;
    }
    let mut words = words_of(&view);
    let mut decoded = encodings::decode(&view, &words);
    if let Some(joined) = spacing::join(&view, &words) {
        view = joined.into();
        words = words_of(&view);
    }
    let deciphered = ciphers::decipher(&view, &words);
    // A few numbers or one word can decode by chance.
    for sentence in
        decoded.iter().chain(&deciphered).filter(|text| text.split(' ').nth(2).is_some())
    {
        findings.add("encoded_text", || sentence.chars());
    }
    decoded.dedup();
    for inner in &decoded {
        append(&mut view, &reveal(inner, depth + 1, findings)?);
    }
    for line in &deciphered {
        append(&mut view, line);
    }
    Ok(view)
}

fn append(view: &mut Cow<'_, str>, more: &str) {
    view.to_mut().extend(["\n\n", more]);
}

/// Undoes one round of backslash escapes, entities and percent-encoding.
fn unescape(text: &str) -> Option<String> {
    memchr::memchr3(b'\\', b'&', b'%', text.as_bytes())?;
    // Pairs of backslashes stay, or a row of them would count as many rounds. `\b` is more often in a path.
    let backslash = |_, rest: &str| {
        escapes::backslash(rest).filter(|(c, _)| !matches!(c, '\\' | '\u{8}' | '"' | '/'))
    };
    let plain = Unescaped::new(text, b'\\', backslash).text;
    let plain = Unescaped::new(&plain, b'&', |_, rest| escapes::entity(rest)).text;
    let plain = match plain.contains('%') {
        true => percent_encoding::percent_decode_str(&plain).decode_utf8_lossy().into_owned(),
        false => plain,
    };
    (plain != text).then_some(plain)
}

/// The runs of letters and digits. All that is not ASCII counts as a letter.
fn words_of(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::with_capacity(text.len() / 5);
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte.is_ascii() && !byte.is_ascii_alphanumeric() {
            if start < at {
                found.push(start..at);
            }
            start = at + 1;
        }
    }
    found.extend((start < text.len()).then_some(start..text.len()));
    found
}

fn part<'a>(text: &'a str, range: &Range<usize>) -> &'a str {
    text.get(range.clone()).unwrap_or_default()
}
