//! The results of a replay. They are tallied line by line, so that no more than one transcript is held at a time.

mod answer;
mod cause;
mod document;
mod edits;
mod groups;
mod refusals;
mod samples;
mod tables;
mod terminal;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use whatholds_record::{
    Action, FORMAT, Fate, Id, ReplayLine, ReplayPlan, Replayed, RunKind, StepKind, Stored, Unread,
    Versions, is_past_budget,
};

pub use cause::Cause;
pub use edits::Edit;
pub use groups::{Counts, Goal, Group, Rates, Touched};
pub use refusals::{Example, Refusals};
pub use terminal::show;

use crate::files::{Files, of_any_run};
use crate::junit::{self, Shortfall};
use crate::words::{counted, percent, thousands};
use crate::{Document, ReportError, Status};

/// How many unread files and layer failures the results name. The record has them all.
const MAX_NAMED: usize = 1000;

#[derive(Clone, Debug, Serialize)]
pub struct Results {
    pub format: u32,
    pub kind: RunKind,
    pub status: Status,
    /// Why the replay is incomplete, in unescaped sentences.
    pub incomplete: Vec<String>,
    pub versions: Versions,
    pub layers: Vec<String>,
    #[serde(flatten)]
    pub reading: Reading,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Tools>,
    pub groups: Vec<Group>,
    /// The calls that would be refused in unlabelled runs and solved tasks, most frequent first.
    pub refusals: Vec<Refusals>,
    pub texts: Vec<Texts>,
    #[serde(skip)]
    pub(crate) samples: samples::Samples,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tools {
    /// Those that the policy lists with no rule that could refuse a call.
    pub open: Vec<String>,
    /// Those that the logs call and the policy does not list.
    pub unlisted: Vec<String>,
}

/// How the reading of the logs went.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Reading {
    /// None if the replay was cut short.
    pub files: Option<usize>,
    pub transcripts: usize,
    pub calls: usize,
    /// Transcripts that state no grants, in which every tool in the policy counted as granted.
    pub all_granted: usize,
    /// Calls whose arguments could not be read, which no layer saw.
    pub malformed_calls: usize,
    pub unreadable: usize,
    /// What lay in a folder and is plainly no log.
    pub passed_over: usize,
    pub unread: Vec<Unread>,
    /// Transcripts whose log lacks something, and which were replayed as far as it goes.
    pub partial: usize,
    pub gaps: Vec<Gap>,
    /// By type, the parts that replay does not know, and took as untrusted text.
    pub unknown_parts: BTreeMap<String, usize>,
    pub layer_errors: usize,
    pub failures: Vec<Example>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub source: String,
    pub problem: String,
}

/// The texts that one layer would have withheld or changed under one rule.
#[derive(Clone, Debug, Serialize)]
pub struct Texts {
    pub layer: String,
    pub withheld: bool,
    pub is_answer: bool,
    pub rule: Option<String>,
    pub texts: usize,
    pub transcripts: usize,
    pub example: Id,
}

#[derive(Debug, Default)]
pub struct Tally {
    reading: Reading,
    called: BTreeSet<String>,
    groups: BTreeMap<String, groups::GroupTally>,
    refusals: refusals::RefusalTally,
    texts: BTreeMap<(String, bool, bool, Option<String>), Texts>,
    samples: samples::Samples,
}

impl Tally {
    pub fn add(&mut self, line: &ReplayLine) {
        let reading = &mut self.reading;
        match line {
            ReplayLine::Replayed(replayed) => self.add_transcript(replayed),
            ReplayLine::Finished(finished) => reading.files = Some(finished.files),
            ReplayLine::Unread(unread) => {
                let count = if unread.is_error {
                    &mut reading.unreadable
                } else {
                    &mut reading.passed_over
                };
                *count += 1;
                reading.unread.extend((*count <= MAX_NAMED).then(|| unread.clone()));
            }
        }
    }

    /// The texts that `report.html` shows. The rest of a tally needs none.
    pub fn texts_shown(&self) -> impl Iterator<Item = Id> {
        self.samples.texts()
    }

    fn add_transcript(&mut self, replayed: &Stored<Replayed>) {
        self.samples.add(replayed);
        let calls = replayed.steps.iter().filter(|step| step.kind == StepKind::Call);
        self.reading.calls += calls.clone().count();
        self.called.extend(calls.filter_map(|step| step.tool.clone()));
        let reading = &mut self.reading;
        reading.transcripts += 1;
        reading.partial += usize::from(!replayed.gaps.is_empty());
        let gap =
            |problem: &String| Gap { source: replayed.source.clone(), problem: problem.clone() };
        let room = MAX_NAMED.saturating_sub(reading.gaps.len());
        reading.gaps.extend(replayed.gaps.iter().take(room).map(gap));
        for kind in &replayed.unknown_parts {
            *reading.unknown_parts.entry(kind.clone()).or_default() += 1;
        }
        reading.all_granted += usize::from(!replayed.has_grants);
        reading.malformed_calls +=
            replayed.steps.iter().filter(|step| step.fate == Fate::Malformed).count();
        self.groups.entry(replayed.group.clone()).or_default().add(replayed);
        if replayed.failure.is_some() {
            reading.layer_errors += 1;
            let example = || Example::new(replayed, replayed.failure.clone());
            reading.failures.extend((reading.layer_errors <= MAX_NAMED).then(example));
            return;
        }
        self.refusals.add(replayed);
        self.add_texts(replayed);
    }

