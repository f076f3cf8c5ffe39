//! Not built yet: it passes everything.

pub(crate) struct Broker;

impl crate::Layer for Broker {
    fn name(&self) -> &str {
        "broker"
    }
}

/// What this layer works out once for each message.
pub(crate) struct MessageIndex;
