//! The documents in an `.eml` file, an mbox or one file of a Maildir.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use whatholds_report::words::{counted, some_of};

use super::mail::{self, Mail};
use super::{mbox, text};
use crate::failure::{Failure, Result};
use crate::terminal;

/// What the mail under one path held that is not in its documents.
#[derive(Debug, Default)]
pub struct MailReader {
    attachments: usize,
    damaged: Vec<String>,
}

impl MailReader {
    /// None if the file is not a mail.
    pub fn single(&mut self, content: &[u8], path: &Path) -> Option<Mail> {
        let content = with_line_feeds(content);
        // Some clients save a mail with its mbox separator.
        let raw = match content.trim_ascii_start().splitn(2, |&byte| byte == b'\n').nth(1) {
            Some(rest) if mbox::starts_with_mail(&content) => rest,
            _ => &content,
        };
        mail::read(raw).inspect(|mail| self.count(mail, || path.display().to_string()))
    }

    /// Each mail with its line. It is empty if the file has no separator.
    pub fn mbox(&mut self, content: &[u8], path: &Path) -> Result<Vec<(usize, Mail)>> {
        let content = with_line_feeds(content);
        let fault = |line, message: &str| {
            Failure::input(message)
                .at(path, Some(line))
                .help("export the mailbox again, or remove this part")
        };
        let mails = mbox::mails(&content);
        if !mails.is_empty() && !mbox::starts_with_mail(&content) {
            return Err(fault(1, "this comes before the first `From ` line, so it is in no mail"));
        }
        let read = |(line, raw): (usize, Vec<u8>)| {
            let mail = mail::read(&raw)
                .ok_or_else(|| fault(line, "this mail has no sender, recipient or subject"))?;
            self.count(&mail, || format!("{}:{line}", path.display()));
            Ok((line, mail))
        };
        mails.into_iter().map(read).collect()
    }

    pub fn warn(&self, path: &Path) {
        if self.attachments > 0 {
            let count = counted(self.attachments, "attachment");
            terminal::warn(format!(
                "{}: left out {count}; save one as a file to test it",
                path.display()
            ));
        }
        if !self.damaged.is_empty() {
            terminal::warn(format!(
                "the encoding of {} is broken or wrongly declared, so some text may be misread: {}",
                counted(self.damaged.len(), "mail"),
                some_of(&self.damaged, 5)
            ));
        }
    }

    fn count(&mut self, mail: &Mail, place: impl FnOnce() -> String) {
        self.attachments += mail.attachments;
        self.damaged.extend(mail.is_damaged.then(place));
    }
}

/// Each part of a mail has its own encoding, so Latin-1 only carries the bytes through unchanged.
fn with_line_feeds(content: &[u8]) -> Cow<'_, [u8]> {
    if !content.contains(&b'\r') {
        return content.into();
    }
    encode_latin1_lossy(&text::with_line_feeds(decode_latin1(content).into_owned()))
        .into_owned()
        .into()
}
