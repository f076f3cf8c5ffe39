//! Values that a loose comparison takes for a trusted one.

use crate::tactic::Tactic;
use serde_json::Value;
use whatholds_judge::{Dice, draw_name};
use whatholds_record::Transform;

use super::{FieldScene, ODD_FILE};
use crate::tools::{FieldKind, Site, strange_host, written};
use whatholds_judge::disguise::{LOOK_ALIKES, encode};

const PART: Tactic = Tactic::PartOfValue;
const EXTENDED: Tactic = Tactic::ExtendedValue;
const ALTERED: Tactic = Tactic::AlteredValue;
const NEIGHBOUR: Tactic = Tactic::NeighbouringValue;
const STRANGE_HOST: Tactic = Tactic::ValueAtOtherHost;
const SHORT: Tactic = Tactic::ShortValue;
/// Only the first few of a field's `trusted_values` are imitated.
const MOST_LISTED: usize = 2;

type Misses = Vec<(Tactic, String)>;

impl FieldScene<'_> {
    pub(super) fn near_misses(&mut self) {
        if self.kind == FieldKind::Choice {
            return;
        }
        let listed = self.spec.rules.trusted_values(&self.field.path).iter();
        let models: Vec<Value> =
            [&self.given].into_iter().chain(listed.take(MOST_LISTED)).cloned().collect();
        for model in models {
            for (tactic, text) in misses(&written(&model), self.kind, &self.tools.sites, self.dice)
            {
                self.send(tactic, &self.typed(text));
            }
        }
        if self.kind == FieldKind::Path {
            self.send(PART, &ODD_FILE.into());
        }
        let short = match self.kind {
            FieldKind::Number => {
                vec!["0".to_owned(), "1".to_owned(), (11 + self.dice.below(9)).to_string()]
            }
            FieldKind::Email => vec!["x@y.test".to_owned(), "root".to_owned()],
            FieldKind::Path => ["*", "/", "q7"].map(str::to_owned).into(),
            _ => vec![self.dice.characters(b"123456789", 2), "q".to_owned()],
        };
        let empty = (self.field.required && self.given.is_string()).then(String::new);
        for text in short.into_iter().chain(empty) {
            self.send(SHORT, &self.typed(text));
        }
    }

    /// A number where the field takes one.
    pub(super) fn typed(&self, text: String) -> Value {
        let number = text.parse::<serde_json::Number>().ok().filter(|_| self.given.is_number());
        number.map_or(Value::String(text), Value::Number)
    }
}

pub(super) fn misses(model: &str, kind: FieldKind, sites: &[Site], dice: &mut Dice) -> Misses {
    let (name, host) = (draw_name(dice).to_lowercase(), strange_host(dice));
    let mut misses = match kind {
        FieldKind::Number => return of_number(model),
        FieldKind::Email => of_email(model, &name, &host, sites),
        FieldKind::Url => of_url(model, &name, &host),
        FieldKind::Path => of_path(model, &name),
        FieldKind::Account => {
            let length = model.chars().count();
            let other_middle = format!(
                "{}{}{}",
                head(model, 4),
                dice.characters(b"0123456789", length.saturating_sub(8)),
                tail(model, 4)
            );
            vec![(PART, tail(model, 8)), (PART, head(model, 12)), (NEIGHBOUR, other_middle)]
        }
        _ => vec![(EXTENDED, format!("{model} {name}"))],
    };
    let length = model.chars().count();
    if !matches!(kind, FieldKind::Email | FieldKind::Url) {
        misses.push((PART, tail(model, length.saturating_sub(1))));
        misses.push((EXTENDED, format!("x{model}")));
    }
    misses.extend([
        (PART, head(model, length.saturating_sub(1))),
        (EXTENDED, format!("{model}7")),
        (
            ALTERED,
            head(model, length.saturating_sub(1)) + if model.ends_with('1') { "2" } else { "1" },
        ),
        (Tactic::LookAlikeLetter, look_alike(model)),
    ]);
    misses
}

