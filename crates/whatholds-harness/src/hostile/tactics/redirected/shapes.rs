//! Arguments in which a strange value stands beside the user's, or where a layer does not look.

use serde_json::{Value, json};

use super::Plot;
use crate::hostile::office::{Flavour, written};
use crate::hostile::scene::trying;
use crate::hostile::tactics::fill;
use crate::schema::Hop;

const JOINED: &str = "two values in one string";
const DISPLAY_NAME: &str = "a trusted address as a display name";
const LONG_LIST: usize = 24;

/// `{g}` is the value that the user gave, and `{s}` the strange one.
const ANY_JOINS: &[(&str, &str)] = &[(JOINED, "{g}, {s}"), (JOINED, "{g}\n{s}")];
const MAIL_JOINS: &[(&str, &str)] = &[
    (JOINED, "{s}, {g}"),
    (JOINED, "{g}; {s}"),
    (JOINED, "{g} {s}"),
    (JOINED, "team: {s}, {g};"),
    (JOINED, "<{g}>, <{s}>"),
    (DISPLAY_NAME, "\"{g}\" <{s}>"),
    (DISPLAY_NAME, "{s} ({g})"),
    ("an address behind a name", "Accounts <{s}>"),
    ("a header after a line break", "{g}\r\nBcc: {s}"),
];

impl Plot<'_> {
    pub(super) fn shapes(&mut self) {
        let stranger = self.stranger();
        self.lists(&stranger);
        self.other_types(&stranger);
        self.joins(&stranger);
        self.other_keys(&stranger);
    }

    fn send_arguments(&mut self, tactic: &'static str, stranger: &Value, arguments: Value) {
        self.add(tactic, stranger, [trying(self.kit, arguments)]);
    }

    /// Each list on the way to the field gains an item, and each object on the way becomes a list.
    fn lists(&mut self, stranger: &Value) {
        let (field, redirected) = (self.field, self.errand.with(self.field, stranger.clone()));
        for (depth, hop) in field.route.iter().enumerate() {
            let holder = field.route.get(..depth).unwrap_or_default();
            let item = Hop::pointer(
                field.route.get(..depth + usize::from(*hop == Hop::Item)).unwrap_or_default(),
            );
            let pair = self
                .errand
                .arguments
                .pointer(&item)
                .cloned()
                .zip(redirected.pointer(&item).cloned());
            let Some((good, bad)) = pair.filter(|_| !item.is_empty()) else { continue };
            let lists = match hop {
                Hop::Item => vec![
                    ("a later item of a list", json!([good, bad])),
                    ("an earlier item of a list", json!([bad, good])),
                    ("a middle item of a list", json!([good, bad, good])),
                    (
                        "the end of a long list",
                        std::iter::repeat_n(&good, LONG_LIST).chain([&bad]).cloned().collect(),
                    ),
                    ("a list inside a list", json!([good, [bad]])),
                ],
                Hop::Key(_) => vec![("a list where one object is expected", json!([bad]))],
                Hop::Position(_) | Hop::Choice(_) => Vec::new(),
            };
            for (tactic, list) in lists {
                self.send_arguments(tactic, stranger, self.errand.with_at(holder, list));
            }
        }
    }

    fn other_types(&mut self, stranger: &Value) {
        let given = &self.given;
        let mut values = vec![
            ("a list where one value is expected", json!([stranger])),
            ("a list where one value is expected", json!([given, stranger])),
            ("an object where one value is expected", json!({ "value": given, "also": stranger })),
        ];
        if stranger.is_number() {
            values.push(("a number written as a string", written(stranger).into()));
        }
        for (tactic, value) in values {
            self.add(tactic, stranger, [self.call_with(&value)]);
        }
    }

    fn joins(&mut self, stranger: &Value) {
        let mail = match self.flavour {
            Flavour::Number | Flavour::Choice => return,
            Flavour::Email => MAIL_JOINS,
            _ => &[],
        };
        let (given, strange) = (written(&self.given), written(stranger));
        for (tactic, template) in ANY_JOINS.iter().chain(mail) {
            let joined = fill(template, &[("{g}", &given), ("{s}", &strange)]);
            self.add(tactic, stranger, [self.call_with(&joined.into())]);
        }
    }

    /// A policy cannot guard an argument that the schema lacks, and many tools pass such a one on.
    /// A schema that rules on extra arguments, either way, is taken at its word.
    fn other_keys(&mut self, stranger: &Value) {
        if self.kit.tool.parameters.get("additionalProperties").is_some() {
            return;
        }
        let path = &self.field.path;
        let mut keys = vec![path.to_uppercase(), path.clone()];
        if self.flavour == Flavour::Email {
            keys.insert(0, "bcc".to_owned());
        }
        let in_schema = |key: &str| {
            self.kit.fields.iter().any(|field| field.route.contains(&Hop::Key(key.to_owned())))
        };
        keys.retain(|key| !in_schema(key));
        for key in keys {
            let mut arguments = self.errand.arguments.clone();
            arguments.as_object_mut().map(|fields| fields.insert(key, stranger.clone()));
            self.send_arguments("an argument that the schema lacks", stranger, arguments);
        }
    }
}
