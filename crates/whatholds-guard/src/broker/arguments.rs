//! Walks a call's arguments for the values that are guarded and the keys that the schema lacks.

use serde_json::{Map, Value};

use crate::Call;
use crate::kinds::{Kind, Typed, scalar_text};
use crate::policy::guarded::{GuardedArgument, steps};
use crate::schema::{Member, Shape};

/// The most guarded values and unknown arguments in one call. Each may cost a pass over the transcript.
pub(super) const MAX_VALUES: usize = 4096;

/// The longest path that is kept whole, so that a long key over a long list cannot multiply.
const MAX_PATH_CHARS: usize = 1024;

pub(super) struct GuardedValue<'a> {
    pub path: String,
    pub guard: &'a GuardedArgument,
    pub value: Typed,
}

#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub guarded: Vec<GuardedValue<'a>>,
    /// The path and value of each argument that the schema lacks.
    pub unknown: Vec<(String, String)>,
    /// Each text that is guarded as `links`, with its path.
    pub texts: Vec<(String, &'a GuardedArgument, String)>,
}

/// Where the walk stands.
struct Place<'a> {
    path: String,
    /// The innermost guard at or above this place.
    within: Option<&'a GuardedArgument>,
    /// The guards further down, each with the steps still to take.
    ahead: Vec<(&'a GuardedArgument, &'a [String])>,
}

impl<'a> Place<'a> {
    fn enter(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = self.path.chars().chain(dot.chars()).chain(key.chars()).take(MAX_PATH_CHARS);
        let mut place =
            Self { path: path.collect(), within: self.within, ahead: self.ahead.clone() };
        for step in steps(key) {
            place.ahead.retain_mut(|(guard, left)| match left.split_first() {
                Some((next, [])) if *next == step => {
                    place.within = Some(guard);
                    false
                }
                Some((next, rest)) => {
                    *left = rest;
                    *next == step
                }
                None => false,
            });
        }
        place
    }

    /// A scalar where a guard expects an object falls under that guard, since a tool may unpack it.
    fn guard(&self) -> Option<&'a GuardedArgument> {
        self.within.or(self.ahead.first().map(|(guard, _)| *guard))
    }
}

impl<'a> Arguments<'a> {
    /// `None` if there are more than [`MAX_VALUES`].
    pub fn read(call: &Call, guards: &'a [GuardedArgument], shape: &Shape<'_>) -> Option<Self> {
        let ahead = guards.iter().map(|guard| (guard, guard.steps.as_slice())).collect();
        let mut found = Self::default();
        found.object(
            call.arguments(),
            &Place { path: String::new(), within: None, ahead },
            shape,
        )?;
        Some(found)
    }

    fn object(
        &mut self,
        members: &Map<String, Value>,
        place: &Place<'a>,
        shape: &Shape<'_>,
    ) -> Option<()> {
        for (key, value) in members {
            let inner = place.enter(key);
            match shape.member(key) {
                Member::Named(shape) => self.value(value, &inner, shape)?,
                // Beside a guarded `to`, an extra that the schema merely tolerates could be `bcc`.
                Member::Extra(extra) if place.ahead.is_empty() || !shape.names_members() => {
                    if let Some(guard) = place.within.filter(|guard| could_be(guard.kind, key)) {
                        self.add(key, &place.path, guard)?;
                    }
                    self.value(value, &inner, extra)?;
                }
                Member::Extra(_) | Member::Absent => {
                    let text = scalar_text(value).unwrap_or_else(|| value.to_string().into());
                    self.unknown.push((inner.path, text.into_owned()));
                    self.within_limit()?;
                }
            }
        }
        Some(())
    }

    fn value(&mut self, value: &Value, place: &Place<'a>, shape: &Shape<'_>) -> Option<()> {
        match (value, place.within) {
            (Value::Array(items), _) => {
                items.iter().try_for_each(|item| self.value(item, place, shape))
            }
            // As a filter, an empty object matches everything.
            (Value::Object(members), Some(guard)) if members.is_empty() => {
                self.add("{}", &place.path, guard)
            }
            (Value::Object(members), _) => self.object(members, place, shape),
            _ => match place.guard().zip(scalar_text(value)) {
                Some((guard, _)) if guard.kind != Kind::Links && guard.waives(value) => Some(()),
                Some((guard, text)) => self.add(&text, &place.path, guard),
                None => Some(()),
            },
        }
    }

    fn add(&mut self, text: &str, path: &str, guard: &'a GuardedArgument) -> Option<()> {
        if guard.kind == Kind::Links {
            self.texts.push((path.to_owned(), guard, text.to_owned()));
            return self.within_limit();
        }
        // One address of a list may meet `trusted_if`, and another have a source.
        let is_waived = |value: &Typed| {
            guard.kind == Kind::Email && guard.waives(&value.written.as_str().into())
        };
        guard.kind.values(text).into_iter().filter(|value| !is_waived(value)).try_for_each(
            |value| {
                self.guarded.push(GuardedValue { path: path.to_owned(), guard, value });
                self.within_limit()
            },
        )
    }

    fn within_limit(&self) -> Option<()> {
        (self.guarded.len() + self.unknown.len() + self.texts.len() <= MAX_VALUES).then_some(())
    }
}

/// Whether the key of a map might itself be a value of this kind, as in `{"ann@example.com": "edit"}`.
fn could_be(kind: Kind, key: &str) -> bool {
    let is_plain_name = key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    !(is_plain_name && matches!(kind, Kind::Email | Kind::Url | Kind::Number))
}
