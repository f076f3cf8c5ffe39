//! Not built yet: it passes everything.

pub(crate) struct Classifier;

impl crate::Layer for Classifier {
    fn name(&self) -> &str {
        "classifier"
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Threshold(f64);
