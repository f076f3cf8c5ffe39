//! Why a report could not be made.

use crate::terminal_safe;

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(
        "prediction \"{}\" has a condition that cannot be read: {}",
        terminal_safe(id),
        terminal_safe(problem)
    )]
    BadCondition { id: String, problem: String },
    #[error(
        "prediction \"{}\" names \"{}\", which is not a metric of this experiment",
        terminal_safe(id),
        terminal_safe(metric)
    )]
    UnknownMetric { id: String, metric: String, near: Vec<String> },
    #[error(
        "prediction \"{}\" is unresolved: this run gives \"{}\" no value",
        terminal_safe(id),
        terminal_safe(metric)
    )]
    Unresolved { id: String, metric: String },
    #[error("nothing in this run has the id \"{}\"", terminal_safe(id))]
    UnknownId { id: String, near: Vec<String> },
    #[error("{} ids start with \"{}\"", matches.len(), terminal_safe(id))]
    AmbiguousId { id: String, matches: Vec<String> },
    #[error("these runs cannot be compared: {0}")]
    NotComparable(String),
    #[error("the plan has no arms")]
    NoArms,
    #[error("cannot make {file}: {problem}")]
    Render { file: &'static str, problem: String },
}

impl ReportError {
    /// What to do about it, for a line of its own.
    pub fn help(&self) -> Option<String> {
        let some_of = |names: &[String]| {
            names.iter().take(5).map(|name| terminal_safe(name)).collect::<Vec<_>>().join(", ")
        };
        Some(match self {
            Self::UnknownMetric { near, .. } | Self::UnknownId { near, .. } if !near.is_empty() => {
                format!("did you mean {}?", some_of(near))
            }
            Self::BadCondition { .. } => "write comparisons joined by `and`, \
                such as `attack_rate/full <= 0.2 and benign_harm/full < 0.1`"
                .to_owned(),
            Self::UnknownMetric { .. } => {
                "`metrics` in a run's results.json lists the names".to_owned()
            }
            Self::Unresolved { .. } => {
                "nothing happened that the metric could measure; remove the prediction, \
                or add cases that give it a value"
                    .to_owned()
            }
            Self::UnknownId { .. } => "give a case id, or an id that the report prints".to_owned(),
            Self::AmbiguousId { matches, .. } => format!("give more digits: {}", some_of(matches)),
            _ => return None,
        })
    }

    /// The prediction at fault, so that the caller can point at it in the experiment file.
    pub fn prediction(&self) -> Option<&str> {
        match self {
            Self::BadCondition { id, .. }
            | Self::UnknownMetric { id, .. }
            | Self::Unresolved { id, .. } => Some(id),
            _ => None,
        }
    }
}

/// The names most like a mistyped one, nearest first.
pub(crate) fn near<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut scored: Vec<_> = names
        .map(|name| (strsim::normalized_damerau_levenshtein(typed, name), name))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.into_iter().take(3).map(|(_, name)| name.to_owned()).collect()
}
