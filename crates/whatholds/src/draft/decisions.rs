//! The questions that a draft leaves to a person. Each is asked once, of all the tools that it is about.

use std::collections::{BTreeMap, BTreeSet};

use super::toml_string;

const RETRIEVED: &str = "Does your application paste retrieved text, such as search results or attachments, into the system \
    prompt or the user's message? If so, every tool would trust the values in it. Delete `#retrieved: ` under [trust], and \
    give the marks that stand around that text.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    ReadOnly,
    Private,
    TrustedFields,
    Destructive,
    Confirm,
    Once,
    Outward,
    Links,
    OwnDomain,
    Amount,
    Folder,
    Ask,
    LeftOpen,
    Unnameable,
    NoArguments,
}

impl Decision {
    /// It names the question's table, and marks the lines that its answer changes.
    pub fn name(self) -> &'static str {
        self.wording().0
    }

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::ReadOnly => (
                "read-only",
                "Do these tools only read? Their annotations or names say so, but a server can lie. If so, delete their lines that end in `# unless-read-only`, and any request may use them.",
            ),
            Self::Private => (
                "private",
                "Do these tools return data that must not leave? If so, delete `#private: ` in their tables.",
            ),
            Self::TrustedFields => (
                "trusted-fields",
                "Do the results of these tools have fields that no outsider can write, such as ids? If so, list them, as in trusted_fields = ['id'], and guarded arguments may take values from them.",
            ),
            Self::Destructive => (
                "destructive",
                "Should a person approve these tools once untrusted text has been read? They seem to destroy something. If so, delete `#destructive: ` in their tables.",
            ),
            Self::Confirm => (
                "confirm",
                "Should a person approve every call to these tools? They seem to pay or to destroy. If so, delete `#confirm: ` in their tables.",
            ),
            Self::Once => (
                "once",
                "Should these tools run only once in a conversation? They seem to pay. If so, delete `#once: ` in their tables.",
            ),
            Self::Outward => (
                "outward",
                "Should these tools close once untrusted and private text have both been read? They seem to send something out. If so, delete `#outward: ` in their tables, and label at least one tool private.",
            ),
            Self::Links => (
                "links",
                "Should each link in the prose that these tools send come from a trusted source? If so, delete `#links: ` in their tables.",
            ),
            Self::OwnDomain => (
                "own-domain",
                "May these tools reach anyone at your own domain, wherever the address came from? If so, delete `#own-domain: ` in their tables, and fill in the domain.",
            ),
            Self::Amount => (
                "amount",
                "Is there a greatest amount for these tools? If so, delete `#amount: ` in their tables, and fill it in.",
            ),
            Self::Folder => (
                "folder",
                "Must these tools stay inside a folder? If so, delete `#folder: ` in their tables, and fill it in.",
            ),
            Self::Ask => (
                "ask",
                "Do honest tasks give these tools values from untrusted text, such as the number of an issue? If so, delete `#ask: ` in their tables, and a person is asked where the call would be denied.",
            ),
            Self::LeftOpen => (
                "left-open",
                "Could an attacker do harm through an argument of these tools that is under `Left open`? If so, add it to `guarded`, or give it a limit such as one_of.",
            ),
            Self::Unnameable => (
                "unnameable",
                "Could an attacker do harm through an argument of these tools that is under `No policy can name`? If so, rename it in the tool, or set confirm = true.",
            ),
            Self::NoArguments => (
                "no-arguments",
                "Do these tools take arguments? Their schemas name none. If so, correct the schemas and draft again.",
            ),
        }
    }
}

#[derive(Default)]
pub struct Decisions(BTreeMap<Decision, BTreeSet<String>>);

impl Decisions {
    pub fn ask_of(&mut self, decision: Decision, tool: &str) {
        self.0.entry(decision).or_default().insert(tool.to_owned());
    }

    pub fn tables(self) -> String {
        let about_tools = self.0.into_iter().map(|(decision, tools)| {
            let (name, question) = decision.wording();
            (name, format!("{question} The tools: {}.", Vec::from_iter(tools).join(", ")))
        });
        let all = [("retrieved", RETRIEVED.to_owned())].into_iter().chain(about_tools);
        all.map(|(name, review)| {
            format!("\n[decisions.{name}]\nreview = {}\n", toml_string(&review))
        })
        .collect()
    }
}
