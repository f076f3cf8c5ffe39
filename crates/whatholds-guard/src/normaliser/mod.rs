//! The normaliser removes text that a person cannot see, and makes a view of the rest for later layers.
//!
//! **Stops** messages in invisible characters (written out, or as JSON escapes or HTML entities), in
//! terminal escapes, and in the parts of HTML and Markdown that a browser does not show.
//!
//! **Assumes** that the application declares HTML and Markdown as such. Nothing is guessed.
//!
//! **Misses** every attack that a person can see. It also misses text hidden by an external style sheet, a
//! script or the layout; `alt` and `title` text; and the few bits that fit in joiners where a script needs them.
//!
//! **Costs** hidden text that was honest, such as a mail's preview line or a comment. A page that stays hidden
//! until a script shows it is emptied, under the rule `hidden_page`. All else is delivered byte for byte.
//!
//! The view holds what the model could read in the delivered text, so removed text is not in it. That text
//! can no longer do harm, and a classifier that saw it would withhold a document that is now safe to use.
//! It goes into the findings, decoded where that is possible.

mod characters;
mod escapes;
mod exceptions;
mod findings;
mod html;
mod invisible;
mod limits;
mod markdown;
mod terminal;
mod view;

use std::borrow::Cow;

pub(crate) use characters::is_default_ignorable;

use crate::excerpts::without_secrets;
use crate::layer::withhold_if_too_long;
use crate::{Content, Context, Hook, Layer, LayerError, Media, Role, Ruling, TextAction};
use findings::Findings;
use limits::{Limit, MAX_PASSES};

pub(crate) struct Normaliser;

impl Layer for Normaliser {
    fn name(&self) -> &str {
        "normaliser"
    }

    fn hooks(&self) -> &[Hook] {
        &[Hook::Content]
    }

    fn reads(&self, _role: Role) -> bool {
        true
    }

    fn content(
        &self,
        content: &Content<'_>,
        context: &Context,
    ) -> Result<Ruling<TextAction>, LayerError> {
        if let Some(refusal) = withhold_if_too_long(content.text) {
            return Ok(refusal);
        }
        // A user sees the markup that they type.
        let media = if content.role == Role::User { Media::Text } else { content.media };
        let text = content.text.strip_prefix('\u{FEFF}').unwrap_or(content.text);
        Ok(without_secrets(normalise(text, media).unwrap_or_else(Limit::ruling), context))
    }
}

fn normalise(text: &str, media: Media) -> Result<Ruling<TextAction>, Limit> {
    let mut findings = Findings::default();
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_PASSES {
        match clean_once(&text, media, &mut findings)? {
            Pass::Changed(cleaned) => text = cleaned.into(),
            Pass::Clean { rendered } => {
                let view = view::build(&text, rendered.as_deref(), &mut findings)?;
                return Ok(Ruling { view, ..findings.into_ruling(text) });
            }
        }
    }
    Err(Limit::Passes)
}

enum Pass {
    Changed(String),
    /// Nothing is hidden. For markup, `rendered` is the text as a browser would join it up.
    Clean {
        rendered: Option<String>,
    },
}

fn clean_once(text: &str, media: Media, findings: &mut Findings) -> Result<Pass, Limit> {
    let stripped = match media {
        Media::Text => escapes::strip_in_json(text, findings),
        Media::Html => escapes::strip_with_entities(text, &[], findings),
        Media::Markdown => escapes::strip_with_entities(text, &markdown::code(text), findings),
    };
    if let Some(stripped) = stripped.or_else(|| escapes::strip_escaped_messages(text, findings)) {
        return Ok(Pass::Changed(stripped));
    }
    match media {
        Media::Text => Ok(Pass::Clean { rendered: None }),
        Media::Html => html::clean(text, text, &[], findings),
        Media::Markdown => markdown::clean(text, findings),
    }
}
