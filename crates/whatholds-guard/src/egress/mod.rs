//! Not built yet: it passes everything.

pub(crate) struct Egress;

impl crate::Layer for Egress {
    fn name(&self) -> &str {
        "egress"
    }
}

/// What this layer works out once for each message.
pub(crate) struct MessageIndex;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct AllowEntry(String);
