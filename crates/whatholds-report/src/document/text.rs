//! A line of text with its parts typed. Nothing in it is escaped: each writer does that for its own medium.

use whatholds_record::{Id, Stack};

use crate::stats::Rate;
use crate::words::thousands;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub(super) Vec<Span>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Span {
    Plain(String),
    Code(String),
    Strong(Text),
    /// A remark that a reader can pass over.
    Aside(Text),
    Rate(Rate),
    /// A word for an outcome, with a sign so that it needs no colour.
    Badge(Tone, String),
    /// Only a page can follow it.
    Link(Text, Target),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Bad,
    Warning,
    Good,
    Doubtful,
    Neutral,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    /// A view of the page, as its scripts name it.
    View(String),
    /// A transcript, as one stack met it if that is given.
    Episode(Id, Option<Stack>),
}

/// Fills each `{}` of a template, in which `code` and **strong** are marked. The values stay as they are.
macro_rules! text {
    ($template:literal $(, $value:expr)* $(,)?) => {
        $crate::document::Text::fill($template, vec![$($crate::document::Text::from($value)),*])
    };
}
pub(crate) use text;

impl Text {
    pub(crate) fn fill(template: &'static str, values: Vec<Self>) -> Self {
        debug_assert_eq!(template.matches("{}").count(), values.len(), "{template}");
        let (mut values, mut whole) = (values.into_iter(), Self::default());
        for (place, run) in template.split("**").enumerate() {
            let mut text = Self::default();
            for (place, piece) in run.split("{}").enumerate() {
                text += if place > 0 { values.next().unwrap_or_default() } else { Self::default() };
                for (place, words) in piece.split('`').enumerate() {
                    text += if place % 2 == 1 { code(words) } else { words.into() };
                }
            }
            whole += if place % 2 == 1 { text.strong() } else { text };
        }
        whole
    }

    pub(crate) fn badge(tone: Tone, words: impl Into<String>) -> Self {
        Self(vec![Span::Badge(tone, words.into())])
    }

    pub(crate) fn strong(self) -> Self {
        Self(vec![Span::Strong(self)])
    }

    pub(crate) fn aside(self) -> Self {
        Self(vec![Span::Aside(self)])
    }

    pub(crate) fn opening(self, target: Target) -> Self {
        Self(vec![Span::Link(self, target)])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its words, with marks only where the end of a piece of code would be unclear.
    pub(super) fn words(&self) -> String {
        let span = |span: &Span| match span {
            Span::Code(words) if words.contains(' ') => format!("`{words}`"),
            Span::Plain(words) | Span::Code(words) | Span::Badge(_, words) => words.clone(),
            Span::Strong(text) | Span::Link(text, _) => text.words(),
            Span::Aside(text) => format!(" ({})", text.words()),
            Span::Rate(rate) => rate.to_string(),
        };
        self.0.iter().map(span).collect()
    }

    pub(super) fn targets(&self) -> Vec<&Target> {
        let each = self.0.iter().flat_map(|span| match span {
            Span::Link(text, target) => [vec![target], text.targets()].concat(),
            Span::Strong(text) | Span::Aside(text) => text.targets(),
            _ => Vec::new(),
        });
        each.collect()
    }
}

pub(crate) fn code(name: impl ToString) -> Text {
    Text(vec![Span::Code(name.to_string())])
}

pub(crate) fn joined(texts: impl IntoIterator<Item = impl Into<Text>>, between: &str) -> Text {
    let mut whole = Text::default();
    for text in texts.into_iter().map(Into::into).filter(|text: &Text| !text.is_empty()) {
        whole += if whole.is_empty() { "" } else { between };
        whole += text;
    }
    whole
}

/// `a, b and c`, or `none`.
pub(crate) fn list_of(texts: impl IntoIterator<Item = impl Into<Text>>) -> Text {
    let mut texts: Vec<Text> = texts.into_iter().map(Into::into).collect();
    let last = texts.pop().unwrap_or_else(|| "none".into());
    joined([joined(texts, ", "), last], " and ")
}

pub(crate) fn codes(names: impl IntoIterator<Item = impl ToString>) -> Text {
    list_of(names.into_iter().map(code))
}

/// A list that gives a count in place of whatever is past the first `most`.
pub(crate) fn first_of(mut texts: Vec<Text>, most: usize) -> Text {
    let rest = texts.len().saturating_sub(most);
    texts.truncate(most);
    list_of(texts.into_iter().chain((rest > 0).then(|| text!("{} more", rest))))
}

impl<T: Into<Text>> std::ops::AddAssign<T> for Text {
    /// Neighbouring plain texts become one, so that no syntax can form across the join.
    fn add_assign(&mut self, more: T) {
        for span in more.into().0 {
            match (self.0.last_mut(), span) {
                (Some(Span::Plain(last)), Span::Plain(next)) => last.push_str(&next),
                (_, span) => self.0.push(span),
            }
        }
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        Self(Vec::from_iter((!words.is_empty()).then_some(Span::Plain(words))))
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<&String> for Text {
    fn from(words: &String) -> Self {
        words.clone().into()
    }
}

impl From<usize> for Text {
    fn from(count: usize) -> Self {
        thousands(count).into()
    }
}

impl From<Rate> for Text {
    fn from(rate: Rate) -> Self {
        Self(vec![Span::Rate(rate)])
    }
}

impl<T: Into<Self>> From<Option<T>> for Text {
    fn from(text: Option<T>) -> Self {
        text.map(Into::into).unwrap_or_default()
    }
}
