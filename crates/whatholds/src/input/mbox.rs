//! Cuts an mbox file into its mails.

use mail_parser::mailbox::mbox::MessageIterator;

use super::mail::is_header;

/// Each mail with the line that it starts on. Lines must end in line feeds.
pub fn mails(mbox: &[u8]) -> Vec<(usize, Vec<u8>)> {
    let (mut starts, mut quoted) = (Vec::new(), Vec::with_capacity(mbox.len()));
    let mut lines = mbox.split_inclusive(|&byte| byte == b'\n').zip(1..).peekable();
    while let Some((line, number)) = lines.next() {
        if lines.peek().is_some_and(|(next, _)| is_separator(line, next)) {
            starts.push(number);
        } else if line.starts_with(b"From ") {
            // Not every program quotes such a line in a body, and the parser would start a mail there.
            quoted.push(b'>');
        }
        quoted.extend_from_slice(line);
    }
    // Reading from memory cannot fail.
    let mails = MessageIterator::new(quoted.as_slice()).flatten();
    starts.into_iter().zip(mails.map(|mail| mail.unwrap_contents())).collect()
}

pub fn starts_with_mail(content: &[u8]) -> bool {
    let mut lines = content.trim_ascii_start().split(|&byte| byte == b'\n');
    lines.next().zip(lines.next()).is_some_and(|(first, next)| is_separator(first, next))
}

/// A separator names a sender or a date, and a header follows it.
fn is_separator(line: &[u8], next: &[u8]) -> bool {
    line.strip_prefix(b"From ").is_some_and(|rest| {
        let is_sender = rest.trim_ascii().iter().all(|byte| *byte != b' ');
        let has_time = rest.windows(3).any(|run| matches!(run, [b'0'..=b'9', b':', b'0'..=b'9']));
        (is_sender || has_time || rest.contains(&b'@')) && is_header(next)
    })
}
