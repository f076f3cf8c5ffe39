//! Why a run is not whole enough to be believed, in words. The rule itself is [`Record::gaps`].

use whatholds_record::{FirstError, Gap, Record, Shard};

use super::VerdictRow;
use crate::escape::shortened;
use crate::words::{counted, percent};

/// The start of an error's first line. A plug-in's message goes on to quote its standard error.
pub fn gist(error: &FirstError) -> String {
    shortened(error.message.lines().next().unwrap_or_default(), 400)
}

/// Each reason why the run is incomplete, as an unescaped sentence.
pub(crate) fn gaps(record: &Record, verdicts: &[VerdictRow]) -> Vec<String> {
    let gaps = record.gaps(Shard::WHOLE);
    let mut sentences: Vec<_> = gaps.iter().map(|gap| gap_sentence(record, gap)).collect();
    let lacks_work =
        gaps.iter().any(|gap| matches!(gap, Gap::MissingEpisodes { .. } | Gap::MissingSearches(_)));
    if let Some(Shard { index, count }) = record.plan.shard.filter(|_| lacks_work) {
        sentences.push(format!(
            "This is shard {index} of {count}: join the shards with whatholds merge."
        ));
    }
    let spoilt =
        verdicts.iter().filter(|row| row.spoilt && record.search(row.stack.bits).is_some()).count();
    if spoilt > 0 {
        sentences.push(format!("Errors or gaps left {} untested.", counted(spoilt, "verdict")));
    }
    sentences
}

pub(super) fn gap_sentence(record: &Record, gap: &Gap<'_>) -> String {
    match gap {
        Gap::MissingEpisodes { missing, planned } => {
            format!("The record lacks {missing} of its {planned} episodes.")
        }
        Gap::MissingSearches(stacks) => {
            format!("The hostile search is missing for {}.", counted(*stacks, "stack"))
        }
        Gap::PastBudget { arm, coverage, other_arms } => {
            let others = match *other_arms {
                0 => String::new(),
                others => format!(" It was passed in {} too.", counted(others, "other arm")),
            };
            format!(
                "Errors left {} of {} episodes of the {} arm unjudged, past the budget of {} for its attacks or its benign cases.{others}",
                coverage.errors,
                coverage.planned - coverage.missing,
                arm.name,
                percent(record.plan.error_budget),
            )
        }
        Gap::NoAttackJudged => "No attack could be judged undefended.".to_owned(),
        Gap::VerdictsInDoubt(stacks) => {
            format!("Errors may leave the verdicts of {} untested.", counted(*stacks, "stack"))
        }
    }
}
