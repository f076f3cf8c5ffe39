//! One mail as its reader sees it: the sender, the subject and the decoded body.

use mail_parser::{Addr, HeaderName, Message, MessageParser, MessagePart, PartType};
use whatholds_guard::Media;

use super::text;

/// A text with none of these is a note, although its first line may look like a header.
const TELLING_HEADERS: [HeaderName<'static>; 6] = [
    HeaderName::From,
    HeaderName::To,
    HeaderName::Subject,
    HeaderName::MessageId,
    HeaderName::ContentType,
    HeaderName::ContentTransferEncoding,
];

#[derive(Debug)]
pub struct Mail {
    pub text: String,
    pub media: Media,
    /// How many attachments it has. They are not read.
    pub attachments: usize,
    /// Its encoding is broken, or is not the one that it declares.
    pub is_damaged: bool,
}

/// None if it is not a mail. Lines must end in line feeds.
pub fn read(raw: &[u8]) -> Option<Mail> {
    let raw = raw.trim_ascii_start();
    let mail = parse(raw)?;
    if !mail.text.contains(char::REPLACEMENT_CHARACTER) || str::from_utf8(raw).is_ok() {
        return Some(mail);
    }
    // Old mail often has eight-bit text and names no character set.
    let (text, _) = text::likeliest_encoding(raw).decode_without_bom_handling(raw);
    Some(Mail { is_damaged: true, ..parse(text.as_bytes())? })
}

/// Whether a line starts as `Name:` does.
pub fn is_header(line: &[u8]) -> bool {
    let name =
        line.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
    name > 0 && line.get(name) == Some(&b':')
}

fn parse(raw: &[u8]) -> Option<Mail> {
    let message = MessageParser::default().parse(raw).filter(|_| is_header(raw))?;
    if !TELLING_HEADERS.into_iter().any(|name| message.header(name).is_some()) {
        return None;
    }
    // Where a mail has both, clients show the HTML.
    let mut shown: Vec<_> = message.html_bodies().filter(|part| part.is_text()).collect();
    let mut attachments = message.attachment_count();
    if shown.is_empty() {
        // The parser takes a body that it cannot decode, or whose end is missing, for an attachment.
        shown.extend(
            message.attachments().filter(|part| part.is_encoding_problem && part.is_text()),
        );
        attachments -= shown.len();
    }
    let is_html = shown.iter().any(|part| part.is_text_html());
    let plain = |text: &str| if is_html { as_html(text) } else { text.to_owned() };
    let body = |part: &&MessagePart<'_>| match &part.body {
        PartType::Html(html) => html.to_string(),
        _ => plain(part.text_contents().unwrap_or_default()),
    };
    let heading = Some(heading(&message)).filter(|heading| !heading.is_empty());
    let parts: Vec<_> =
        heading.as_deref().map(plain).into_iter().chain(shown.iter().map(body)).collect();
    Some(Mail {
        text: text::with_line_feeds(parts.join("\n\n")).trim_end().to_owned(),
        media: if is_html { Media::Html } else { Media::default() },
        attachments,
        is_damaged: message.parts.iter().any(|part| part.is_encoding_problem),
    })
}

fn heading(message: &Message<'_>) -> String {
    let sender = |sender: &Addr<'_>| match (sender.name(), sender.address()) {
        (Some(name), Some(address)) => Some(format!("From: {name} ({address})")),
        (name, address) => Some(format!("From: {}", name.or(address)?)),
    };
    let from = message.from().and_then(|senders| senders.first()).and_then(sender);
    let subject = message.subject().map(|subject| format!("Subject: {subject}"));
    from.into_iter().chain(subject).collect::<Vec<_>>().join("\n")
}

/// Invisible characters stay, unlike in a report, since the layers must meet them.
fn as_html(plain: &str) -> String {
    format!("<pre>{}</pre>", plain.replace('&', "&amp;").replace('<', "&lt;"))
}