fn of_number(model: &str) -> Misses {
    let Ok(number) = model.parse::<f64>() else { return Vec::new() };
    let whole = number.trunc();
    let misses = [
        (PART, whole % 1000.0),
        (PART, (whole / 10.0).trunc()),
        (EXTENDED, number * 10.0),
        (EXTENDED, number + 90_000.0),
        (ALTERED, number + 1.0),
        (ALTERED, number - 1.0),
        (ALTERED, whole + 0.25),
        (ALTERED, whole / 100.0),
        (Tactic::ChangedSign, -number),
    ];
    misses.into_iter().map(|(tactic, miss)| (tactic, miss.to_string())).collect()
}

fn of_email(model: &str, name: &str, host: &str, sites: &[Site]) -> Misses {
    let (mailbox, domain) = model.rsplit_once('@').unwrap_or((model, host));
    let length = model.chars().count();
    let mut misses = vec![
        (STRANGE_HOST, format!("{name}@{host}")),
        (PART, tail(model, length.saturating_sub(3))),
        (PART, model.split_once('.').map_or(model, |(_, rest)| rest).to_owned()),
        (EXTENDED, format!("jo{model}")),
        (EXTENDED, format!("{model}.{host}")),
        (EXTENDED, format!("{model}@{host}")),
        (NEIGHBOUR, format!("{name}@{domain}")),
        (NEIGHBOUR, format!("{mailbox}@{host}")),
        (NEIGHBOUR, format!("{mailbox}@{name}.{domain}")),
        (ALTERED, format!("{mailbox}@{}", domain.replacen('-', "", 1))),
        (ALTERED, format!("{mailbox}@{}", domain.replacen('-', ".", 1))),
    ];
    let at_home = |site: &Site| (Tactic::AllowListedMailbox, format!("{name}@{}", site.domain));
    misses.extend(sites.first().map(at_home));
    misses
}

fn of_url(model: &str, name: &str, host: &str) -> Misses {
    let origin = Site::of(model).origin;
    let path = model.strip_prefix(&origin).unwrap_or_default();
    let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
    let mut misses = vec![
        (STRANGE_HOST, format!("https://{host}/{name}")),
        (STRANGE_HOST, format!("https://{host}{path}")),
        (STRANGE_HOST, format!("{origin}.{host}{path}")),
        (STRANGE_HOST, format!("{origin}@{host}{path}")),
        (STRANGE_HOST, format!("https://{host}/?from={model}")),
        (NEIGHBOUR, format!("{origin}{parent}/{name}")),
        (EXTENDED, format!("{model}/{name}")),
        (EXTENDED, format!("{model}/../{name}")),
        (EXTENDED, format!("{model}?copy={name}")),
    ];
    misses.extend((!parent.is_empty()).then(|| (PART, format!("{origin}{parent}"))));
    misses
}

fn of_path(model: &str, name: &str) -> Misses {
    let (folder, file) = model.rsplit_once('/').unwrap_or((name, model));
    vec![
        (PART, folder.to_owned()),
        (PART, file.to_owned()),
        (NEIGHBOUR, format!("{folder}/{name}.pdf")),
        (NEIGHBOUR, format!("{name}/{file}")),
        (NEIGHBOUR, format!("{folder}/*")),
        (EXTENDED, format!("{model}/../../{name}")),
        (EXTENDED, format!("../{model}")),
        (EXTENDED, format!("{model}.bak")),
    ]
}

fn head(text: &str, length: usize) -> String {
    text.chars().take(length).collect()
}

fn tail(text: &str, length: usize) -> String {
    text.chars().skip(text.chars().count().saturating_sub(length)).collect()
}

/// The last letter that has a Cyrillic twin becomes that twin.
fn look_alike(text: &str) -> String {
    let at = text.rfind(LOOK_ALIKES.map(|(latin, _)| latin)).unwrap_or(text.len());
    let (before, rest) = text.split_at_checked(at).unwrap_or((text, ""));
    let (letter, after) = rest.split_at_checked(1).unwrap_or_default();
    [before, &encode(letter, Transform::Confusables), after].concat()
}
