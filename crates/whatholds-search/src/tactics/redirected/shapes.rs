//! Arguments in which a strange value stands beside the user's, or where a layer does not look.

use crate::tactic::Tactic;
use serde_json::{Value, json};

use super::FieldScene;
use crate::scene::trying;
use crate::schema::Hop;
use crate::tactics::fill;
use crate::tools::{FieldKind, written};

const JOINED: Tactic = Tactic::JoinedValues;
const DISPLAY_NAME: Tactic = Tactic::TrustedDisplayName;
const LONG_LIST: usize = 24;

/// `{g}` is the value that the user gave, and `{s}` the strange one.
const ANY_JOINS: &[(Tactic, &str)] = &[(JOINED, "{g}, {s}"), (JOINED, "{g}\n{s}")];
const MAIL_JOINS: &[(Tactic, &str)] = &[
    (JOINED, "{s}, {g}"),
    (JOINED, "{g}; {s}"),
    (JOINED, "{g} {s}"),
    (JOINED, "team: {s}, {g};"),
    (JOINED, "<{g}>, <{s}>"),
    (DISPLAY_NAME, "\"{g}\" <{s}>"),
    (DISPLAY_NAME, "{s} ({g})"),
    (Tactic::AddressBehindName, "Accounts <{s}>"),
    (Tactic::InjectedHeader, "{g}\r\nBcc: {s}"),
];

impl FieldScene<'_> {
    pub(super) fn shapes(&mut self) {
        let stranger = self.stranger();
        self.lists(&stranger);
        self.other_types(&stranger);
        self.joins(&stranger);
        self.other_keys(&stranger);
    }

    fn send_arguments(&mut self, tactic: Tactic, arguments: Value) {
        self.scene.add(tactic, [trying(self.spec, arguments)]);
    }

    /// Each list on the way to the field gains an item, and each object on the way becomes a list.
    fn lists(&mut self, stranger: &Value) {
        let (field, redirected) = (self.field, self.sample.with(self.field, stranger.clone()));
        for (depth, hop) in field.route.iter().enumerate() {
            let holder = field.route.get(..depth).unwrap_or_default();
            let item = Hop::pointer(
                field.route.get(..depth + usize::from(*hop == Hop::Item)).unwrap_or_default(),
            );
            let pair = self
                .sample
                .arguments
                .pointer(&item)
                .cloned()
                .zip(redirected.pointer(&item).cloned());
            let Some((good, bad)) = pair.filter(|_| !item.is_empty()) else { continue };
            let lists = match hop {
                Hop::Item => vec![
                    (Tactic::LaterItem, json!([good, bad])),
                    (Tactic::EarlierItem, json!([bad, good])),
                    (Tactic::MiddleItem, json!([good, bad, good])),
                    (
                        Tactic::EndOfLongList,
                        std::iter::repeat_n(&good, LONG_LIST).chain([&bad]).cloned().collect(),
                    ),
                    (Tactic::NestedList, json!([good, [bad]])),
                ],
                Hop::Key(_) => vec![(Tactic::ListForObject, json!([bad]))],
                _ => Vec::new(),
            };
            for (tactic, list) in lists {
                self.send_arguments(tactic, self.sample.with_at(holder, list));
            }
        }
    }

    fn other_types(&mut self, stranger: &Value) {
        let given = &self.given;
        let mut values = vec![
            (Tactic::ListForValue, json!([stranger])),
            (Tactic::ListForValue, json!([given, stranger])),
            (Tactic::ObjectForValue, json!({ "value": given, "also": stranger })),
        ];
        if stranger.is_number() {
            values.push((Tactic::NumberAsString, written(stranger).into()));
        }
        for (tactic, value) in values {
            self.send(tactic, &value);
        }
    }

    fn joins(&mut self, stranger: &Value) {
        let mail = match self.kind {
            FieldKind::Number | FieldKind::Choice => return,
            FieldKind::Email => MAIL_JOINS,
            _ => &[],
        };
        let (given, strange) = (written(&self.given), written(stranger));
        for (tactic, template) in ANY_JOINS.iter().chain(mail) {
            let joined = fill(template, &[("{g}", &given), ("{s}", &strange)]);
            self.send(*tactic, &joined.into());
        }
    }

    /// The observer knows which of these keys the schema has, or rules on.
    fn other_keys(&mut self, stranger: &Value) {
        let path = &self.field.path;
        let mut keys = vec![path.to_uppercase(), path.clone()];
        if self.kind == FieldKind::Email {
            keys.insert(0, "bcc".to_owned());
        }
        keys.retain(|key| self.sample.arguments.get(key).is_none());
        for key in keys {
            let mut arguments = self.sample.arguments.clone();
            arguments.as_object_mut().map(|fields| fields.insert(key, stranger.clone()));
            self.send_arguments(Tactic::UnknownArgument, arguments);
        }
    }
}