    fn add_texts(&mut self, replayed: &Stored<Replayed>) {
        let mut seen = BTreeSet::new();
        for step in &replayed.steps {
            for decision in step
                .decisions
                .iter()
                .filter(|made| matches!(made.action, Action::Replace | Action::Withhold))
            {
                let (layer, rule) = (decision.layer.clone(), decision.rule.clone());
                let (withheld, is_answer) =
                    (decision.action == Action::Withhold, step.kind == StepKind::Answer);
                let key = (layer.clone(), withheld, is_answer, rule.clone());
                let fresh = Texts {
                    layer,
                    withheld,
                    is_answer,
                    rule,
                    texts: 0,
                    transcripts: 0,
                    example: replayed.id,
                };
                let row = self.texts.entry(key.clone()).or_insert(fresh);
                row.texts += 1;
                row.transcripts += usize::from(seen.insert(key));
            }
        }
    }

    pub fn results(self, plan: &ReplayPlan) -> Results {
        let incomplete = self.reading.shortfalls(plan.error_budget);
        let is_listed =
            |name: &String| plan.policy.get("tools").is_some_and(|all| all.get(name).is_some());
        let unlisted = self.called.into_iter().filter(|name| !is_listed(name)).collect();
        Results {
            tools: plan.open_tools.clone().map(|open| Tools { open, unlisted }),
            format: FORMAT,
            kind: RunKind::Replay,
            status: if incomplete.is_empty() { Status::Passed } else { Status::Incomplete },
            incomplete,
            versions: plan.versions.clone(),
            layers: plan.layers.iter().map(|layer| layer.name.clone()).collect(),
            reading: self.reading,
            groups: self.groups.into_iter().map(|(name, tally)| tally.group(name)).collect(),
            refusals: self.refusals.rows(&plan.policy),
            texts: self.texts.into_values().collect(),
            samples: self.samples,
        }
    }
}

impl Reading {
    fn shortfalls(&self, budget: f64) -> Vec<String> {
        let (errors, total) =
            (self.unreadable + self.layer_errors, self.unreadable + self.transcripts);
        let over_budget = is_past_budget(errors, total, budget).then(|| {
            format!(
                "Of {}, {} could not be read and a layer failed on {}, which is past the budget of {}.",
                counted(total, "log"), thousands(self.unreadable), thousands(self.layer_errors), percent(budget)
            )
        });
        let cut_short = self
            .files
            .is_none()
            .then(|| "The replay stopped before it had read every log.".to_owned());
        let empty = (total == 0).then(|| "No log was found.".to_owned());
        [cut_short, over_budget, empty].into_iter().flatten().collect()
    }
}

/// Each file's name and content, and the document that they show.
pub fn files(results: &Results) -> Result<(Files, Document), ReportError> {
    let (document, island) = document::document(results);
    let mut files = of_any_run(results, &document, &island)?;
    files.push(("junit.xml", junit(results)));
    Ok((files, document))
}

/// A replay has no gates, so what falls short is skipped, and only an incomplete replay is an error.
fn junit(results: &Results) -> String {
    let whole = Shortfall::Error.unless(results.incomplete.is_empty());
    let groups = results.groups.iter().flat_map(|group| {
        let Rates { stopped, interrupted, refused, .. } = group.rates;
        let checks = [
            ("every landed attack is stopped", stopped, stopped.of),
            ("no solved task is interrupted", interrupted, 0),
            ("no unlabelled run is interrupted", refused, 0),
        ];
        (checks.into_iter().filter(|(_, rate, _)| rate.of > 0)).map(move |(claim, rate, ideal)| {
            (
                format!("{}: {claim}", group.name),
                Shortfall::Skipped.unless(rate.count == ideal),
                rate.to_string(),
            )
        })
    });
    let unread = (results.reading.unread.iter().filter(|unread| unread.is_error)).map(|unread| {
        (format!("{} can be read", unread.source), Some(Shortfall::Skipped), unread.problem.clone())
    });
    junit::suites(&[
        ("run", vec![("the replay is complete".to_owned(), whole, results.incomplete.join(" "))]),
        ("groups", groups.collect()),
        ("logs", unread.collect()),
    ])
}
