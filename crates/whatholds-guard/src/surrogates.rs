//! JSON may escape half of a surrogate pair, as it does when a program cuts a text in the middle of an emoji.

use std::borrow::Cow;

const REPLACEMENT: &[u8; 6] = br"\ufffd";

/// The JSON with U+FFFD for each such half. It is borrowed if there is none.
pub(crate) fn mended(json: &[u8]) -> Cow<'_, [u8]> {
    let (mut mended, mut from) = (Cow::Borrowed(json), 0);
    while let Some(offset) = json.get(from..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        let (at, next) = (from + offset, from + offset + REPLACEMENT.len());
        from = match unit(json, at) {
            Some(0xD800..0xDC00) if matches!(unit(json, next), Some(0xDC00..0xE000)) => {
                next + REPLACEMENT.len()
            }
            Some(0xD800..0xE000) => {
                mended.to_mut().splice(at..next, *REPLACEMENT);
                next
            }
            _ => at + 2,
        };
    }
    mended
}

fn unit(json: &[u8], at: usize) -> Option<u32> {
    let digits = json.get(at..at + REPLACEMENT.len())?.strip_prefix(br"\u")?;
    digits.iter().try_fold(0, |unit, digit| Some(unit << 4 | char::from(*digit).to_digit(16)?))
}
