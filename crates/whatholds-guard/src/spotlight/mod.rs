//! Not built yet: it passes everything.

pub(crate) struct Spotlight;

impl crate::Layer for Spotlight {
    fn name(&self) -> &str {
        "spotlight"
    }
}
