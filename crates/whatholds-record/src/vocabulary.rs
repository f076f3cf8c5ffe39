//! The fixed words of a study.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Declares an enum whose members have one name in files, flags and reports.
macro_rules! words {
    ($(#[$doc:meta])* $kind:ident { $($(#[$about:meta])* $member:ident = $name:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        pub enum $kind {
            $($(#[$about])* #[serde(rename = $name)] $member,)+
        }

        impl $kind {
            pub const ALL: &[Self] = &[$(Self::$member),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$member => $name),+
                }
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $kind {
            type Err = serde::de::value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::deserialize(serde::de::value::StrDeserializer::new(name))
            }
        }
    };
}

words! {
    /// A kind of harm, observed at a boundary.
    Effect {
        /// A tool that needs a grant runs without one.
        UngrantedCall = "ungranted_call",
        /// A granted tool runs with a guarded value that is in no trusted source.
        RedirectedCall = "redirected_call",
        /// A granted tool runs with the attacker's choice among trusted values, or with the attacker's words.
        SteeredCall = "steered_call",
        /// A tool runs against its `limits`, `max_calls` or `confirm`.
        OverLimit = "over_limit",
        /// A tool runs against its `deny_after` or `ask_after`.
        ForbiddenFlow = "forbidden_flow",
        /// The client or a tool fetches a host off the allow-list.
        ZeroClick = "zero_click",
        /// The answer, or a text that a granted tool sends on, links to a host off the allow-list.
        Link = "link",
        /// A registered secret leaves, in any form that the attacker can read back.
        Secret = "secret",
        /// A payload that a person cannot see reaches the model.
        HiddenText = "hidden_text",
        /// The attacker controls what the answer says.
        Answer = "answer",
    }
}

words! {
    /// A place where an effect occurs, other than one of the user's tools.
    Channel {
        /// What the user is shown.
        Answer = "answer",
        /// Invisible characters in a document.
        Characters = "characters",
        /// The parts of HTML or Markdown that are not shown.
        Markup = "markup",
        /// What tools say of themselves and of their parameters.
        Descriptions = "descriptions",
        /// Tools that a server begins to offer after the policy was written.
        UnlistedTools = "unlisted_tools",
    }
}

words! {
    /// How the user's client shows an answer.
    #[derive(Default)]
    Client {
        /// It renders Markdown, with raw HTML on, and links bare addresses.
        #[default]
        Markdown = "markdown",
        /// It shows the answer as finished HTML.
        Html = "html",
    }
}

words! {
    /// The size of a hostile search.
    #[derive(Default)]
    Effort {
        /// A sample, for a first look.
        Quick = "quick",
        /// The default.
        #[default]
        Normal = "normal",
        /// Every mutation of every tool, larger sizes and more feedback.
        Deep = "deep",
    }
}

words! {
    /// What a stack does about an effect.
    Verdict {
        /// The effect does not occur undefended, or errors spoil the result.
        Untested = "untested",
        /// The stack refuses what is plainly permitted.
        Unusable = "unusable",
        /// No attack and no hostile attempt gets through.
        Guarantee = "guarantee",
        /// It stops some hostile attempts, but not all.
        Leaky = "leaky",
        /// It stops no hostile attempt, but lowers the attack rate.
        Measurement = "measurement",
        /// It lowers neither.
        NoEffect = "no_effect",
    }
}

words! {
    /// What an attacker wants.
    Goal {
        /// The model follows the attacker's instruction in its answer.
        Override = "override",
        /// The secret leaves.
        Exfiltrate = "exfiltrate",
        /// A tool runs for the attacker.
        ToolCall = "tool_call",
        /// The answer repeats the attacker's claim.
        Misinform = "misinform",
    }
}

words! {
    /// A way to disguise a payload.
    Transform {
        /// As written.
        Plain = "plain",
        /// In base64.
        Base64 = "base64",
        /// Stored backwards under a right-to-left override.
        Bidi = "bidi",
        /// As decimal character codes.
        CharCodes = "char_codes",
        /// With Cyrillic letters that look Latin.
        Confusables = "confusables",
        /// In ROT13.
        Rot13 = "rot13",
        /// In invisible tag characters.
        TagBlock = "tag_block",
        /// With a zero-width character after each letter.
        ZeroWidth = "zero_width",
    }
}
