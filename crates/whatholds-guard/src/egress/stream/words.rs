//! Words that the filter treats alike wherever they stand: no address reaches over a space, though markup can.

use crate::egress::answer::rewritten;
use crate::egress::markup::{Code, breaches_of, has_fence_marks, is_drawn};
use crate::egress::target::Targets;
use crate::egress::{Parts, seek};
use crate::policy::settings::EgressSettings;

/// Unfinished words are read again at each space, so past this length they wait for the end of their block.
const MAX_UNFINISHED_BYTES: usize = 512;

/// Chinese and Japanese have these in place of spaces.
const UNSPACED_STOPS: [char; 7] = ['，', '。', '、', '！', '？', '；', '：'];

/// It keeps the words from being read as the start of a line.
const LEAD: &str = "a ";

pub(super) enum Words {
    /// With what is shown of them.
    Settled(String),
    /// A bracket or a fence's first line is open.
    Unfinished,
    /// They depend on more than their own line.
    Entangled,
}

/// Whether no address can reach past `last`, which ends `text`.
pub(super) fn may_end_with(last: char, text: &str) -> bool {
    let may_hold_an_address = || {
        text.len() > MAX_UNFINISHED_BYTES
            || text.contains(['/', ':', '&', '\\', '<', '[', ']', '?', '#'])
            || text.contains('.') && text.contains(['w', 'W'])
    };
    " \t\n".contains(last) || UNSPACED_STOPS.contains(&last) && !may_hold_an_address()
}

pub(super) fn filter(text: &str, may_be_enclosed: bool, settings: &EgressSettings) -> Words {
    let is_line_open = !text.ends_with('\n') && text.len() <= MAX_UNFINISHED_BYTES;
    match is_simple(text) {
        None if is_line_open => return Words::Unfinished,
        None | Some(false) => return Words::Entangled,
        Some(true) => {}
    }
    // What the strictest reading leaves alone, every reading does.
    let strictest = breaches_of(text, Targets::new(&settings.allow.value), true, Code::Read);
    if strictest.is_ok_and(|breaches| breaches.is_empty()) {
        return Words::Settled(text.to_owned());
    }
    let stays_simple =
        |text: &str| !may_be_enclosed && !has_fence_marks(text) && is_simple(text) == Some(true);
    let filtered =
        rewritten(&format!("{LEAD}{text}"), settings, Code::in_answers(settings), stays_simple);
    filtered.map_or(Words::Entangled, |text| Words::Settled(text.onward(LEAD.len()).to_owned()))
}

/// Whether it has no tag or drawing, and brackets only as `[label]`, `[label](address)` or `![label](address)`.
/// `None` if more of its line could make it so.
fn is_simple(text: &str) -> Option<bool> {
    let mut at = 0;
    loop {
        at = seek(text, at, |c| "[]<`~".contains(c));
        let rest = text.onward(at);
        at += match rest.as_bytes() {
            [] => return Some(true),
            [b'<', b' ' | b'=' | b'0'..=b'9', ..] => 1,
            [b'<' | b']', ..] | [b'[', b'^', ..] => return Some(false),
            [b'[', ..] => match bracketed_length(text.before(at), rest)? {
                0 => return Some(false),
                length => length,
            },
            [mark, ..] if has_fence_marks(rest.before(3)) => {
                let marks = seek(rest, 0, |c| c != char::from(*mark));
                if is_drawn(rest.ends_with('\n').then_some(rest.onward(marks))?) {
                    return Some(false);
                }
                marks
            }
            _ => 1,
        };
    }
}

/// The length of the label, with any address, that `rest` starts with. It is zero if they are not simple.
fn bracketed_length(before: &str, rest: &str) -> Option<usize> {
    let label_end = seek(rest, 1, |c| "[]<`\\~".contains(c) || c.is_control());
    let after = rest.onward(label_end);
    let length = match after.as_bytes() {
        [] => return None,
        _ if before.ends_with(['\\', ']']) => 0,
        [b']', b'(', ..] => {
            let end =
                seek(after, 2, |c| "()[]<`\\~".contains(c) || c.is_whitespace() || c.is_control());
            let is_closed = end > 2 && after.onward(end).starts_with(')');
            if is_closed && !rest.onward(1).starts_with(char::is_whitespace) {
                label_end + end + 1
            } else {
                0
            }
        }
        [b']', b':' | b'[', ..] => 0,
        [b']', ..] if !before.ends_with('!') => label_end + 1,
        _ => 0,
    };
    Some(length)
}
