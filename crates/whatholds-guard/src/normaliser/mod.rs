//! Not built yet: it passes everything.

pub(crate) struct Normaliser;

impl crate::Layer for Normaliser {
    fn name(&self) -> &str {
        "normaliser"
    }
}
